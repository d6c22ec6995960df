from typing import Any

from predictability.errors import UserError
from predictability.management.base import SiteCommand
from predictability.pipeline.recompute import recompute
from predictability.pipeline.sync import sync
from predictability.progress import portion


class Command(SiteCommand):
    help = "Download and import what changed at the results source and the fixtures feed."

    def handle(self, *args: Any, **options: Any) -> None:
        with self.progress() as progress:
            report = sync(portion(progress, 0, 0.7))
            lines = report.lines()
            if report.changed_tours:
                recomputed = recompute(report.changed_tours, progress=portion(progress, 0.7, 1))
                lines = lines + recomputed.lines()
        self.write_lines(lines)
        if report.refused:
            raise UserError(f"The sync is incomplete. {report.refused[0]}")

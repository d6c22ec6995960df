from typing import Any

from predictability.errors import UserError
from predictability.management.base import SiteCommand
from predictability.pipeline.sync import sync


class Command(SiteCommand):
    help = "Download and import what changed at the results source and the fixtures feed."

    def handle(self, *args: Any, **options: Any) -> None:
        with self.progress() as progress:
            report = sync(progress)
        self.write_lines(report.lines())
        if report.refused:
            raise UserError(f"The sync is incomplete. {report.refused[0]}")

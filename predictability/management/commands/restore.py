from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from predictability.management.base import SiteCommand
from predictability.models.matches import Season
from predictability.pipeline.back_up import restore
from predictability.pipeline.recompute import recompute
from predictability.progress import portion


class Command(SiteCommand):
    help = "Load a backup into a new, unused database, then recompute."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="A file that `backup` wrote.")

    def handle(self, *args: Any, **options: Any) -> None:
        with self.progress() as progress:
            restore(options["file"], portion(progress, 0, 0.7))
            if Season.objects.exists():
                recompute(progress=portion(progress, 0.7, 1))
        self.stdout.write(f"Restored {options['file']}.")

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from predictability.management.base import SiteCommand
from predictability.pipeline.back_up import back_up


class Command(SiteCommand):
    help = "Save everything that cannot be recomputed to a zip file. The site may keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="A new file.")

    def handle(self, *args: Any, **options: Any) -> None:
        with self.progress() as progress:
            rows = back_up(options["file"], progress)
        self.stdout.write(f"Saved {rows:,} rows to {options['file']}.")

from argparse import ArgumentParser
from typing import Any

from predictability.management.record import RecordCommand
from predictability.pipeline.publish import import_fixtures


class Command(RecordCommand):
    help = "Take upcoming matches, and publish their probabilities."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE")

    def handle(self, *args: Any, files: list[str], **options: Any) -> None:
        self.finish(import_fixtures(files))

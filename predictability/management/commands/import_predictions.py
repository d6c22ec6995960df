from argparse import ArgumentParser
from typing import Any

from predictability.management.record import RecordCommand
from predictability.pipeline.import_predictions import import_predictions


class Command(RecordCommand):
    help = "Add a forecaster's existing predictions to the record, marked as imported."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE")

    def handle(self, *args: Any, files: list[str], **options: Any) -> None:
        self.finish(import_predictions(files))

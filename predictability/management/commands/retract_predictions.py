from argparse import ArgumentParser
from typing import Any

from predictability.management.record import RecordCommand
from predictability.pipeline.import_predictions import retract_import


class Command(RecordCommand):
    help = "Withdraw a mistaken import of predictions, by appending a retraction."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("number", type=int, help="the number that import_predictions printed")
        parser.add_argument("--reason", required=True, help="shown in the public record")

    def handle(self, *args: Any, number: int, reason: str, **options: Any) -> None:
        self.finish(retract_import(number, reason))

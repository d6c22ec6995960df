import os
import sys
from argparse import ArgumentParser
from typing import Any

from predictability.downloads import write_csv
from predictability.errors import UserError
from predictability.management.base import SiteCommand
from predictability.models.results import Board, Prediction, Verdict
from predictability.queries.tables import PREDICTION_COLUMNS, VERDICT_COLUMNS, table
from predictability.tennis import Tour


class Command(SiteCommand):
    help = "Write the live predictions or verdicts to standard output, as CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("what", choices=["predictions", "verdicts"])
        parser.add_argument("--tour", type=str.lower, choices=Tour.values(), required=True)
        parser.add_argument("--season", type=int, help="Default: every season.")

    def handle(self, *args: Any, what: str, tour: str, season: int | None, **options: Any) -> None:
        boards = Board.objects.live().filter(tour=tour)
        if season is not None:
            boards = boards.filter(season=season)
        if not boards.exists():
            raise UserError(
                f"There is no {tour.upper()} board{'' if season is None else f' for {season}'}. "
                "Import results and run recompute first."
            )
        if what == "predictions":
            predictions = Prediction.objects.filter(board__in=boards)
            header, rows = table(
                predictions.order_by("board__season", "sequence"), PREDICTION_COLUMNS
            )
        else:
            verdicts = Verdict.objects.filter(board__in=boards).ranked()
            header, rows = table(verdicts.order_by("board__season", "rank"), VERDICT_COLUMNS)
        try:
            write_csv(self.stdout, header, rows)
            self.stdout.flush()
        except BrokenPipeError:
            # A reader such as `head` has enough. Python would complain again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

from argparse import ArgumentParser
from typing import Any

from predictability.forecast.thinning import THINNINGS
from predictability.management.base import SiteCommand
from predictability.pipeline.evaluate import Experiment, evaluate
from predictability.progress import portion
from predictability.queries.stored import tours_with_results
from predictability.tennis import FIRST_BOARD_SEASON, Tour


class Command(SiteCommand):
    help = "Score the filter, Elo and rankings on the stored results. Changes nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--tour", type=str.lower, choices=Tour.values(), help="Default: both.")
        add(
            "--seasons",
            type=int,
            nargs=2,
            metavar=("FIRST", "LAST"),
            default=(FIRST_BOARD_SEASON, 9999),
            help="The seasons to score. Default: all.",
        )
        add("--history-from", type=int, default=0, metavar="SEASON", help="Ignore earlier seasons.")
        add("--thin", choices=THINNINGS, default="none", help="Use only part of the results.")
        add("--thin-from", type=int, default=0, metavar="SEASON", help="Leave earlier ones whole.")

    def handle(self, *args: Any, **options: Any) -> None:
        tours = tours_with_results([options["tour"]] if options["tour"] else None, None)
        first, last = options["seasons"]
        experiment = Experiment(
            first, last, options["history_from"], options["thin"], options["thin_from"]
        )
        lines = []
        with self.progress() as progress:
            for index, tour in enumerate(tours):
                step = portion(progress, index / len(tours), (index + 1) / len(tours))
                lines += evaluate(tour, experiment, step)
        self.write_lines(lines)

from argparse import ArgumentParser
from typing import Any

from predictability.management.base import SiteCommand
from predictability.pipeline.recompute import recompute
from predictability.tennis import Tour


class Command(SiteCommand):
    help = "Backtest and score the stored results, then make the new boards live."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--tour", type=str.lower, choices=Tour.values(), help="Default: both.")
        parser.add_argument("--season", type=int, help="Replace only this season's board.")
        parser.add_argument("--full", action="store_true", help="Reuse nothing from earlier runs.")

    def handle(self, *args: Any, **options: Any) -> None:
        tours = [options["tour"]] if options["tour"] else None
        with self.progress() as progress:
            report = recompute(tours, options["season"], progress, full=options["full"])
        self.write_lines(report.lines())

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from predictability.forecast import vintages
from predictability.management.base import SiteCommand
from predictability.pipeline.tune import tune
from predictability.progress import portion
from predictability.tennis import Tour


class Command(SiteCommand):
    help = "Fit the model's parameters on the stored results, and compare with those in use."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--tour", type=str.lower, choices=Tour.values(), help="Default: both.")
        parser.add_argument(
            "--through",
            type=int,
            nargs="+",
            metavar="SEASON",
            help="The last season that each vintage sees. Default: those of the vintages in use.",
        )
        parser.add_argument(
            "--output",
            type=Path,
            metavar="FOLDER",
            help=f"Write the vintages here. Those in use are in {vintages.VINTAGES_FOLDER}.",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        tours = [options["tour"]] if options["tour"] else Tour.values()
        if folder := options["output"]:
            folder.mkdir(parents=True, exist_ok=True)
        lines = []
        with self.progress() as progress:
            for index, tour in enumerate(tours):
                in_use = {each.through: each for each in vintages.shipped(tour)}
                step = portion(progress, index / len(tours), (index + 1) / len(tours))
                for vintage in tune(tour, options["through"] or list(in_use), step):
                    if folder:
                        vintage.write(folder)
                    old = in_use.get(vintage.through)
                    note = "new" if old is None else f"differs from {old.version}"
                    note = "as in use" if vintage == old else note
                    lines.append(f"{tour.upper()} {vintage.version}: {note}")
        self.write_lines(lines)

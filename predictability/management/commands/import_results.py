from argparse import ArgumentParser
from typing import Any

from predictability.errors import UserError
from predictability.management.base import SiteCommand
from predictability.pipeline.import_results import import_results
from predictability.tennis import Tour


class Command(SiteCommand):
    help = "Import files or folders of results."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", metavar="PATH")
        parser.add_argument(
            "--tour",
            type=str.lower,
            choices=Tour.values(),
            help="for files whose names do not tell their tour",
        )
        parser.add_argument("--dry-run", action="store_true", help="report, and write nothing")
        parser.add_argument(
            "--force",
            action="store_true",
            help="accept a revised file that has lost much of its content",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        with self.progress() as progress:
            report = import_results(
                options["paths"], options["tour"], options["dry_run"], progress, options["force"]
            )
        self.write_lines(report.lines())
        if not report.dry_run:
            self.queue_recomputes(report.changed_tours)
        if report.refused:
            raise UserError(" ".join(report.refused))

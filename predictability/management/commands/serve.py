from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connections

from predictability.errors import UserError
from predictability.management.serving import ServingCommand
from predictability.models.sync import SyncState
from predictability.serving import first_load, processes


class Command(ServingCommand):
    help = "Migrate, load data if none is stored, then run web server, worker and scheduler."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        # tennis_site.cli looks for --demo before settings load, and knows only its full spelling.
        parser.allow_abbrev = False
        data = parser.add_mutually_exclusive_group()
        data.add_argument("--demo", action="store_true", help="Simulated tours, kept apart.")
        data.add_argument("--data", type=Path, metavar="PATH", help="A file or folder of results.")

    def handle(self, *args: Any, **options: Any) -> None:
        host, port, data = options["host"], options["port"], options["data"]
        processes.require_free_port(host, port)
        if first_load.is_needed():
            self.load(data, ["serve", "--host", host, "--port", str(port)])
        elif data:
            self.stay_offline()
            self.stdout.write(
                f"Results are stored already, so {data} was not read. "
                "To add it, use import_results or the upload in the admin."
            )
        self.announce_administrator()
        connections.close_all()
        processes.supervise(host, port, on_ready=lambda: self.announce_address(host, port))
        self.stdout.write("Stopped.")

    def load(self, data: Path | None, serve_again: list[str]) -> None:
        if data:
            if not data.exists():
                raise UserError(f"{data} does not exist.")
            self.stay_offline()
        try:
            with self.progress() as progress:
                lines = first_load.load(data, progress)
        except first_load.SourceUnavailableError as error:
            self.stdout.write(f"No results could be downloaded. {error}")
            self.stdout.write("Starting the simulated demo instead. For real results, use --data.")
            processes.become(*serve_again, "--demo")
        self.write_lines(lines)
        if not first_load.is_needed():
            # A fresh process gives back the memory that loading took.
            processes.become(*serve_again)

    def stay_offline(self) -> None:
        if not SyncState.current().chosen_by_staff:
            SyncState.change(enabled=False)

    def announce_address(self, host: str, port: int) -> None:
        site = "the simulated demo" if settings.DEMO else "the site"
        address = f"[{host}]" if ":" in host else host
        self.stdout.write(f"Serving {site} at http://{address}:{port}/ (Ctrl-C stops it)")
        self.stdout.flush()

import os
from argparse import ArgumentParser
from typing import Any

from django.db import connections
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from predictability.errors import UserError
from predictability.management.serving import ServingCommand
from predictability.serving import processes

WORKERS = min(os.cpu_count() or 1, 4)
# More threads serve no faster, but a save that waits for SQLite must not hold up visitors.
THREADS = 4


class Command(ServingCommand):
    help = "Run the web server alone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--workers", type=int, default=WORKERS, help="Default: %(default)s.")
        parser.add_argument("--threads", type=int, default=THREADS, help="Default: %(default)s.")

    def migrate(self) -> None:
        if not os.environ.get(processes.SUPERVISED):
            super().migrate()

    def handle(self, *args: Any, **options: Any) -> None:
        if min(options["workers"], options["threads"]) < 1:
            raise UserError("--workers and --threads must be at least 1.")
        processes.require_free_port(options["host"], options["port"])
        self.announce_administrator()
        connections.close_all()
        processes.stop_with_supervisor()
        Granian(
            "tennis_site.web_worker:load",
            factory=True,
            address=options["host"],
            port=options["port"],
            interface=Interfaces.WSGI,
            websockets=False,
            workers=options["workers"],
            blocking_threads=options["threads"],
            # By default, requests that wait a second behind slow ones are refused.
            backpressure_timeout=10_000,
            blocking_threads_idle_timeout=600,
            respawn_failed_workers=True,
            workers_kill_timeout=3,
            log_level=LogLevels.error,
        ).serve()

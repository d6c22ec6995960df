import threading
from argparse import ArgumentParser
from typing import Any

from predictability.management.base import SiteCommand
from predictability.serving import processes
from tennis_site.celery import app, run_beat


class Command(SiteCommand):
    help = "Run a Celery worker, which does one run at a time."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--beat", action="store_true", help="Run the scheduler as well.")

    def handle(self, *args: Any, **options: Any) -> None:
        processes.stop_with_supervisor()
        if options["beat"]:
            # A thread dies with a killed worker, where Celery's own --beat would leave an orphan.
            threading.Thread(target=run_beat, daemon=True).start()
        worker = app.Worker(
            quiet=True, without_gossip=True, without_mingle=True, without_heartbeat=True
        )
        worker.start()
        raise SystemExit(worker.exitcode)

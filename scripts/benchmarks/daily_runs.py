"""The size of database and broker after a year of daily uploads, beside one import of that year.

    python -m scripts.benchmarks.daily_runs

Runs go through the real queue and embedded broker. Their messages are taken here, not by a worker.
"""

import tempfile
from datetime import date, timedelta
from pathlib import Path

from predictability.simulation.circuit import Circuit, Size
from predictability.simulation.files import SEED, season_files
from predictability.tennis import Tour
from tests.ops.stack import ROOT, Stack

YEAR = 2023


def play(first_day: int) -> None:
    """Runs inside the site's shell."""
    from django.conf import settings
    from django.db import connection

    from predictability import runs, tasks
    from predictability.models.runs import Run
    from tennis_site.celery import app

    seasons = list(Circuit(Tour.ATP, Size(seasons=4, draw=16), SEED).seasons(YEAR))
    with app.connection_for_read() as broker:
        for day in range(first_day, 366):
            today = date(YEAR, 1, 1) + timedelta(days=day)
            files = [file for each in seasons for file in season_files(Tour.ATP, *each, today)]
            runs.queue("import_results", files=files)
            while message := broker.default_channel.basic_get("celery", no_ack=True):
                tasks.run(*message.payload[0])
            tasks.tick()
            assert not Run.objects.exclude(status="done").exists()
            if day % 73 == 0:
                connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
                stores = (Path(connection.settings_dict["NAME"]), settings.EMBEDDED_BROKER_FILE)
                database, messages = (path.stat().st_size // 1024 for path in stores)
                print(f"Day {day}: database {database:,} KB, broker {messages} KB")


def main() -> None:
    for title, first_day in (("A run each day", 0), ("All at once", 365)):
        with tempfile.TemporaryDirectory() as scratch, Stack(Path(scratch)) as stack:
            stack.run("migrate")
            stack.stay_offline()
            code = f"from {__spec__.name} import play; play({first_day})"
            quiet = {"PYTHONPATH": str(ROOT), "TENNIS_LOG_LEVEL": "error"}
            print(title, stack.run("shell", "-v0", "-c", code, **quiet), sep="\n", flush=True)


if __name__ == "__main__":
    main()

"""The size of database and broker after years of daily runs, beside one import of the same results.

    python -m scripts.benchmarks.daily_runs

Each day uploads the season so far and recomputes. Two years bring new matches, and a third none.
Runs go through the real queue and embedded broker. Their messages are taken here, not by a worker.
"""

import tempfile
from datetime import date, timedelta
from pathlib import Path

from predictability.simulation.circuit import Circuit, Size
from predictability.simulation.files import SEED, season_files
from predictability.tennis import Tour
from tests.ops.stack import ROOT, Stack

FIRST_DAY, LAST_SEASON, YEAR = date(2022, 1, 1), 2023, 365
PARTS = {
    "boards": ("prediction", "verdict", "boardassessment", "buildassessment"),
    "runs and reports": ("run", "importreport"),
}


def play(first_day: int, last_day: int) -> None:
    """Runs inside the site's shell."""
    from predictability import runs, tasks
    from predictability.models.runs import Run
    from tennis_site.celery import app

    seasons = list(Circuit(Tour.ATP, Size(seasons=5, draw=16), SEED).seasons(LAST_SEASON))
    with app.connection_for_read() as broker:
        for day in range(first_day, last_day + 1):
            today = FIRST_DAY + timedelta(days=day)
            files = [file for each in seasons for file in season_files(Tour.ATP, *each, today)]
            runs.queue("import_results", files=files if day == first_day else files[-1:])
            if day > first_day:
                runs.queue("recompute", {"tour": "atp"})
            while message := broker.default_channel.basic_get("celery", no_ack=True):
                tasks.run(*message.payload[0])
            tasks.tick()
            assert not Run.objects.exclude(status="done").exists()
            if day % YEAR == 0:
                print(f"Day {day}: {sizes()}")


def sizes() -> str:
    from django.conf import settings
    from django.db import connection

    with connection.cursor() as cursor:
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        (free,) = cursor.execute(
            "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size"
        ).fetchone()
        cursor.execute(
            "SELECT tbl_name, sum(pgsize) FROM dbstat JOIN sqlite_master USING (name) GROUP BY 1"
        )
        tables = dict(cursor.fetchall())
    found = {
        "database": Path(connection.settings_dict["NAME"]).stat().st_size,
        "free pages": free,
        **{part: sum(tables[f"predictability_{t}"] for t in PARTS[part]) for part in PARTS},
        "broker": settings.EMBEDDED_BROKER_FILE.stat().st_size,
    }
    return ", ".join(f"{name} {size // 1024:,} KB" for name, size in found.items())


def main() -> None:
    for title, days in (
        ("All at once", (YEAR, YEAR)),
        ("All at once", (2 * YEAR, 2 * YEAR)),
        ("A run each day", (0, 3 * YEAR)),
    ):
        with tempfile.TemporaryDirectory() as scratch, Stack(Path(scratch)) as stack:
            stack.run("migrate")
            stack.stay_offline()
            code = f"from {__spec__.name} import play; play{days}"
            quiet = {"PYTHONPATH": str(ROOT), "TENNIS_LOG_LEVEL": "error"}
            print(title, stack.run("shell", "-v0", "-c", code, **quiet), sep="\n", flush=True)


if __name__ == "__main__":
    main()

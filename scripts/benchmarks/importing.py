"""Time `import_results` against a bare copy of the same files, in one run.

    python scripts/benchmarks/importing.py FOLDER
    python -m tests.ops.on_postgres python scripts/benchmarks/importing.py FOLDER --database-url

The import runs as the real command, start-up included, on a scratch SQLite database. A week of
made-up results is timed too, into the full database and, as a dry run, into the empty one.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from bare_copy import bare_copy, results_files

MANAGE = Path(__file__).parents[2] / "manage.py"
WEEK = "date,event,winner,loser,score\n" + "".join(
    f"2025-01-06,Harbour Open,Ivo Brandt{n},Noel Quist{n},6-4 6-3\n" for n in range(100)
)


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock and on the CPU, children included."""
    clock, cpu = time.perf_counter(), sum(os.times()[:4])
    work()
    return time.perf_counter() - clock, sum(os.times()[:4]) - cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--database-url", action="store_true", help="fill the scratch database in DATABASE_URL"
    )
    options = parser.parse_args()
    folder = options.folder
    with tempfile.TemporaryDirectory() as home:
        outside = ["CELERY_BROKER_URL"] + ["DATABASE_URL"] * (not options.database_url)
        env = {k: v for k, v in os.environ.items() if k not in outside} | {"TENNIS_HOME": home}

        def manage(*arguments: str | Path) -> None:
            command = [sys.executable, MANAGE, *arguments]
            subprocess.run(command, env=env, check=True, capture_output=True)

        week = Path(home, "atp_week.csv")
        week.write_text(WEEK, encoding="utf-8")
        manage("migrate")
        into_empty = timed(lambda: manage("import_results", week, "--dry-run"))
        copy = timed(lambda: bare_copy(results_files(folder), Path(home, "bare.sqlite3")))
        first = timed(lambda: manage("import_results", folder))
        again = timed(lambda: manage("import_results", folder))
        into_full = timed(lambda: manage("import_results", week))

    print(f"{'':16}{'clock':>8}{'CPU':>8}   ratios (clock, CPU)")
    for label, seconds, base, versus in (
        ("bare copy", copy, copy, "the copy"),
        ("import", first, copy, "the copy"),
        ("import again", again, first, "the import"),
        ("week, into full", into_full, first, "the import"),
        ("week, into empty", into_empty, first, "the import"),
    ):
        ratios = ", ".join(f"{own / other:.2f}" for own, other in zip(seconds, base, strict=True))
        print(f"{label:16}{seconds[0]:7.1f}s{seconds[1]:7.1f}s   {ratios} of {versus}")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()

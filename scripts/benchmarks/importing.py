"""Time `import_results` against a bare copy of the same files, in one run.

    python scripts/benchmarks/importing.py FOLDER

The import runs as the real command, start-up included, on a scratch SQLite database.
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


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock and on the CPU, children included."""
    clock, cpu = time.perf_counter(), sum(os.times()[:4])
    work()
    return time.perf_counter() - clock, sum(os.times()[:4]) - cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    with tempfile.TemporaryDirectory() as home:
        outside = ("DATABASE_URL", "CELERY_BROKER_URL")
        env = {k: v for k, v in os.environ.items() if k not in outside} | {"TENNIS_HOME": home}

        def manage(*arguments: str | Path) -> None:
            command = [sys.executable, MANAGE, *arguments]
            subprocess.run(command, env=env, check=True, capture_output=True)

        manage("migrate")
        copy = timed(lambda: bare_copy(results_files(folder), Path(home, "bare.sqlite3")))
        first = timed(lambda: manage("import_results", folder))
        again = timed(lambda: manage("import_results", folder))

    print(f"{'':16}{'clock':>8}{'CPU':>8}   ratios (clock, CPU)")
    for label, seconds, base, versus in (
        ("bare copy", copy, copy, "the copy"),
        ("import", first, copy, "the copy"),
        ("import again", again, first, "the import"),
    ):
        ratios = ", ".join(f"{own / other:.2f}" for own, other in zip(seconds, base, strict=True))
        print(f"{label:16}{seconds[0]:7.1f}s{seconds[1]:7.1f}s   {ratios} of {versus}")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()

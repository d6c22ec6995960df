"""Visitors read on loopback while staff upload revisions and the worker puts them live.

    python -m scripts.benchmarks.load FOLDER [--services] [--requests 100000] [--pause 15]

FOLDER holds results in the archive's layout. --services starts PostgreSQL and Redis for the run.
"""

import argparse
import statistics
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

from tests.ops.results import with_winners_swapped
from tests.ops.stack import Stack, Staff
from tests.ops.visitors import read_while_switching


def run(stack: Stack, data: Path, requests: int, pause: float) -> bool:
    latest = max(data.rglob("atp_matches_????.csv"))
    board = f"/atp/{latest.stem[-4:]}/"
    revisions = cycle([with_winners_swapped(latest.read_bytes()), latest.read_bytes()])
    stack.run("import_results", data)
    stack.stay_offline()
    servers = [stack.start_site("web"), stack.start("worker", "--beat")]
    stack.wait_until_idle(900)
    staff = Staff(stack, servers[0])

    def switch() -> None:
        staff.upload(latest.name, next(revisions))
        stack.wait_until_idle()
        time.sleep(pause)

    verdicts = stack.verdicts()
    sample = verdicts[:: max(len(verdicts) // 30, 1)]
    paths = ["/", "/model/", "/how-to-read/", board]
    paths += [f"/{tour}/{season}/" for tour, season, *_ in sample]
    paths += [f"/{tour}/{season}/{slug}/" for tour, season, slug, *_ in sample]
    start = time.perf_counter()
    seen = read_while_switching(stack.port, paths, requests, switch)
    elapsed = time.perf_counter() - start

    percentiles = statistics.quantiles(seen.seconds, n=100)
    locked = sum(server.output().count("database is locked") for server in servers)
    failed = sum(status != "done" for _, status, _ in stack.runs())
    print(f"Replies by status: {dict(seen.statuses)}, {len(seen.seconds) / elapsed:,.0f} a second")
    print(
        f"Median {percentiles[49] * 1000:.1f} ms, 99th percentile {percentiles[98] * 1000:.1f} ms"
    )
    print(f"{seen.switches} switches, {len(seen.versions[board])} versions of {board} seen")
    print(f"{failed} failed runs, {locked} times 'database is locked'")
    return set(seen.statuses) == {200} and len(seen.versions[board]) == 2 and not (locked or failed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--services", action="store_true")
    parser.add_argument("--requests", type=int, default=100_000)
    parser.add_argument("--pause", type=float, default=15, help="seconds between switches")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as scratch,
        Stack(Path(scratch), services=options.services) as stack,
    ):
        stack.settings["TENNIS_RUN_LEASE_SECONDS"] = ""
        passed = run(stack, options.folder.resolve(), options.requests, options.pause)
    sys.exit(not passed)


if __name__ == "__main__":
    main()

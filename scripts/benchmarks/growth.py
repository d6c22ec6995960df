"""Import, recompute and page times on a simulated archive, and on ten times as much.

    python -m scripts.benchmarks.growth [--times 10]

One simulated pair of tours is copied under other names, at tour level once in ten copies and at
Challenger level otherwise. So seasons, boards and the number of players all grow alike. Every
fifth season grows only below tour level, which gives boards of one size in both databases.
"""

import argparse
import http.client
import os
import statistics
import tempfile
import time
from datetime import date
from pathlib import Path

import polars as pl

from predictability.simulation.circuit import Size
from predictability.simulation.files import LOWER_LEVELS, results_files
from predictability.tennis import Tour
from tests.ops.stack import Stack

COPIES_IN_AN_ARCHIVE = 10
STEADY_SEASONS = range(1970, 2025, 5)
WARMING_SECONDS = 30
SYLLABLES = ["ba", "de", "fi", "go", "ku", "lam", "mer", "nis", "rov", "tul"]


def renamed(season: pl.DataFrame, copy: int, year: int) -> pl.DataFrame:
    lower = copy if year in STEADY_SEASONS else copy % COPIES_IN_AN_ARCHIVE
    ending = "".join(SYLLABLES[int(digit)] for digit in f"{copy:03}")
    return season.with_columns(
        pl.col("winner_id", "loser_id").cast(pl.Int64) + copy * 10_000,
        pl.col("winner_name", "loser_name") + ending,
        pl.col("tourney_name") + f" {ending.title()}",
        pl.col("tourney_id") + f"{copy:03}",
        tourney_level=pl.lit("C") if lower else pl.col("tourney_level"),
    )


def write_archive(seed: dict[str, bytes], folder: Path, times: int) -> None:
    folder.mkdir()
    for name, content in seed.items():
        season = pl.read_csv(content, infer_schema=False)
        copies, year = range(times * COPIES_IN_AN_ARCHIVE), int(Path(name).stem[-4:])
        rows = pl.concat(renamed(season, copy, year) for copy in copies)
        lower = name.replace("matches_", f"matches_{LOWER_LEVELS[Tour(name[:3])]}_")
        rows.filter(pl.col("tourney_level") != "C").write_csv(folder / name)
        rows.filter(pl.col("tourney_level") == "C").write_csv(folder / lower)


def measure_command(stack: Stack, name: str, *arguments: object) -> dict[str, float]:
    start = time.perf_counter()
    process = stack.start(name, *arguments)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, process.output()
    return {
        f"{name}, s": time.perf_counter() - start,
        f"{name}, CPU s": usage.ru_utime + usage.ru_stime,
        f"{name}, peak GB": usage.ru_maxrss / 2**20,
    }


def measure_pages(stack: Stack) -> dict[str, float]:
    verdicts = [row for row in stack.verdicts() if row[4]]
    sample = verdicts[:: len(verdicts) // 60]
    boards = {f"/{tour}/{season}/": season for tour, season, *_ in verdicts}
    pages = {
        "same board": {url for url, season in boards.items() if season in STEADY_SEASONS},
        "grown board": {url for url, season in boards.items() if season not in STEADY_SEASONS},
        "API board": {f"/api/v1/boards{url}" for url in boards},
        "API matches": {f"/api/v1/matches{url}" for url in boards},
        "shocks": {f"/shocks{url}" for url in boards},
        "profile": {f"/{tour}/{season}/{slug}/" for tour, season, slug, *_ in sample},
        "player": {f"/players/{tour}/{slug}/" for tour, _, slug, *_ in sample},
        "search": {f"/search/suggest/?q={slug[:6]}" for _, _, slug, *_ in sample},
    }
    stack.start_site("web", "--workers", 1, TENNIS_API_RATE="0")
    time.sleep(WARMING_SECONDS)
    connection = http.client.HTTPConnection("127.0.0.1", stack.port)

    def milliseconds(path: str) -> float:
        start = time.perf_counter()
        connection.request("GET", path, headers={"Accept-Encoding": "gzip"})
        reply = connection.getresponse()
        reply.read()
        assert reply.status == 200, path
        return 1000 * (time.perf_counter() - start)

    return {
        f"{kind}, {view} view, median ms": statistics.median(map(milliseconds, paths))
        for kind, paths in pages.items()
        for view in ("first", "warm")
    }


def measure(seed: dict[str, bytes], times: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch, Stack(Path(scratch)) as stack:
        write_archive(seed, stack.folder / "data", times)
        stack.run("migrate")
        figures = measure_command(stack, "import_results", stack.folder / "data")
        figures["matches"] = stack.sql("SELECT count(*) FROM predictability_match")[0][0]
        print(f"{times}x: {figures}", flush=True)
        return figures | measure_command(stack, "recompute") | measure_pages(stack)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=10)
    times = parser.parse_args().times
    seed = dict(results_files(date(2024, 12, 31), Size(seasons=48)))
    measure(dict(results_files(date(2024, 12, 31), Size(seasons=5))), 1)  # Compiles the filter.
    small, large = measure(seed, 1), measure(seed, times)
    print(f"{'':36}{'1x':>14}{f'{times}x':>14}{'ratio':>8}")
    for name, value in small.items():
        print(f"{name:36}{value:14,.2f}{large[name]:14,.2f}{large[name] / value:8.1f}")


if __name__ == "__main__":
    main()

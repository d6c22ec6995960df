"""Time a full and a weekly recompute against a bare copy of the same files, in one run.

    python scripts/benchmarks/recompute.py FOLDER

Both run as the real command, start-up included, on a scratch SQLite database. The weekly one
follows the arrival of each tour's last week of counted matches, with everything played since.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import timeit
from datetime import timedelta
from pathlib import Path

from bare_copy import bare_copy, results_files
from importing import MANAGE, timed


def manage(*arguments: str | Path) -> float:
    """Run a command, and return its peak memory in MB."""
    quiet = subprocess.DEVNULL
    process = subprocess.Popen([sys.executable, MANAGE, *arguments], stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"manage.py {arguments[0]} failed")
    return usage.ru_maxrss / 1024


def hold_back_last_week() -> list:
    from predictability.models.matches import Match, Season

    held = []
    for tour in set(Season.objects.values_list("tour", flat=True)):
        last = Match.objects.filter(tour=tour, counted=True).latest("event__start")
        week = Match.objects.filter(
            tour=tour, season=last.season, event__start__gt=last.event.start - timedelta(7)
        )
        held += week
        week.delete()
        Season.objects.touch(tour, last.season)
    return held


def put_back(matches: list) -> None:
    from predictability.models.matches import Match, Season

    Match.objects.bulk_create(matches)
    for tour, season in {(match.tour, match.season) for match in matches}:
        Season.objects.touch(tour, season)


def exports() -> list[bytes]:
    return [
        subprocess.check_output([sys.executable, MANAGE, "export", what, "--tour", tour])
        for what in ("predictions", "verdicts")
        for tour in ("atp", "wta")
    ]


def filter_rate() -> float:
    """Matches a second, for the rating filter alone on the last ten ATP seasons."""
    from predictability.forecast.parameters import pack
    from predictability.forecast.records import OPINION, blank
    from predictability.forecast.tuning import Trial
    from predictability.forecast.vintages import shipped
    from predictability.pipeline.backtest import season_bases, season_rows

    seasons = {year: season_rows("atp", year) for year in list(season_bases("atp"))[-10:]}
    trial = Trial.of(seasons, first_scored=0, weight=1)
    parameters, opinions = pack(shipped("atp")[-1].values), blank(OPINION, len(trial.matches))
    seconds = timeit.repeat(lambda: trial.logits(parameters, opinions), number=1, repeat=7)
    return len(trial.matches) / statistics.median(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    with tempfile.TemporaryDirectory() as home:
        for outside in ("DATABASE_URL", "CELERY_BROKER_URL"):
            os.environ.pop(outside, None)
        os.environ.update(TENNIS_HOME=home, DJANGO_SETTINGS_MODULE="tennis_site.settings")
        sys.path.insert(0, str(MANAGE.parent))
        manage("import_results", folder)
        import django

        django.setup()
        held = hold_back_last_week()
        manage("recompute")
        put_back(held)

        memory = []
        copy = timed(lambda: bare_copy(results_files(folder), Path(home, "bare.sqlite3")))
        weekly = timed(lambda: manage("recompute"))
        after_weekly = exports()
        full = timed(lambda: memory.append(manage("recompute", "--full")))
        same = exports() == after_weekly
        rate = filter_rate()

    print(f"{'':18}{'clock':>8}{'CPU':>8}   ratios (clock, CPU)")
    for label, seconds, base, versus in (
        ("bare copy", copy, copy, "the copy"),
        ("full recompute", full, copy, "the copy"),
        ("weekly recompute", weekly, copy, "the copy"),
        ("", weekly, full, "the full recompute"),
    ):
        ratios = ", ".join(f"{own / other:.2f}" for own, other in zip(seconds, base, strict=True))
        print(f"{label:18}{seconds[0]:7.1f}s{seconds[1]:7.1f}s   {ratios} of {versus}")
    print(f"the week held {len(held):,} matches; its exports equal the full run's: {same}")
    print(f"peak memory {memory[0]:.0f} MB; the filter replays {rate:,.0f} matches a second")


if __name__ == "__main__":
    main()

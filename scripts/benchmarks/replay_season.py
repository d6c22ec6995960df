"""Replay a real season week by week, as fixtures and then results, and check every join.

    python scripts/benchmarks/replay_season.py ARCHIVE [--fixtures FILE] [--rename-events]

Results come from the archive's folder. Fixtures are made from the same rows or, with --fixtures,
from another source's file of that ATP season, with its own spellings and dates. No file has a
match's day, so each round is given a usual one. A stand-in for staff settles waiting names from
the results files. Decoys announce a pair one week before they really meet, and must join nothing.
"""

import argparse
import csv
import io
import os
import random
import sys
import tempfile
from collections import Counter, defaultdict
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from unittest.mock import patch

import django

SCRATCH = tempfile.TemporaryDirectory()
sys.path.insert(0, str(Path(__file__).parents[2]))
os.environ.update(TENNIS_HOME=SCRATCH.name, DJANGO_SETTINGS_MODULE="tennis_site.settings")
for outside in ("DATABASE_URL", "CELERY_BROKER_URL"):
    os.environ.pop(outside, None)
django.setup()

from django.core.management import call_command  # noqa: E402

from predictability.models.fixtures import FixtureName  # noqa: E402
from predictability.models.matches import Match  # noqa: E402
from predictability.models.players import Player  # noqa: E402
from predictability.models.record import Grade  # noqa: E402
from predictability.models.results import Board  # noqa: E402
from predictability.pipeline.import_results import import_results  # noqa: E402
from predictability.pipeline.publish import import_fixtures, publish_waiting  # noqa: E402
from predictability.pipeline.recompute import recompute  # noqa: E402
from predictability.pipeline.verify_record import verify_record  # noqa: E402
from predictability.queries.performance import Selection, overall  # noqa: E402
from predictability.record.announcements import as_file  # noqa: E402
from predictability.sources.names import name_key  # noqa: E402

Row = dict[str, str]
WEEK = timedelta(days=7)
SIDES = ("winner", "loser")
ONE_WEEK = {"R64": 0, "R32": 1, "RR": 1, "R16": 3, "QF": 4, "SF": 5, "BR": 6, "F": 6}
TWO_WEEKS = {"R128": 1, "R64": 3, "R32": 5, "R16": 7, "QF": 9, "SF": 11, "F": 12}
DECOYS_A_WEEK = 5


def read(path: Path) -> list[Row]:
    with path.open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["tourney_level"] != "D"]
    long = {row["tourney_id"] for row in rows if row["round"] == "R128"}
    for row in rows:
        days = TWO_WEEKS if row["tourney_id"] in long else ONE_WEEK
        day = date.fromisoformat(row["tourney_date"]) + timedelta(days.get(row["round"], 6))
        row["_day"] = day.isoformat()
    return rows


def event_number(event_id: str) -> str:
    return event_id.partition("-")[2].lstrip("0")


def in_week(rows: list[Row], monday: date) -> list[Row]:
    return [row for row in rows if str(monday) <= row["_day"] < str(monday + WEEK)]


def results_file(name: str, rows: list[Row], before: date) -> tuple[str, bytes]:
    text = io.StringIO()
    writer = csv.DictWriter(text, [c for c in rows[0] if c != "_day"], extrasaction="ignore")
    writer.writeheader()
    writer.writerows(row for row in rows if row["_day"] < str(before))
    return name, text.getvalue().encode()


class Replay:
    def __init__(self, tour: str, results: Path, fixtures: Path | None, rename: bool) -> None:
        self.tour, self.file_name, self.rename = tour, results.name, rename
        self.results, self.fixtures = read(results), read(fixtures or results)
        self.random = random.Random(0)
        self.truth: dict[tuple[str, ...], Row | None] = {}
        self.waited: set[str] = set()
        self.ids = self._ids_by_name()

    def _ids_by_name(self) -> dict[str, str]:
        """Who each name is: the results' player in the same place of the same draw."""
        ids, places = {}, defaultdict(list)
        for row in self.results:
            places[event_number(row["tourney_id"]), row["round"]].append(row)
            ids |= {row[f"{side}_name"]: row[f"{side}_id"] for side in SIDES}
        for row in self.fixtures:
            for other in places[event_number(row["tourney_id"]), row["round"]]:
                if other["score"] == row["score"] and any(
                    name_key(other[f"{side}_name"]) == name_key(row[f"{side}_name"])
                    for side in SIDES
                ):
                    ids = {row[f"{side}_name"]: other[f"{side}_id"] for side in SIDES} | ids
        return ids

    def announce(self, monday: date) -> None:
        real = in_week(self.fixtures, monday)
        fixtures = [self._fixture(row, row) for row in real]
        pairs = {frozenset((row["winner_name"], row["loser_name"])) for row in real}
        coming = in_week(self.fixtures, monday + WEEK)
        for row in self.random.sample(coming, min(DECOYS_A_WEEK, len(coming))):
            hosts = [r for r in real if r["round"] == row["round"] != "RR"]
            hosts = [r for r in hosts if r["tourney_id"] != row["tourney_id"]]
            pair = {side: row[side] for side in ("winner_name", "loser_name")}
            if hosts and frozenset(pair.values()) not in pairs:
                fixtures.append(self._fixture(self.random.choice(hosts) | pair, None))
        if fixtures:
            report = import_fixtures([as_file("fixtures.csv", fixtures)])
            if report.counts.keys() - {"published", "waiting for staff"}:
                print(f"  week of {monday}:", *report.lines())
        self.settle_names()

    def _fixture(self, row: Row, truth: Row | None) -> Row:
        names = self.random.sample([row["winner_name"], row["loser_name"]], 2)
        event = row["tourney_name"]
        if self.rename:
            event = "".join(random.Random(event).choices("bcdfglmnprstaeiou", k=9)).title()
        self.truth[event, row["round"], row["_day"], *names] = truth
        return {
            "tour": self.tour,
            "event": event,
            "round": row["round"],
            "surface": row["surface"],
            "starts_at": f"{row['_day']}T12:00Z",
            "player1": names[0],
            "player2": names[1],
        }

    def settle_names(self) -> None:
        for name in FixtureName.objects.filter(tour=self.tour, player=None):
            self.waited.add(name.name)
            known = Player.objects.filter(tour=self.tour, public_id=self.ids.get(name.name, ""))
            name.player = known.first()
            name.newcomer = name.player is None
            name.save()
        publish_waiting()

    def report(self, season: int) -> bool:
        tally, decoys = Counter[str](), Counter[str]()
        matches = Match.objects.filter(tour=self.tour, season=season)
        by_id = matches.select_related("event", "winner", "loser").in_bulk()
        for grade in Grade.objects.filter(tour=self.tour).select_related("entry"):
            entry, match = grade.entry, by_id.get(grade.match_id or 0)
            row = self.truth[entry.event, entry.round, str(grade.day), entry.player1, entry.player2]
            if match and not (row and self._is(match, row)):
                tally["wrong joins"] += 1
                print(f"  wrong: {entry} -> {match}")
            elif row and match and grade.status in ("scored", "void"):
                tally[grade.status] += 1
            elif row:
                print(f"  missed: {entry} {entry.round}: {grade.status}, {grade.reason}")
            else:
                decoys[grade.status] += 1
        share = (tally["scored"] + tally["void"]) / len(self.fixtures)
        board = Board.objects.live().get(tour=self.tour, season=season)
        scores = overall(Selection(self.tour, season).cells())
        assert scores is not None
        print(
            f"{self.tour.upper()}: {len(self.fixtures):,} fixtures, {share:.2%} reconciled "
            f"({tally['scored']:,} scored, {tally['void']} void), {tally['wrong joins']} wrong "
            f"joins. Decoys: {dict(decoys)}. {len(self.waited)} names went to staff.\n"
            f"  Board: {board.source}, {board.covered:,} of {board.counted:,} matches, "
            f"{board.upsets} upsets, {board.expected:.1f} expected. Performance: "
            f"{scores.matches:,}, {scores.upsets}, {scores.expected:.1f}; "
            f"log loss {scores.log_loss:.4f}."
        )
        return share >= 0.995 and not tally["wrong joins"]

    def _is(self, match: Match, row: Row) -> bool:
        """By the files' own ids, which the joining never sees."""
        return (
            event_number(match.event.public_id) == event_number(row["tourney_id"])
            and {match.winner.public_id, match.loser.public_id}
            == {self.ids.get(row[f"{side}_name"]) for side in SIDES}
            and (match.round == "RR") == (row["round"] == "RR")
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("--season", type=int, default=2024)
    parser.add_argument("--history-from", type=int, default=1968, help="the first season imported")
    parser.add_argument("--fixtures", type=Path, help="another source's file of the ATP season")
    parser.add_argument("--rename-events", action="store_true", help="give fixtures made-up ones")
    options = parser.parse_args()
    season, tours = options.season, ["atp"] if options.fixtures else ["atp", "wta"]

    def files(pattern: str) -> list[Path]:
        return sorted(options.archive.rglob(pattern))

    call_command("migrate", verbosity=0)
    years = range(options.history_from, season)
    import_results([f for t in tours for y in years for f in files(f"{t}_matches_*{y}.csv")])
    recompute()
    replays = [
        Replay(
            tour, files(f"{tour}_matches_{season}.csv")[0], options.fixtures, options.rename_events
        )
        for tour in tours
    ]
    days = [date.fromisoformat(row["_day"]) for each in replays for row in each.fixtures]
    monday = min(days) - timedelta(min(days).weekday())
    while monday <= max(days) + WEEK:
        sunday_night = datetime.combine(monday, time.min, UTC) - timedelta(hours=1)
        with patch("django.utils.timezone.now", return_value=sunday_night):
            for each in replays:
                each.announce(monday)
        monday += WEEK
        with patch("django.utils.timezone.now", return_value=sunday_night + WEEK):
            played = [each for each in replays if in_week(each.results, monday - WEEK)]
            import_results([results_file(each.file_name, each.results, monday) for each in played])
            for each in replays:
                each.settle_names()
            recompute()
    passed = [each.report(season) for each in replays]
    verified = verify_record()
    print(f"Chain: {verified.entries:,} entries, {verified.days} days, faults: {verified.faults}")
    sys.exit(not all(passed) or bool(verified.faults))


if __name__ == "__main__":
    main()

import csv
import io
from collections import Counter
from datetime import date, timedelta
from random import Random

import pytest

from predictability.simulation.circuit import Circuit, Size
from predictability.simulation.files import TINY, results_files
from predictability.simulation.play import Contest
from predictability.tennis import Tour


def rows(today, size=TINY, **options):
    files = results_files(today, size, **options)
    return [row for _, data in files for row in csv.DictReader(io.StringIO(data.decode()))]


def test_a_seed_plays_the_same_matches_in_any_year():
    def matches(year, **options):
        played = rows(date(year, 1, 1), **options)
        return [(r["tourney_date"][4:], r["winner_name"], r["score"]) for r in played]

    assert matches(2027) == matches(2029) != matches(2027, seed=-1)


def test_a_later_day_only_adds_matches():
    earlier, later = ({tuple(row.values()) for row in rows(date(2027, 3, day))} for day in (10, 11))
    assert earlier < later


@pytest.mark.parametrize("year", [2027, 2028])
def test_there_is_play_on_every_day_of_the_year(year):
    *_, (_, matches) = Circuit(Tour.ATP, Size(seasons=2), 1).seasons(year)
    length = (date(year + 1, 1, 1) - date(year, 1, 1)).days
    assert {m.day for m in matches} == {date(year, 1, 1) + timedelta(n) for n in range(length)}


def test_nobody_plays_twice_in_a_day_or_shares_a_name():
    *_, (_, matches) = Circuit(Tour.WTA, Size(2, draw=8, challengers=2), 1).seasons(2027)
    tour_level = [m for m in matches if m.event.level != "C"]
    assert max(Counter((m.day, s.id) for m in tour_level for s in m[-2:]).values()) == 1
    sides = [side for match in matches for side in match[-2:]]
    assert len({side.id for side in sides}) == len({side.name for side in sides})


def test_service_games_are_held_as_often_as_the_closed_form_says():
    p, q = 0.62, 0.38
    hold = p**4 * (1 + 4 * q + 10 * q**2) + 20 * (p * q) ** 3 * p**2 / (1 - 2 * p * q)
    contest = Contest(Random(0), (p, p))
    held = sum(contest._game() == 0 for _ in range(20_000))
    assert held / 20_000 == pytest.approx(hold, abs=0.01)

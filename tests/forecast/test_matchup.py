import subprocess
import sys
from dataclasses import replace
from datetime import date, timedelta

import polars as pl
import pytest

from predictability.errors import UserError
from predictability.forecast.thinning import THINNINGS
from predictability.models.ratings import Rating, RatingSet
from predictability.pipeline.backtest import backtest
from predictability.queries.matchup import (
    Fixture,
    forecast_fixtures,
    has_ratings,
)
from tests.forecast.tours import PLAYERS, forecast, simulate, store

pytestmark = pytest.mark.django_db
ROWS = simulate(range(2018, 2021))


def rate(rows):
    store(rows)
    backtest("atp").save()


def fixture_of(row):
    return Fixture(
        player1=row["winner_id"],
        player2=row["loser_id"],
        day=row["day"] or row["start"],
        surface=row["surface"],
        best_of=row["best_of"],
        level=row["level"],
        round=row["round"],
        event=row["name"],
        rank1=row["winner_rank"],
        rank2=row["loser_rank"],
        points1=row["winner_rank_points"],
        points2=row["loser_rank_points"],
        entry1=row["winner_entry"],
        entry2=row["loser_entry"],
    )


def rated_before(rows, key, round_code):
    """Rate everything before a round, and return that round's rows."""
    coming = rows.filter(key=key, round=round_code)
    when = pl.coalesce("day", "start")
    day, order = coming.select(when.min(), pl.col("round_order").min()).row(0)
    rate(rows.filter((when < day) | ((when == day) & (pl.col("round_order") < order))))
    return coming.filter(when == day)


@pytest.mark.parametrize(
    ("key", "round_code", "dated"),
    [
        ("2020-Elm", "R32", False),
        ("2020-Gorse", "QF", False),
        ("2020-Gorse", "QF", True),
        ("2020-Juniper", "RR", False),
        ("2019-Alder", "R32", False),
        ("2020-Alder", "R32", False),  # the first event of a new vintage
    ],
)
@pytest.mark.parametrize("qualifying", [True, False])
def test_a_fixture_gets_the_probability_that_the_backtest_later_gives(
    key, round_code, dated, qualifying
):
    rows = simulate(range(2018, 2021), dated=True) if dated else ROWS
    if not qualifying:
        rows = rows.filter(~pl.col("round").is_in(["Q1", "Q2"]), pl.col("level") != "challenger")
    coming = rated_before(rows, key, round_code)
    published = forecast_fixtures("atp", [fixture_of(row) for row in coming.to_dicts()])
    later = forecast(rows).join(coming, left_on="match_id", right_on="id").sort("match_id")
    assert published
    assert [each.p_player1 for each in published] == pytest.approx(
        list(later["p_winner"]), abs=1e-6
    )
    assert [each.model_version for each in published] == list(later["model_version"])


def test_a_later_round_is_recognised_under_another_name_for_the_event():
    coming = rated_before(ROWS, "2020-Gorse", "QF")
    fixtures = [fixture_of(row) for row in coming.to_dicts()]
    renamed = [replace(each, event="The Sponsor's Open") for each in fixtures]
    assert forecast_fixtures("atp", renamed) == forecast_fixtures("atp", fixtures)


def test_the_two_orders_of_a_pair_sum_to_exactly_one():
    rate(ROWS)
    pairs = [(first, first * 7 % PLAYERS + 1) for first in range(1, 30)] + [(1, None)]
    there = forecast_fixtures("atp", [Fixture(a, b, surface="clay") for a, b in pairs])
    back = forecast_fixtures("atp", [Fixture(b, a, surface="clay") for a, b in pairs[::-1]])
    assert {a.p_player1 + b.p_player1 for a, b in zip(there, back[::-1], strict=True)} == {1}
    assert len({each.p_player1 for each in there}) > 20


def test_unrated_players_are_priced_as_newcomers_by_their_rank():
    rate(ROWS)
    strangers, ranked, known = forecast_fixtures(
        "atp", [Fixture(None, 999), Fixture(None, None, rank1=20, rank2=400), Fixture(1, 999)]
    )
    assert (strangers.p_player1, strangers.rated1, strangers.rated2) == (0.5, False, False)
    assert ranked.p_player1 > 0.6
    assert (known.rated1, known.rated2) == (True, False)
    assert known.ratings_date == ROWS["start"].max()


def test_five_sets_favour_the_favourite():
    rate(ROWS)
    best, worst = (ROWS.tail(200).sort("winner_rank")["winner_id"][index] for index in (0, -1))
    three, five = forecast_fixtures("atp", [Fixture(best, worst, best_of=n) for n in (3, 5)])
    assert 0.5 < three.p_player1 < five.p_player1


def test_ratings_years_old_still_give_a_probability():
    rate(ROWS)
    (stale,) = forecast_fixtures("atp", [Fixture(1, 2, date(2031, 6, 1))])
    assert 0.02 < stale.p_player1 < 0.98


def test_a_recompute_shows_in_the_next_forecast():
    rate(ROWS.head(-100))
    before = forecast_fixtures("atp", [Fixture(1, 2)])
    rate(ROWS.tail(100))
    assert forecast_fixtures("atp", [Fixture(1, 2)])[0].p_player1 != before[0].p_player1
    assert sorted(Rating.objects.values_list("player_id", flat=True)) == list(range(1, PLAYERS + 1))


def test_ratings_that_are_missing_or_of_another_format_ask_for_a_recompute():
    rate(ROWS.head(100))
    assert has_ratings("atp")
    RatingSet.objects.update(format="older")
    for tour in ("atp", "wta"):
        assert not has_ratings(tour)
        with pytest.raises(UserError, match="recompute"):
            forecast_fixtures(tour, [Fixture(1, 2)])


def test_the_predict_step_loads_neither_numba_nor_polars():
    code = "import sys, predictability.forecast.fixtures; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in loaded
    assert not {"numba", "polars", "django"} & set(loaded)


def test_a_qualifier_is_recognised_without_being_told():
    coming = rated_before(ROWS, "2020-Elm", "R32")
    told = [fixture_of(row) for row in coming.to_dicts()]
    told = [each for each in told if {each.entry1, each.entry2} - {""} == {"Q"}]
    untold = [replace(each, entry1="", entry2="") for each in told]
    assert told
    assert forecast_fixtures("atp", untold) == forecast_fixtures("atp", told)


@pytest.mark.parametrize(("thinning", "presumed"), [("none", True), ("no-rankings", False)])
def test_a_stranger_in_a_tour_draw_is_presumed_ranked_only_where_there_are_rankings(
    thinning, presumed
):
    rows = THINNINGS[thinning](ROWS)
    rate(rows)
    day = rows["start"].max() + timedelta(7)
    in_a_draw, imagined = forecast_fixtures("atp", [Fixture(None, 1, day), Fixture(None, 1)])
    assert (in_a_draw.p_player1 > imagined.p_player1) is presumed

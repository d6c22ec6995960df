from datetime import date
from functools import cache

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from predictability.forecast.thinning import THINNINGS
from predictability.forecast.vintages import shipped, vintage_for
from predictability.tennis import FIRST_BOARD_SEASON, Tour
from tests.forecast.tours import forecast, reversed_results, simulate

CHANCES = ("p_winner", "p_elo", "p_rank")
WHEN = pl.coalesce("day", "start")
few = settings(max_examples=8)
kinds = st.sampled_from(["as given", "dated", "plain"])


@cache
def tour(kind):
    """Seasons on both sides of a change of vintage, and their forecasts."""
    rows = simulate(range(2018, 2021), dated=kind == "dated")
    if kind == "plain":
        rows = THINNINGS["plain-results"](rows)
    return rows, forecast(rows)


def among(forecasts, rows):
    return forecasts.filter(pl.col("match_id").is_in(rows["id"].implode()))


def up_to(match):
    day = match["day"] or match["start"]
    return (day > WHEN) | ((day == WHEN) & (pl.col("round_order") <= match["round_order"]))


@few
@given(kinds, st.dates(date(2018, 2, 1), date(2020, 12, 1)))
def test_cutting_the_data_at_a_date_moves_nothing_before_it(kind, day):
    rows, whole = tour(kind)
    kept = rows.filter(day >= WHEN)
    assert_frame_equal(forecast(kept), among(whole, kept), check_exact=True)


@few
@given(kinds, st.integers(0, 700))
def test_reversing_a_result_moves_only_later_forecasts(kind, index):
    rows, before = tour(kind)
    match = rows.filter("counted").row(index, named=True)
    after = forecast(reversed_results(rows, pl.col("id") == match["id"]))

    others = rows.filter(up_to(match), pl.col("id") != match["id"])
    assert_frame_equal(among(after, others), among(before, others), check_exact=True)
    for column in CHANCES:
        one, other = (each.filter(match_id=match["id"])[column].item() for each in (before, after))
        assert one + other == 1
    later = rows.filter(~up_to(match))
    assert not among(after, later)["p_winner"].equals(among(before, later)["p_winner"])


@pytest.mark.parametrize("kind", ["as given", "plain"])
def test_a_round_robin_is_forecast_whole_before_any_of_it_is_learned(kind):
    rows, before = tour(kind)
    group = (pl.col("round") == "RR") & (pl.col("season") == 2019)
    after = forecast(reversed_results(rows, group))
    for column in CHANCES:
        both = among(before, rows.filter(group))[column] + among(after, rows.filter(group))[column]
        assert both.to_list() == [1] * 15


@few
@given(kinds, st.integers(0, 2**16))
def test_row_order_and_database_ids_move_nothing(kind, seed):
    rows, expected = tour(kind)
    renumbered = (pl.col("winner_id", "loser_id", "event_id") * (seed + 1)) % 65537
    shuffled = rows.sample(fraction=1, shuffle=True, seed=seed).with_columns(renumbered)
    assert_frame_equal(forecast(shuffled), expected, check_exact=True)


def test_an_undated_final_still_follows_the_dated_rounds_before_it():
    rows, _ = tour("dated")
    final = (pl.col("key") == "2020-Elm") & (pl.col("round") == "F")
    rows = rows.with_columns(day=pl.when(~final).then("day"))
    earlier = rows.filter(pl.col("key") == "2020-Elm", ~final)
    after = forecast(reversed_results(rows, final))
    assert_frame_equal(among(after, earlier), among(forecast(rows), earlier), check_exact=True)


def test_qualifying_precedes_its_main_draw_even_when_dated_later():
    rows, expected = tour("dated")
    late = pl.when(pl.col("round") == "Q2").then(pl.col("start").dt.offset_by("3d"))
    assert_frame_equal(forecast(rows.with_columns(day=late.otherwise("day"))), expected)


@pytest.mark.parametrize("tour_name", Tour)
def test_every_board_season_has_a_vintage_from_before_it(tour_name):
    for season in range(FIRST_BOARD_SEASON, 2040):
        assert vintage_for(tour_name, season).through < season
    assert vintage_for(tour_name, 2040) == shipped(tour_name)[-1]
    assert vintage_for(tour_name, FIRST_BOARD_SEASON - 1) is None


def test_each_forecast_names_the_vintage_that_made_it():
    versions = dict(tour("as given")[1].select("season", "model_version").unique().rows())
    assert {season: version.split("-")[1] for season, version in versions.items()} == {
        2018: "2017",
        2019: "2017",
        2020: "2019",
    }

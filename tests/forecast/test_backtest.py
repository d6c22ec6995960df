from datetime import date

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from predictability.models.matches import Match, Season
from predictability.models.ratings import Checkpoint, Rating, RatingSet
from predictability.pipeline import backtest as module
from predictability.pipeline.backtest import backtest, season_rows
from tests.forecast.tours import PLAYERS, forecast, simulate, store

pytestmark = pytest.mark.django_db
ROWS = simulate(range(2017, 2022))


def run(**options):
    """A saved backtest, and the seasons that it replayed."""
    messages = []
    result = backtest("atp", lambda message, _: messages.append(message), **options)
    result.save()
    return result, [int(message[-4:]) for message in messages]


def assert_same_as_full(result):
    full = backtest("atp", full=True)
    assert_frame_equal(result.all_forecasts, full.all_forecasts, check_exact=True)
    assert result.ratings.state == full.ratings.state
    assert result.ratings.players == full.ratings.players


def test_every_counted_match_gets_the_models_forecast():
    store(ROWS)
    forecasts = backtest("atp").forecasts.sort("match_id")
    assert forecasts["match_id"].equals(ROWS.filter("counted")["id"])
    assert_frame_equal(forecasts, forecast(ROWS).filter("counted").drop("counted"))


def test_nothing_is_written_before_saving():
    store(ROWS)
    backtest("atp")
    assert not Checkpoint.objects.exists()
    assert not RatingSet.objects.exists()


@pytest.mark.parametrize(
    ("cut", "replayed"), [(date(2021, 9, 1), [2021]), (date(2019, 9, 1), [2019, 2020, 2021])]
)
def test_new_results_replay_only_their_seasons_for_the_same_numbers(cut, replayed):
    store(ROWS.filter(pl.col("start") < cut))
    run()
    store(ROWS.filter(pl.col("start") >= cut))
    result, seasons = run()
    assert seasons == replayed
    assert_same_as_full(result)


@pytest.mark.parametrize(("season", "first_replayed"), [(2020, 2020), (2018, 2017)])
def test_a_correction_to_an_old_season_reaches_the_later_ones(season, first_replayed):
    store(ROWS)
    before, _ = run()
    Match.objects.filter(season=season, round="SF").delete()
    Season.objects.touch("atp", season)
    result, seasons = run()
    assert seasons[0] == first_replayed
    assert_same_as_full(result)
    assert not result.forecasts.filter(season=2021).equals(before.forecasts.filter(season=2021))


def test_a_season_that_lost_all_of_its_matches_loses_its_forecasts():
    store(ROWS)
    run()
    Match.objects.filter(season=2021).delete()
    result, _ = run()
    assert result.forecasts["season"].max() == 2020
    assert_same_as_full(result)


def test_a_new_model_discards_the_checkpoints(monkeypatch):
    store(ROWS)
    run()
    monkeypatch.setattr(module, "fingerprint", lambda: "another")
    assert run()[1] == [2017, 2018, 2019, 2020, 2021]


def test_the_stored_state_does_not_grow_with_runs():
    for _, season in ROWS.group_by("season", maintain_order=True):
        for half in (season.head(200), season.tail(-200)):
            store(half)
            run()
    stateful = Checkpoint.objects.filter(state__isnull=False)
    assert sorted(stateful.values_list("season", flat=True)) == [2019, 2020]
    assert Checkpoint.objects.count() == 5
    assert Rating.objects.count() == PLAYERS


def test_a_tour_without_results_has_no_forecasts_or_ratings():
    result, _ = run()
    assert result.forecasts.is_empty()
    assert not RatingSet.objects.exists()


def test_seasons_before_the_first_vintage_are_learned_from_but_not_forecast():
    rows = simulate([1999, 2000])
    store(rows)
    forecasts = backtest("atp").forecasts.sort("match_id")
    assert forecasts["season"].unique().to_list() == [2000]
    alone = forecast(rows.filter(season=2000)).filter("counted")
    assert not forecasts["p_winner"].equals(alone["p_winner"])


def test_a_season_is_read_as_it_was_stored():
    rows = simulate(range(2018, 2019), dated=True).with_columns(
        loser_rank=pl.when(pl.col("id") % 3 > 0).then("loser_rank"),
        winner_entry=pl.when(pl.col("id") == 1).then(pl.lit('é",]')).otherwise("winner_entry"),
    )
    store(rows)
    read = season_rows("atp", 2018).sort("id")
    assert_frame_equal(read, rows.select(read.columns), rel_tol=1e-13, abs_tol=0)
    assert season_rows("atp", 2019).schema == read.schema

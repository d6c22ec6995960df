"""What a rating alone misses: news of past opponents, and tallies of the filter's errors."""

from collections import defaultdict
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from predictability.forecast import kernels, tallies
from predictability.forecast.encode import Circuit, in_order_of_play
from predictability.forecast.history import History
from predictability.forecast.parameters import pack
from predictability.forecast.records import COMPONENTS, OPINION, RATING, blank
from predictability.forecast.vintages import shipped
from tests.forecast.tours import PLAYERS, forecast, reversed_results, simulate

ROWS = simulate(range(2018, 2021))


def replay(rows, circuit, season=2018):
    rows = in_order_of_play(rows)
    matches, opinions = circuit.survey(rows, season), blank(OPINION, len(rows))
    parameters, ratings = pack(shipped("wta")[-1].values), blank(RATING, PLAYERS)
    kernels.replay(parameters, matches, ratings, opinions, *np.empty((2, COMPONENTS)))
    return rows, matches, opinions


def strength_after(rival_wins, days_later, level="tour"):
    """Player 1 loses to 2, who then plays 3 elsewhere. How strong is 1 at their next event?"""
    template = ROWS.filter("counted").row(0, named=True)
    second = (2, 3) if rival_wins else (3, 2)
    schedule = [((2, 1), 0, "tour"), (second, 14, level), ((1, 4), 14 + days_later, "tour")]
    rows = [
        template
        | {"winner_id": winner, "loser_id": loser, "event_id": number, "level": kind}
        | {"start": date(2018, 3, 5) + timedelta(days)}
        for number, ((winner, loser), days, kind) in enumerate(schedule, 1)
    ]
    return replay(pl.DataFrame(rows, schema=ROWS.schema), Circuit())[2].a.strength[-1]


@pytest.mark.parametrize(("days", "level"), [(7, "tour"), (14, "slam")])
def test_a_loss_looks_better_once_the_winner_has_won_again(days, level):
    assert strength_after(True, days, level) > strength_after(False, days, level)


@pytest.mark.parametrize(("days", "level"), [(1, "tour"), (7, "slam")])
def test_no_news_comes_from_an_event_that_may_still_be_under_way(days, level):
    assert strength_after(True, days, level) == strength_after(False, days, level)


def test_tallies_match_sums_over_earlier_matches():
    history = History("wta", 2018)
    earlier = defaultdict(list)  # a pair's or a player's (when, error)

    def mean(key, when, prior):
        past = [(0.88 ** (when[0] - at[0]), error) for at, error in earlier[key] if at < when]
        return sum(fade * error for fade, error in past) / (sum(fade for fade, _ in past) + prior)

    for season in (2018, 2019):
        history.season = season
        rows, matches, opinions = replay(ROWS.filter(season=season), history.circuit, season)
        found = dict(zip(tallies.SPREADS, history.tally(matches, opinions), strict=True))
        expected = defaultdict(list)
        for row, place, pull in zip(rows.to_dicts(), matches.place, opinions.pull, strict=True):
            a, b, when = row["winner_id"], row["loser_id"], (season, row["batch"])
            for kind, first, second, prior in (
                ("head to head", (a, b), (b, a), 50),
                ("at the venue", (a, place), (b, place), 100),
                ("overall", a, b, 240),
            ):
                expected[kind].append(mean(first, when, prior) - mean(second, when, prior))
                earlier[first].append((when, pull))
                earlier[second].append((when, -pull))
        for kind, values in expected.items():
            assert np.std(values) > 0
            np.testing.assert_allclose(found[kind], values, atol=1e-7)


def test_a_player_who_always_beats_one_rival_is_given_more_against_them():
    pair = pl.min_horizontal("winner_id", "loser_id"), pl.max_horizontal("winner_id", "loser_id")
    # Whatever their strength, the lower number wins when the two add up to an even one.
    bogey = ((pair[0] + pair[1]) % 2 == 0) == (pl.col("winner_id") == pair[0])
    rows = reversed_results(simulate(range(2015, 2021)), ~bogey)
    scored = rows.with_columns(met=pl.int_range(pl.len()).over(*pair)).filter(season=2020)
    scored = scored.join(forecast(rows), left_on="id", right_on="match_id")
    first, again = (
        scored.filter(when)["p_winner"] for when in (pl.col("met") == 0, pl.col("met") > 1)
    )
    assert again.mean() > first.mean() + 0.05

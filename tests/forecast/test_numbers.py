"""The numerical parts against references that share no code with them."""

from collections import defaultdict

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import expit

from predictability.forecast import kernels, rating
from predictability.forecast.encode import Circuit, in_order_of_play
from predictability.forecast.layer import Layer, probability
from predictability.forecast.parameters import pack
from predictability.forecast.records import (
    COMPONENTS,
    ELO,
    ELO_OPINION,
    OPINION,
    RATING,
    blank,
    venue_key,
)
from predictability.forecast.thinning import THINNINGS
from predictability.forecast.vintages import shipped
from tests.forecast.tours import PLAYERS, forecast, simulate

ROWS = simulate(range(2018, 2022))


def surveyed(rows):
    rows = in_order_of_play(rows)
    return rows, Circuit().survey(rows, 2018)


def log_loss(chances):
    return -np.log(chances.to_numpy()).mean()


def test_absorbing_evidence_is_bayes_rule_for_gaussians():
    random = np.random.default_rng(0)
    root = random.normal(size=(COMPONENTS, COMPONENTS))
    cov, (mean, loads) = root @ root.T + np.eye(COMPONENTS), random.normal(size=(2, COMPONENTS))
    observed, precision = 1.7, 2.5
    belief, gain = blank(RATING, 1)[0], np.empty(COMPONENTS)
    belief.means, belief.cov = mean, cov

    strength, variance = rating.project(belief, loads, gain)
    rating.absorb(belief, gain, variance, precision * (observed - strength), precision)

    expected_cov = np.linalg.inv(np.linalg.inv(cov) + precision * np.outer(loads, loads))
    expected_mean = expected_cov @ (np.linalg.solve(cov, mean) + precision * observed * loads)
    np.testing.assert_allclose(belief.cov, expected_cov, atol=1e-10)
    np.testing.assert_allclose(belief.means, expected_mean, atol=1e-10)


def test_the_compiled_filter_matches_its_python_source():
    _, matches = surveyed(ROWS.head(150))
    parameters = pack(shipped("atp")[-1].values)
    logits = []
    for replay in (kernels.replay, kernels.replay.py_func):
        opinions = blank(OPINION, len(matches))
        replay(parameters, matches, blank(RATING, PLAYERS), opinions, *np.empty((2, COMPONENTS)))
        logits.append(opinions.logit)
    np.testing.assert_allclose(*logits, atol=1e-5)
    assert logits[0].std() > 0.3


def test_elo_matches_the_textbook_formula_in_points():
    main_draws = THINNINGS["tour-files"](ROWS).filter(pl.col("round") != "RR", season=2018)
    rows, matches = surveyed(main_draws)
    opinions = blank(ELO_OPINION, len(matches))
    kernels.replay_elo(matches, blank(ELO, PLAYERS), opinions)

    points, played, expected = defaultdict(lambda: 1500.0), defaultdict(int), []
    for row in rows.to_dicts():
        pairs = [((row["winner_id"], on), (row["loser_id"], on)) for on in ("all", row["surface"])]
        gap = sum(points[winner] - points[loser] for winner, loser in pairs) / 2
        expected.append(1 / (1 + 10 ** (-gap / 400)))
        for winner, loser in pairs if row["counted"] else ():
            surprise = 1 - 1 / (1 + 10 ** ((points[loser] - points[winner]) / 400))
            for player, sign in ((winner, 1), (loser, -1)):
                points[player] += sign * surprise * 250 / (played[player] + 5) ** 0.4
                played[player] += 1
    np.testing.assert_allclose(expit(opinions.logit), expected, atol=1e-12)


def test_a_layer_taught_in_parts_finds_the_ridge_fit_of_the_whole():
    random = np.random.default_rng(1)
    offset, inputs = random.normal(size=6000), random.normal(size=(3, 6000))
    first_wins = random.random(6000) < expit(offset + [0.3, -0.2, 0] @ inputs)
    sign = np.where(first_wins, 1, -1)
    offset, inputs, weights = offset * sign, inputs * sign, random.uniform(0.3, 1, 6000)
    spreads = np.array([0.5, 0.05, 0.1])

    layer = Layer.untrained(3)
    for part in np.split(np.arange(6000), 6):
        layer = layer.taught(offset[part], inputs[:, part], weights[part], spreads)

    def penalised_loss(beta):
        return weights @ np.logaddexp(0, -offset - beta @ inputs) + sum((beta / spreads) ** 2) / 2

    best = minimize(penalised_loss, np.zeros(3)).x
    np.testing.assert_allclose(layer.coefficients(spreads), best, atol=0.003)


@given(st.floats(-50, 50), st.floats(-50, 50), st.floats(-3, 3))
def test_probabilities_are_strictly_inside_zero_to_one_and_sum_to_one(logit, value, coefficient):
    both = probability(np.array([logit, -logit]), np.array([[value, -value]]), [coefficient])
    assert both[0] + both[1] == 1
    assert both.min() > 0


@pytest.mark.parametrize("thinning", THINNINGS)
def test_the_filter_learns_a_simulated_tour_from_whatever_is_left(thinning):
    forecasts = forecast(THINNINGS[thinning](ROWS)).filter("counted", pl.col("season") > 2018)
    scored = forecasts.join(ROWS, left_on="match_id", right_on="id")
    truth, ours = log_loss(scored["p_true"]), log_loss(scored["p_winner"])
    assert truth - 0.005 < ours < truth + (np.log(2) - truth) / 2


def test_rankings_alone_say_nothing_without_rankings():
    assert set(forecast(THINNINGS["no-rankings"](ROWS))["p_rank"]) == {0.5}


def test_elo_ignores_rankings_scores_and_lower_tiers():
    plain = THINNINGS["plain-results"](ROWS).with_columns(loser_games=0)
    assert forecast(plain)["p_elo"].equals(forecast(ROWS)["p_elo"])


def test_missing_lower_tiers_are_noticed_from_earlier_weeks_only():
    thin = pl.col("start").dt.month() >= 4
    rows = ROWS.filter(season=2018).filter(~thin | (pl.col("level") != "challenger"))
    later = ROWS.filter(pl.col("season") > 2018, pl.col("level") != "challenger")
    rows, matches = surveyed(pl.concat([rows, later]))
    assert not matches.blind[(rows["start"].dt.month() == 4) & (rows["season"] == 2018)].any()
    assert matches.blind[-1] == 1


def test_the_host_is_the_country_that_got_the_wild_cards_before():
    hosted = {
        f"{side}_entry": pl.when(pl.col(f"{side}_country") == "BBB")
        .then(pl.lit("WC"))
        .otherwise(pl.lit(""))
        for side in ("winner", "loser")
    }
    rows, matches = surveyed(ROWS.filter(name="Birch").with_columns(**hosted))
    assert not matches.a.home[rows["batch"] == rows["batch"][0]].any()
    later = (rows["season"] > 2018).to_numpy()
    at_home = (rows["winner_country"] == "BBB").to_numpy()
    assert (matches.a.home[later] == at_home[later]).all()


def test_a_venue_keeps_its_key_across_tiers_and_spellings():
    assert venue_key("W25 Harbour Town") == venue_key("harbour town CH") != venue_key("Harbour")

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from predictability.stats.clusters import find_clusters
from predictability.stats.upsets import score_seasons

WORKED_EXAMPLE = 1 - np.array([90, 85, 80, 75, 70, 65, 60, 55, 55, 52]) / 100
matches = st.tuples(st.floats(0.001, 0.499), st.booleans(), st.integers(1, 4))


def padded(seasons):
    grid = np.zeros((3, len(seasons), max(map(len, seasons))))
    for row, season in enumerate(seasons):
        grid[:, row, : len(season)] = np.transpose(season)
    return grid[0], grid[1], grid[2].astype(int)


def score(q, upsets):
    y = np.zeros(len(q))
    y[list(upsets)] = 1
    return score_seasons(np.array([q]), y[None])


def test_the_worked_example_expects_3_13_upsets_in_a_band_of_1_to_5():
    two = score(WORKED_EXAMPLE, [8, 9])
    assert two.expected[0] == pytest.approx(3.13)
    assert (two.band_low[0], two.band_high[0], two.verdict[0]) == (1, 5, "on_serve")


def test_six_upsets_leave_the_worked_examples_band():
    five, six = score(WORKED_EXAMPLE, range(5, 10)), score(WORKED_EXAMPLE, range(4, 10))
    assert (five.verdict[0], six.verdict[0]) == ("on_serve", "wild_card")
    reference = stats.poisson_binom(WORKED_EXAMPLE)
    assert reference.sf(5) == pytest.approx(0.0496, abs=5e-5)
    assert six.chance_outside[0] == pytest.approx(reference.sf(5) + reference.pmf(0))


def test_no_upset_in_the_worked_example_is_straight_sets():
    assert score(WORKED_EXAMPLE, []).verdict[0] == "straight_sets"


def test_nine_matches_have_a_reading_but_no_verdict():
    scores = score([0.1] * 9, range(9))
    assert (scores.reading[0], scores.verdict[0]) == ("wild_card", "")


@pytest.mark.parametrize("upsets", [range(10), [10, 11, 12]])
def test_a_count_outside_the_band_is_on_serve_when_the_brier_delta_disagrees(upsets):
    # Near coin flips move the count; only lopsided matches move the Brier delta.
    q = [0.499] * 10 + [0.2] * 3 + [0.499] * (0 if len(upsets) == 10 else 20)
    scores = score(q, upsets)
    assert not scores.band_low[0] <= scores.upsets[0] <= scores.band_high[0]
    assert scores.verdict[0] == "on_serve"


def test_a_cumulative_probability_of_exactly_95_percent_is_reached():
    assert score([0.05], []).band_high[0] == 0


@given(st.lists(st.lists(matches, min_size=1, max_size=110), min_size=1, max_size=4))
def test_every_number_agrees_with_scipy(seasons):
    all_q, all_y, _ = padded(seasons)
    scores = score_seasons(all_q, all_y)
    for row, season in enumerate(seasons):
        q, y = all_q[row, : len(season)], all_y[row, : len(season)]
        for length in (1 + len(q) // 2, len(q)):
            cdf = stats.poisson_binom(q[:length]).cdf(np.arange(length + 1))
            band = [np.argmax(cdf >= level - 1e-12) for level in (0.05, 0.95)]
            assert scores.band_path[row, length - 1].tolist() == band
        reference, (low, high), count = stats.poisson_binom(q), band, y.sum()
        assert (scores.band_low[row], scores.band_high[row]) == (low, high)
        assert scores.expected[row] == pytest.approx(reference.mean())
        assert scores.percentile[row] == pytest.approx(
            reference.cdf(count) - reference.pmf(count) / 2
        )
        assert scores.chance_outside[row] == pytest.approx(1 - cdf[high] + reference.cdf(low - 1))
        assert scores.brier_delta[row] == pytest.approx(np.mean((y - q) * (1 - 2 * q)))


def test_calibrated_seasons_leave_their_bands_as_often_as_stated():
    random = np.random.default_rng(1)
    q = random.uniform(0.05, 0.49, (20_000, 40))
    scores = score_seasons(q, (random.random(q.shape) < q).astype(float))
    outside = (scores.upsets < scores.band_low) | (scores.upsets > scores.band_high)
    assert outside.mean() == pytest.approx(scores.chance_outside.mean(), abs=0.005)
    assert (abs(scores.brier_delta) <= scores.brier_margin).mean() == pytest.approx(0.9, abs=0.01)


@given(st.lists(st.lists(matches, min_size=1, max_size=9), min_size=1, max_size=3))
def test_a_clusters_chance_agrees_with_listing_every_outcome(seasons):
    clusters = find_clusters(*padded(seasons))
    for row, season in enumerate(seasons):
        q, y, month = np.transpose(season)
        outcomes = np.array([o for o in product([0, 1], repeat=len(q)) if sum(o) == y.sum()])
        weight = np.where(outcomes, q, 1 - q).prod(axis=1)
        tails = [
            weight[outcomes[:, month == m].sum(axis=1) >= y[month == m].sum()].sum() / weight.sum()
            for m in set(month)
        ]
        assert clusters.chance[row] == pytest.approx(min(tails) * len(tails))


def test_upsets_in_one_month_are_a_cluster_and_the_same_number_spread_are_not():
    q, month = np.full((2, 24), 0.3), np.tile(np.repeat(np.arange(6), 4), (2, 1))
    y = np.zeros((2, 24))
    y[0, 8:12] = y[1, ::6] = 1
    clusters = find_clusters(q, y, month)
    assert clusters.found.tolist() == [True, False]
    assert (clusters.month[0], clusters.upsets[0]) == (2, 4)

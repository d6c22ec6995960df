import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from predictability.stats.calibration import assess, summarise, tally, wilson_interval
from predictability.stats.findings import PLAYER_SEASON, correlate, findings

probabilities = st.lists(st.floats(0.001, 0.999) | st.just(0.5), max_size=60)


def test_four_matches_worked_by_hand():
    scored = assess([0.8, 0.8, 0.2, 0.5])
    assert scored.log_loss == pytest.approx(-math.log(0.8 * 0.8 * 0.2 * 0.5) / 4)
    assert scored.brier == pytest.approx((0.04 + 0.04 + 0.64 + 0.25) / 4)
    assert (scored.matches, scored.upsets, scored.accuracy) == (4, 1, 2.5 / 4)
    assert scored.expected == pytest.approx(0.6)
    (group,) = scored.bins
    assert (group.start, group.matches, group.favourite_wins) == (0.8, 3, 2)


def test_a_price_on_an_edge_has_one_bin_whoever_won():
    for percent in range(55, 100, 5):
        (group,) = assess([percent / 100, (100 - percent) / 100]).bins
        assert group.start == percent / 100


def test_no_matches_and_no_favourites():
    assert assess([]) is None
    assert (assess([0.5]).bins, assess([0.5]).ratio) == ([], None)


@given(probabilities, probabilities)
def test_tallies_add_up(first, second):
    assert tally(first) + tally(second) == pytest.approx(tally(first + second))


@given(st.integers(1, 5000), st.floats(0, 1))
def test_the_interval_is_scipys(trials, share):
    wins = round(trials * share)
    reference = stats.binomtest(wins, trials).proportion_ci(0.9, "wilson")
    assert wilson_interval(wins, trials) == pytest.approx(tuple(reference), abs=1e-12)


def test_exact_forecasts_stay_within_chance_nine_times_in_ten():
    random = np.random.default_rng(1)
    p = random.uniform(0.5, 0.97, (1000, 800))
    seasons = [summarise(tally(row)) for row in np.where(random.random(p.shape) < p, p, 1 - p)]
    covered = [b.low <= b.forecast <= b.high for season in seasons for b in season.bins]
    assert np.mean([season.within_chance for season in seasons]) == pytest.approx(0.9, abs=0.03)
    assert np.mean(covered) == pytest.approx(0.9, abs=0.03)


@given(st.lists(st.floats(0.01, 0.49), min_size=1, max_size=12))
def test_a_few_matches_are_called_unusual_at_most_one_time_in_ten(q):
    scored, counts = assess(q), np.arange(len(q) + 1)
    unusual = counts[abs(counts - scored.expected) > scored.margin]
    assert stats.poisson_binom(q).pmf(unusual).sum() <= 0.1


@given(st.integers(10, 300), st.floats(-3, 3), st.integers(0, 99))
def test_the_correlation_and_its_interval_are_scipys(size, slope, seed):
    x, noise = np.random.default_rng(seed).normal(size=(2, size))
    found, reference = correlate(x, slope * x + noise), stats.pearsonr(x, slope * x + noise)
    assert found.r == pytest.approx(reference.statistic)
    assert (found.low, found.high) == pytest.approx(tuple(reference.confidence_interval(0.9)))


@pytest.mark.parametrize(
    ("slope", "size", "words"),
    [
        (3, 500, "a strong link"),
        (-0.5, 5000, "a moderate inverse link"),
        (0.05, 50_000, "a very weak link"),
        (0.05, 50, "no clear link"),
    ],
)
def test_the_words_follow_the_figure_and_its_interval(slope, size, words):
    x, noise = np.random.default_rng(0).normal(size=(2, size))
    assert correlate(x, slope * x + noise).strength == words


def test_too_few_points_or_no_variation_give_no_figure():
    assert correlate(np.arange(9.0), np.arange(9.0)) is None
    assert correlate(np.arange(20.0), np.ones(20)) is None
    assert correlate(np.arange(20.0), np.arange(20.0)).low == pytest.approx(1)


def test_seasons_pair_only_with_the_same_players_next_long_season():
    random = np.random.default_rng(2)
    rows = [
        (player, season, random.integers(15, 30), *random.normal(size=4))
        for player in range(80)
        for season in range(2018, 2025)
        if random.random() < 0.7
    ]
    random.shuffle(rows)
    extra = {
        (player, season): value for player, season, matches, value, *_ in rows if matches >= 20
    }
    for chosen in (None, 2022):
        pairs = [
            (extra[player, season - 1], value)
            for (player, season), value in extra.items()
            if (player, season - 1) in extra and chosen in (None, season)
        ]
        found = findings(np.array(rows, PLAYER_SEASON), chosen)["next_season"]
        assert sorted(zip(found.x, found.y, strict=True)) == sorted(pairs)

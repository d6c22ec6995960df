"""Upsets against expectation, for many seasons at once.

Arrays of matches have shape (seasons, longest season). Shorter seasons are padded with
q = 0 and y = 0, a match that changes no sum and no distribution.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from predictability.tennis import Reading

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

MIN_MATCHES = 10
TAIL = 0.05
Z_90 = NormalDist().inv_cdf(1 - TAIL)
# A cumulative probability of exactly 5% or 95% must not be lost to rounding.
ROUNDING = 1e-12


def add_match(pmf: Floats, q: Floats) -> None:
    """Extend distributions of upset counts (seasons, counts), in place, by one match each."""
    upset = pmf[:, :-1] * q[:, None]
    pmf *= 1 - q[:, None]
    pmf[:, 1:] += upset


def no_matches(seasons: int, most_upsets: int) -> Floats:
    pmf = np.zeros((seasons, most_upsets + 1))
    pmf[:, 0] = 1
    return pmf


def count_distribution(q: Floats, most_upsets: int) -> Floats:
    """The exact Poisson-binomial probabilities of 0..most_upsets, one row a season."""
    pmf = no_matches(len(q), most_upsets)
    for column in q.T[q.any(axis=0)]:
        add_match(pmf, column)
    return pmf


def band(pmf: Floats) -> Ints:
    """The smallest counts at which the distribution reaches 5% and 95%, shape (seasons, 2)."""
    cdf = pmf.cumsum(axis=1) + ROUNDING
    return np.stack([(cdf < level).sum(axis=1) for level in (TAIL, 1 - TAIL)], axis=1)


def brier_excess(q: Floats, y: Floats) -> Floats:
    """Each match's realised minus expected Brier score."""
    return (y - q) ** 2 - q * (1 - q)


@dataclass(frozen=True)
class SeasonScores:
    """Each array has one entry a season; `band_path` has shape (seasons, matches, 2)."""

    matches: Ints
    upsets: Ints
    expected: Floats
    band_low: Ints
    band_high: Ints
    band_path: Ints
    percentile: Floats
    chance_outside: Floats
    brier_delta: Floats
    brier_margin: Floats

    @property
    def reading(self) -> NDArray[np.str_]:
        """What the count and the Brier delta say together, however few the matches."""
        return np.select(
            [
                (self.upsets > self.band_high) & (self.brier_delta > 0),
                (self.upsets < self.band_low) & (self.brier_delta < 0),
            ],
            [Reading.WILD_CARD.value, Reading.STRAIGHT_SETS.value],
            Reading.ON_SERVE.value,
        )

    @property
    def verdict(self) -> NDArray[np.str_]:
        """The reading, or "" for a season too short to have a verdict."""
        return np.where(self.matches >= MIN_MATCHES, self.reading, "")


def score_seasons(q: Floats, y: Floats) -> SeasonScores:
    """Score upset chances `q` (0 < q < 0.5) against outcomes `y` (1 for an upset).

    The reference for the distribution is `scipy.stats.poisson_binom`.
    """
    seasons, longest = q.shape
    pmf = no_matches(seasons, longest)
    band_path = np.zeros((seasons, longest, 2), dtype=np.int64)
    for index in range(longest):
        reachable = pmf[:, : index + 2]
        add_match(reachable, q[:, index])
        band_path[:, index] = band(reachable)

    matches = (q > 0).sum(axis=1)
    upsets = y.sum(axis=1).astype(np.int64)
    low, high = band(pmf).T
    counts = np.arange(longest + 1)
    weight_below = (counts < upsets[:, None]) + 0.5 * (counts == upsets[:, None])
    outside = (counts < low[:, None]) | (counts > high[:, None])
    variance = (q * (1 - q) * (1 - 2 * q) ** 2).sum(axis=1)
    return SeasonScores(
        matches=matches,
        upsets=upsets,
        expected=q.sum(axis=1),
        band_low=low,
        band_high=high,
        band_path=band_path,
        percentile=(pmf * weight_below).sum(axis=1),
        chance_outside=(pmf * outside).sum(axis=1),
        brier_delta=brier_excess(q, y).sum(axis=1) / matches,
        brier_margin=Z_90 * np.sqrt(variance) / matches,
    )

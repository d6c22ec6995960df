"""The reading of a run of matches when only the number of upsets is known."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from predictability.stats.upsets import count_distribution, score_seasons
from predictability.tennis import Reading

EXAMPLE_FAVOURITES = (90, 85, 80, 75, 70, 65, 60, 55, 55, 52)


@dataclass(frozen=True)
class WhatIf:
    """`chances[k]` is the probability of exactly k upsets.

    The Brier delta depends on which matches were upset, so there can be two `readings`.
    """

    upsets: int
    expected: float
    band_low: int
    band_high: int
    chances: list[float]
    readings: frozenset[Reading]

    @property
    def matches(self) -> int:
        return len(self.chances) - 1

    @property
    def chance_inside(self) -> float:
        return sum(self.chances[self.band_low : self.band_high + 1])

    @property
    def tail(self) -> float:
        """The chance of this many upsets or more; below expectation, of this many or fewer."""
        above = self.upsets >= self.expected
        return sum(self.chances[self.upsets :] if above else self.chances[: self.upsets + 1])


def what_if(favourites: Sequence[float], upsets: int) -> WhatIf:
    """`favourites` are percentages, each above 50 and below 100."""
    q = np.sort(100 - np.array(favourites, dtype=np.float64)) / 100
    longest_shots = (np.arange(len(q)) < upsets).astype(np.float64)
    # The Brier delta is greatest if the longest shots won, and least if the shortest did.
    scores = score_seasons(np.stack([q, q]), np.stack([longest_shots, longest_shots[::-1]]))
    return WhatIf(
        upsets=upsets,
        expected=float(scores.expected[0]),
        band_low=int(scores.band_low[0]),
        band_high=int(scores.band_high[0]),
        chances=count_distribution(q[None], len(q))[0].tolist(),
        readings=frozenset(map(Reading, scores.reading)),
    )

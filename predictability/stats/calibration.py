"""How good a set of forecasts was: its scores, and whether its probabilities came true.

Every function takes `p_winner`, the probability that each match's eventual winner was given.
"""

import math
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from predictability.stats.upsets import Z_90, Floats

# Bins of the favourite's chance, each closed on the left.
EDGES = np.arange(50, 101, 5) / 100
# One row a bin, and a last one for matches with no favourite. The columns are those of `tally`.
TALLY_SHAPE = (len(EDGES), 6)


@dataclass(frozen=True)
class Bin:
    """The matches whose favourite was priced from `start` up to `end`."""

    start: float
    end: float
    matches: int
    favourite_wins: int
    forecast: float
    observed: float
    low: float
    high: float


@dataclass(frozen=True)
class Assessment:
    """`margin` is half the width of the 90% range of `upsets`, were the forecasts exact."""

    matches: int
    log_loss: float
    brier: float
    accuracy: float
    upsets: int
    expected: float
    margin: float
    sums: Floats = field(repr=False, compare=False)

    @property
    def ratio(self) -> float | None:
        return self.upsets / self.expected if self.expected else None

    @property
    def within_chance(self) -> bool:
        return abs(self.upsets - self.expected) <= self.margin

    @property
    def bins(self) -> list[Bin]:
        """Those that hold a match."""
        rows = zip(pairwise(EDGES.tolist()), self.sums[:-1, :3].tolist(), strict=True)
        return [
            Bin(start, end, int(n), int(n - y), 1 - q / n, 1 - y / n, *wilson_interval(n - y, n))
            for (start, end), (n, y, q) in rows
            if n
        ]


def wilson_interval(successes: float, trials: float) -> tuple[float, float]:
    """The 90% interval of a proportion, as in `scipy.stats.binomtest(...).proportion_ci`."""
    z2 = Z_90**2
    centre = (successes + z2 / 2) / (trials + z2)
    half = Z_90 * math.sqrt(successes * (trials - successes) / trials + z2 / 4) / (trials + z2)
    return max(centre - half, 0), min(centre + half, 1)


def tally(p_winner: ArrayLike) -> Floats:
    """Sums of shape TALLY_SHAPE. The tallies of separate groups add up to that of their union."""
    p = np.asarray(p_winner, dtype=np.float64)
    q = np.minimum(p, 1 - p)
    # Rounded, so that 0.55 and 1 - 0.45 share a bin.
    row = np.searchsorted(EDGES[1:-1], (1 - q).round(12), side="right")
    row[p == 0.5] = len(EDGES) - 1
    columns = (np.ones_like(p), p < 0.5, q, q * (1 - q), -np.log(p), (1 - p) ** 2)
    sums = [np.bincount(row, weights=column, minlength=len(EDGES)) for column in columns]
    return np.stack(sums, axis=1, dtype=np.float64)


def summarise(sums: Floats) -> Assessment | None:
    """Read a tally, or None if it is empty.

    A match with no favourite counts in the scores, as half a hit, but in no bin and no upset.
    """
    matches, _, _, _, log_loss, brier = sums.sum(axis=0).tolist()
    if not matches:
        return None
    decided, upsets, expected, variance, _, _ = sums[:-1].sum(axis=0).tolist()
    return Assessment(
        matches=int(matches),
        log_loss=log_loss / matches,
        brier=brier / matches,
        accuracy=(decided - upsets + (matches - decided) / 2) / matches,
        upsets=int(upsets),
        expected=expected,
        # The half allows for whole counts, or one upset in a few matches could look unusual.
        margin=Z_90 * math.sqrt(variance) + 0.5,
        sums=sums,
    )


def assess(p_winner: ArrayLike) -> Assessment | None:
    return summarise(tally(p_winner))

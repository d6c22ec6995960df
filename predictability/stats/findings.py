"""What extra upsets go with: the Brier delta, the next season, and a second model's view."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from predictability.stats.upsets import Z_90, Floats

MIN_MATCHES = 20
MIN_POINTS = 10
PLAYER_SEASON = np.dtype(
    [
        *((name, "<i8") for name in ("player", "season", "matches")),
        *((name, "<f8") for name in ("extra", "brier_delta", "elo_extra", "elo_brier_delta")),
    ]
)
# Each word applies to correlations below its limit.
STRENGTHS = ((0.1, "very weak"), (0.3, "weak"), (0.6, "moderate"), (math.inf, "strong"))


@dataclass(frozen=True, eq=False)
class Correlation:
    """Pearson's r between `x` and `y`, and its 90% interval."""

    x: Floats
    y: Floats
    r: float
    low: float
    high: float

    @property
    def sample(self) -> int:
        return len(self.x)

    @property
    def strength(self) -> str:
        """Words that the figure cannot contradict, such as "a weak link"."""
        if self.low <= 0 <= self.high:
            return "no clear link"
        word = next(word for limit, word in STRENGTHS if abs(self.r) < limit)
        return f"a {word} {'inverse ' if self.r < 0 else ''}link"


def correlate(x: Floats, y: Floats) -> Correlation | None:
    """None with too few points or no variation.

    The interval is Fisher's, as in `scipy.stats.pearsonr`. It takes the points as independent.
    """
    if len(x) < MIN_POINTS or not np.ptp(x) or not np.ptp(y):
        return None
    r = float(np.corrcoef(x, y)[0, 1])
    shift = math.tanh(Z_90 / math.sqrt(len(x) - 3))
    return Correlation(x, y, r, (r - shift) / (1 - r * shift), (r + shift) / (1 + r * shift))


def findings(records: NDArray[np.void], season: int | None = None) -> dict[str, Correlation | None]:
    """The findings among PLAYER_SEASON records of at least MIN_MATCHES matches, in any order.

    Given a season, only its players are taken, and `next_season` pairs it with the one before.
    """
    records = records[records["matches"] >= MIN_MATCHES]
    records = records[np.lexsort((records["season"], records["player"]))]
    chosen = np.full(len(records), True) if season is None else records["season"] == season
    follows = (np.diff(records["player"]) == 0) & (np.diff(records["season"]) == 1) & chosen[1:]
    extra, these = records["extra"], records[chosen]
    return {
        "brier": correlate(these["extra"] / these["matches"], these["brier_delta"]),
        "next_season": correlate(extra[:-1][follows], extra[1:][follows]),
        "second_model": correlate(these["extra"], these["elo_extra"]),
        "second_model_brier": correlate(these["brier_delta"], these["elo_brier_delta"]),
    }

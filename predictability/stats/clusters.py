"""Whether a season's upsets bunched in one month. Arrays are padded as in `upsets`."""

from dataclasses import dataclass

import numpy as np

from predictability.stats.upsets import ROUNDING, Floats, Ints, count_distribution

CLUSTER_LEVEL = 0.10


@dataclass(frozen=True)
class Clusters:
    """Each season's most surprising month, its upsets, and how likely chance makes that."""

    month: Ints
    upsets: Ints
    chance: Floats

    @property
    def found(self) -> np.typing.NDArray[np.bool_]:
        return self.chance <= CLUSTER_LEVEL + ROUNDING


def find_clusters(q: Floats, y: Floats, month: Ints) -> Clusters:
    """`chance` is P(at least the month's upsets | the season's total) × months played."""
    seasons = len(q)
    total = y.sum(axis=1).astype(np.int64)
    played = q > 0
    months = np.unique(month[played])
    tails = np.ones((len(months), seasons))
    observed = np.zeros((len(months), seasons), dtype=np.int64)
    months_played = np.zeros(seasons)
    for index, label in enumerate(months):
        inside = played & (month == label)
        months_played += inside.any(axis=1)
        observed[index] = (y * inside).sum(axis=1)
        rows = observed[index] > 0
        tails[index, rows] = _tail_given_total(
            q[rows], inside[rows], observed[index, rows], total[rows]
        )
    best = tails.argmin(axis=0)
    each = np.arange(seasons)
    return Clusters(months[best], observed[best, each], tails[best, each] * months_played)


def _tail_given_total(
    q: Floats, inside: np.typing.NDArray[np.bool_], observed: Ints, total: Ints
) -> Floats:
    most = int(total.max(initial=0))
    in_month = count_distribution(q * inside, most)
    elsewhere = count_distribution(q * ~inside, most)
    counts = np.arange(most + 1)
    rest = total[:, None] - counts
    joint = in_month * np.take_along_axis(elsewhere, rest.clip(0), axis=1) * (rest >= 0)
    tail: Floats = (joint * (counts >= observed[:, None])).sum(axis=1) / joint.sum(axis=1)
    return tail

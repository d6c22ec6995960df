"""Fitting a vintage: damped Gauss-Newton on the log loss of replayed seasons.

The loss covers the results as they are, and also thinned to what a poorer source would hold, so
that one set of parameters serves with or without lower tiers, rankings and serve counts.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from predictability.forecast import kernels
from predictability.forecast.encode import Circuit, in_order_of_play
from predictability.forecast.layer import lesson_weights
from predictability.forecast.parameters import GUESSES, pack
from predictability.forecast.records import (
    COMPONENTS,
    OPINION,
    RATING,
    Floats,
    Records,
    blank,
)
from predictability.forecast.thinning import THINNINGS
from predictability.forecast.vintages import WARM_UP_SEASONS

POSITIVE = np.array([guess.positive for guess in GUESSES.values()])
SPREAD = np.array([guess.spread for guess in GUESSES.values()])
YEARLY_WEIGHT = 0.9
# The thinning, seasons replayed, how many of the last are scored, and their weight.
TRIALS = (
    ("none", WARM_UP_SEASONS, 8, 1.0),
    ("tour files", WARM_UP_SEASONS, 8, 0.5),
    ("no ITF", 4, 3, 0.3),
    ("plain results", 4, 4, 0.2),
)


@dataclass
class Trial:
    """One version of history, ready to be replayed under any parameters."""

    matches: Records
    players: int
    scored: NDArray[np.intp]
    weights: Floats

    @classmethod
    def of(cls, seasons: Mapping[int, pl.DataFrame], first_scored: int, weight: float) -> "Trial":
        circuit = Circuit()
        parts, weights = [], []
        for season, rows in seasons.items():
            matches = circuit.survey(in_order_of_play(rows), season)
            recency = YEARLY_WEIGHT ** (max(seasons) - season) * (season >= first_scored)
            weights.append(weight * recency * lesson_weights(matches))
            parts.append(matches)
        every = np.concatenate(weights)
        joined = blank(parts[0].dtype, len(every))
        np.concatenate(parts, out=joined)
        return cls(joined, len(circuit.careers), np.flatnonzero(every), every[every > 0])

    def logits(self, parameters: Records, opinions: Records) -> Floats:
        loads, gain = np.empty((2, COMPONENTS))
        kernels.replay(parameters, self.matches, blank(RATING, self.players), opinions, loads, gain)
        return np.asarray(opinions["logit"][self.scored])


def trials(seasons: Mapping[int, pl.DataFrame], through: int) -> list[Trial]:
    return [
        Trial.of(window, through - scored + 1, weight)
        for name, replayed, scored, weight in TRIALS
        if (
            window := {
                season: THINNINGS[name](seasons[season])
                for season in range(through - replayed + 1, through + 1)
                if season in seasons
            }
        )
    ]


def to_point(values: Mapping[str, float]) -> Floats:
    """Parameters on a scale where every guess has a spread of one."""
    point = np.array([values[name] for name in GUESSES], dtype=float)
    point[POSITIVE] = np.log(point[POSITIVE])
    return point / SPREAD


def to_values(point: Floats) -> dict[str, float]:
    values = point * SPREAD
    values[POSITIVE] = np.exp(values[POSITIVE])
    return dict(zip(GUESSES, values.tolist(), strict=True))


def improve(
    history: list[Trial], start: Mapping[str, float]
) -> Iterator[tuple[dict[str, float], float]]:
    """Yield ever better parameters, each with its mean log loss. `start` is also the prior."""
    weights = np.concatenate([trial.weights for trial in history])
    opinions = blank(OPINION, max(len(trial.matches) for trial in history))
    prior = point = to_point(start)

    def logits_at(point: Floats) -> Floats:
        parameters = pack(to_values(point))
        return np.concatenate([trial.logits(parameters, opinions) for trial in history])

    def loss(point: Floats, logits: Floats) -> float:
        # Spreads are halved: the trials repeat the same matches, which overstates the evidence.
        return float(weights @ np.logaddexp(0, -logits) + 2 * np.sum((point - prior) ** 2))

    identity = np.eye(len(point))
    logits = logits_at(point)
    while True:
        slopes = np.array([(logits_at(point + 1e-4 * axis) - logits) / 1e-4 for axis in identity])
        surprise = 1 / (1 + np.exp(logits))
        gradient = slopes @ (weights * surprise) - 4 * (point - prior)
        curvature = (slopes * (weights * surprise * (1 - surprise))) @ slopes.T + 4 * identity
        candidates = [(point, logits)]
        for damping in (0, 10, 100, 1000, 10000):
            step = point + np.linalg.solve(curvature + damping * identity, gradient)
            candidates.append((step, logits_at(step)))
        point, logits = min(candidates, key=lambda candidate: loss(*candidate))
        rounded = {name: float(f"{value:.4g}") for name, value in to_values(point).items()}
        yield rounded, float(np.average(np.logaddexp(0, -logits), weights=weights))

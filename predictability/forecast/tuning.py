"""Fitting a vintage: damped Gauss-Newton on the log loss of replayed seasons.

The loss covers the results as they are, and also thinned to what a poorer source would hold, so
that one set of parameters serves with or without lower tiers, rankings and serve counts.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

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

POSITIVE = np.array([guess.positive for guess in GUESSES.values()])
SPREAD = np.array([guess.spread for guess in GUESSES.values()])
YEARLY_WEIGHT = 0.95
DAMPINGS = (0, 3, 10, 30, 100, 1000, 10000)


class Plan(NamedTuple):
    thinning: str
    whole: int  # seasons replayed as they are, before the thinning starts
    thinned: int
    scored: int  # of the last seasons
    weight: float


PLANS = (
    Plan("none", whole=0, thinned=16, scored=12, weight=1.0),
    Plan("tour-files", whole=3, thinned=10, scored=10, weight=0.7),
    Plan("no-itf", whole=0, thinned=5, scored=3, weight=0.2),
    Plan("tour-files", whole=0, thinned=3, scored=3, weight=0.2),
    Plan("plain-results", whole=0, thinned=5, scored=5, weight=0.2),
)
SEASONS_READ = max(plan.whole + plan.thinned for plan in PLANS)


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
    """A trial for each plan, from seasons no later than `through`."""
    found = []
    for plan in PLANS:
        window = {
            year: THINNINGS[plan.thinning](rows) if year > through - plan.thinned else rows
            for year, rows in sorted(seasons.items())
            if through - plan.thinned - plan.whole < year <= through
        }
        if window:
            found.append(Trial.of(window, through - plan.scored + 1, plan.weight))
    return found


def to_point(values: Mapping[str, float]) -> Floats:
    """Parameters on a scale where every guess has a spread of one."""
    point = np.array([values[name] for name in GUESSES], dtype=float)
    point[POSITIVE] = np.log(point[POSITIVE])
    return np.asarray(point / SPREAD)


def to_values(point: Floats) -> dict[str, float]:
    values = point * SPREAD
    values[POSITIVE] = np.exp(values[POSITIVE])
    return dict(zip(GUESSES, values.tolist(), strict=True))


def improve(
    history: list[Trial], start: Mapping[str, float], *, near: bool = False
) -> Iterator[tuple[dict[str, float], float]]:
    """Yield ever better parameters, each with its mean log loss. `start` is also the prior.

    Measuring slopes takes a replay for each parameter. From a start that is `near` the answer they
    hardly change, so they are measured once.
    """
    weights = np.concatenate([trial.weights for trial in history])
    opinions = blank(OPINION, max(len(trial.matches) for trial in history))
    prior = point = to_point(start)

    def logits_at(point: Floats) -> Floats:
        parameters = pack(to_values(point))
        return np.concatenate([trial.logits(parameters, opinions) for trial in history])

    def loss(point: Floats, logits: Floats) -> float:
        total = weights @ np.logaddexp(0, -logits) + np.sum((point - prior) ** 2) / 2
        return float(np.nan_to_num(total, nan=np.inf))

    identity = np.eye(len(point))
    logits = logits_at(point)
    slopes = None
    while True:
        if slopes is None or not near:
            slopes = np.array(
                [(logits_at(point + 1e-4 * axis) - logits) / 1e-4 for axis in identity]
            )
        surprise = 1 / (1 + np.exp(logits))
        gradient = slopes @ (weights * surprise) - (point - prior)
        curvature = (slopes * (weights * surprise * (1 - surprise))) @ slopes.T + identity
        candidates = [(point, logits)]
        for damping in DAMPINGS:
            step = point + np.linalg.solve(curvature + damping * identity, gradient)
            candidates.append((step, logits_at(step)))
        point, logits = min(candidates, key=lambda candidate: loss(*candidate))
        rounded = {name: float(f"{value:.4g}") for name, value in to_values(point).items()}
        yield rounded, float(np.average(np.logaddexp(0, -logits), weights=weights))

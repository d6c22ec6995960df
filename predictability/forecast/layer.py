"""A ridge logistic regression that corrects a logit, refitted as the seasons go by.

Past matches are kept only as a quadratic summary of their log likelihood, so a layer stays the
same size however much it has seen. It has no intercept: inputs that change sign with the order of
the players give a logit that does too.
"""

from dataclasses import dataclass

import numpy as np

from predictability.forecast.records import CHALLENGER, COMPLETED, QUALIFYING, Floats, Records

DECIMALS = 9
SUREST = 0.999
LOWER_TIER_WEIGHT = 0.5


def lesson_weights(matches: Records) -> Floats:
    """How much each match counts in a fit. The aim is counted matches; their neighbours help."""
    lower = np.isin(matches["tier"], (QUALIFYING, CHALLENGER)) & (matches["outcome"] == COMPLETED)
    return np.where(matches["counted"], 1.0, LOWER_TIER_WEIGHT * lower)


@dataclass
class Layer:
    curvature: Floats  # (inputs, inputs)
    moment: Floats  # (inputs,): the curvature times the best fit, plus the slope there

    @classmethod
    def untrained(cls, inputs: int) -> "Layer":
        return cls(np.zeros((inputs, inputs)), np.zeros(inputs))

    def coefficients(self, spreads: Floats) -> Floats:
        """The fit under independent normal priors of mean zero."""
        return np.linalg.solve(self.curvature + np.diag(spreads**-2.0), self.moment).astype(float)

    def taught(self, offset: Floats, inputs: Floats, weights: Floats, spreads: Floats) -> "Layer":
        """This layer after more matches, winner first. `inputs` is (inputs, matches)."""
        correction = self.coefficients(spreads) @ inputs
        surprise = 0.5 - np.tanh((offset + correction) / 2) / 2
        bend = weights * surprise * (1 - surprise)
        return Layer(
            self.curvature + (inputs * bend) @ inputs.T,
            self.moment + inputs @ (bend * correction + weights * surprise),
        )

    def loosened(self, index: int, variance: float) -> "Layer":
        """This layer after one coefficient has taken a random step of that variance."""
        column = self.curvature[index]
        share = column / (1 / variance + column[index])
        return Layer(
            self.curvature - np.outer(share, column), self.moment - share * self.moment[index]
        )

    def faded(self, keep: float) -> "Layer":
        return Layer(self.curvature * keep, self.moment * keep)


def probability(offset: Floats, inputs: Floats, coefficients: Floats) -> Floats:
    """P(A wins), such that the two orders of a pair sum to exactly 1.

    `coefficients` is (inputs,) or (inputs, matches).
    """
    logit = offset
    # Not a matrix product, whose rounding depends on where in the array a match stands.
    for row, coefficient in zip(inputs, coefficients, strict=True):
        logit = logit + row * coefficient
    favourite = np.minimum(1 / (1 + np.exp(-np.abs(logit))), SUREST).round(DECIMALS)
    return np.asarray(np.where(logit >= 0, favourite, 1 - favourite))

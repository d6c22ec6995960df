"""Surface Elo, the second model. It sees tour matches and their winners, and nothing else.

As FiveThirtyEight's: a step that shrinks with experience, and an even blend of an overall rating
with one for the surface. Ratings are in logits.
"""

from math import exp, log

from predictability.forecast.records import COMPLETED, TIE, TOUR, UNSCORED, Record

FIRST_STEP = 250 * log(10) / 400


def predict(match: Record, a: Record, b: Record, opinion: Record) -> None:
    """Note the logit, and how far a win for A would move each rating."""
    for side, player in ((match.a, a), (match.b, b)):
        if side.fresh:
            for index in range(5):
                player.rating[index] = player.played[index] = 0.0
    opinion.logit = 0.0
    for kind in range(2):
        index = kind * match.surface
        lead = a.rating[index] - b.rating[index]
        opinion.logit += lead / 2
        step = FIRST_STEP / (1 + exp(lead))
        opinion.change[kind, 0] = step / (a.played[index] + 5) ** 0.4
        opinion.change[kind, 1] = step / (b.played[index] + 5) ** 0.4


def learn(match: Record, a: Record, b: Record, opinion: Record) -> None:
    if match.tier in (TOUR, TIE) and match.outcome in (COMPLETED, UNSCORED):
        for kind in range(2 if match.surface else 1):
            index = kind * match.surface
            a.rating[index] += opinion.change[kind, 0]
            b.rating[index] -= opinion.change[kind, 1]
            a.played[index] += 1
            b.played[index] += 1

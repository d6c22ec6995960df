"""The inputs of the filter's layer. Each changes sign when the players change places.

The same code reads arrays of records in the backtest, and one match's structures for a fixture.
"""

from typing import Any

import numpy as np

from predictability.forecast import tallies
from predictability.forecast.records import (
    CLAY,
    GRASS,
    LUCKY_LOSER,
    MATCH,
    OPINION,
    PROTECTED,
    QUALIFIER,
    TOUR,
    WILD_CARD,
    Floats,
    Records,
    blank,
)

# An input's values, and the size of coefficient that is plausible before seeing any match.
Inputs = dict[str, tuple[Any, float]]


def of_player(match: Records, side: Records, belief: Records) -> Inputs:
    arrival = side.arrival
    aged = side.age > 0
    opener = side.played == 0
    seen = 1 - arrival.hidden
    away = np.log1p(np.maximum(arrival.tour_days - 14, 0) / 14)
    on_tour = match.tier == TOUR
    pace = 1.0 * (match.surface == GRASS) - (match.surface == CLAY)
    return {
        "form": (belief.form, 0.1),
        "surface": (belief.surface, 0.1),
        "below peak": (belief.below_peak, 0.1),
        "doubt": (np.sqrt(belief.variance), 0.2),
        "wild card": (side.entry == WILD_CARD, 0.1),
        "qualifier": (side.entry == QUALIFIER, 0.1),
        "lucky loser": (side.entry == LUCKY_LOSER, 0.1),
        "protected": (side.entry == PROTECTED, 0.1),
        "home": (side.home, 0.05),
        "rank": (side.log_rank, 0.03),
        "rank, blind": (side.log_rank * match.blind, 0.03),
        "best rank": (side.best_log_rank, 0.03),
        "best rank, on stage": (side.best_log_rank * match.stage, 0.03),
        "hidden": (arrival.hidden, 0.05),
        "youth": (np.minimum(np.maximum(23 - side.age, 0), 7) * aged, 0.01),
        "years past 29": (np.minimum(np.maximum(side.age - 29, 0), 10), 0.01),
        "age, by surface": ((side.age - 26) * aged * pace, 0.01),
        "away": (away * seen, 0.05),
        "away, hidden": (away * (1 - seen), 0.05),
        "opener": (opener, 0.05),
        "busy last week": (arrival.last_played * (arrival.days <= 8) * opener, 0.02),
        "games at the event": (side.event_games - 23 * side.played, 0.003),
        "recent matches": (side.recent * seen, 0.05),
        "career matches": (side.career, 0.03),
        "tour matches": (side.on_tour * on_tour, 0.03),
        "surface matches": (side.on_surface, 0.03),
        "grass matches": (side.on_surface * (match.surface == GRASS), 0.03),
        "clutch": (side.clutch, 1),
        "serve": (side.serve, 1),
        "return": (side.returns, 1),
        "server on a fast court": ((side.serve - side.returns) * match.speed, 0.5),
    }


def of_match(match: Records, opinion: Records) -> Inputs:
    """What makes the filter's favourite more or less safe."""
    a, b = match.a, match.b
    serving = (a.serve - a.returns) + (b.serve - b.returns)
    return {
        "scale": (1, 0.15),
        "lopsided": (np.minimum(np.abs(opinion.logit), 3) - 1.2, 0.03),
        "off the tour": (match.tier != TOUR, 0.1),
        "big stage": (np.maximum(match.stage, 0), 0.05),
        "late round": ((a.played > 0) & (b.played > 0), 0.03),
        "servers": (serving, 0.5),
        "doubts": (np.minimum(opinion.a.variance + opinion.b.variance, 2) - 0.4, 0.1),
        "blind": (match.blind, 0.05),
    }


def named(matches: Records, opinions: Records) -> Inputs:
    first = of_player(matches, matches.a, opinions.a)
    second = of_player(matches, matches.b, opinions.b)
    return {
        name: (1.0 * values - second[name][0], spread) for name, (values, spread) in first.items()
    } | {
        name: (opinions.logit * values, spread)
        for name, (values, spread) in of_match(matches, opinions).items()
    }


def inputs(matches: Records, opinions: Records, leanings: Floats) -> Floats:
    """Shape (inputs, matches)."""
    return np.array([*(values for values, _ in named(matches, opinions).values()), *leanings])


_own = {name: spread for name, (_, spread) in named(blank(MATCH, 0), blank(OPINION, 0)).items()}
NAMES = (*_own, *tallies.SPREADS)
SPREADS = np.array([*_own.values(), *tallies.SPREADS.values()])

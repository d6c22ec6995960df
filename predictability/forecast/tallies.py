"""What the filter keeps missing: its errors, summed by player and occasion, for the layer to weigh.

There are too many opponents and venues to be components of a rating. Each pairing that has occurred
gets a tally instead. Arrays here have the shape (side, kind, match), less the last for a fixture.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from predictability.forecast.context import DAYS_A_YEAR
from predictability.forecast.records import COMPLETED, TALLY, Floats, Records, blank

# Each kind of tally, and how many matches make it half believed.
PRIOR_MATCHES = {
    "head to head": 100,
    "at the venue": 100,
    "in the month": 140,
    "against servers": 400,
    "compatriots at the venue": 500,
    "overall": 240,
    "results alone": 240,
}
KINDS = list(PRIOR_MATCHES)
PRIORS = np.array([list(PRIOR_MATCHES.values())], float).T
SPREADS = dict.fromkeys(KINDS, 3.0) | {"matches at the venue": 0.03}
KEEP_EACH_SEASON = 0.88
FORGET_AFTER_SEASONS = 6
SCATTER = 0x61C8864680B583EB  # Multiplying by it spreads small numbers over all 64 bits.


def subjects(match: Records, side: Records, other: Records) -> list[tuple[Any, Any, Any]]:
    """For each of the `KINDS`: whose tally it is, for what occasion, and how far it applies."""
    player, opponent = side.player, other.player
    # A season's first events start in the last days of December.
    month = np.int64((match.start + 4) % DAYS_A_YEAR * 12 / DAYS_A_YEAR)
    fully, always = 0 * player + 1, 0 * player
    return [
        (np.minimum(player, opponent), np.maximum(player, opponent), np.sign(player - opponent)),
        (player, match.place, fully),
        (player, month, fully),
        (player, always, 15 * (other.serve - other.returns)),
        (side.country, match.place, fully),
        (player, always, fully),
        (player, always, fully),
    ]


def keys_and_loads(match: Records) -> tuple[NDArray[np.int64], Floats]:
    sides = subjects(match, match.a, match.b), subjects(match, match.b, match.a)
    owners = np.array([[owner for owner, _, _ in side] for side in sides])
    occasions = [[each[1] * 16 + kind for kind, each in enumerate(side, 1)] for side in sides]
    loads = np.array([[load for _, _, load in side] for side in sides], float)
    return owners * SCATTER + np.array(occasions), loads


def errors(matches: Records, opinions: Records, loads: Floats) -> Floats:
    """What each match adds to its tallies."""
    surprise = (matches.outcome == COMPLETED) * (0.5 - np.tanh(opinions.logit / 2) / 2)
    winners = np.array([surprise if kind == "results alone" else opinions.pull for kind in KINDS])
    return np.asarray(loads * [winners, -winners])


def leanings(before: Records, loads: Floats) -> Floats:
    """The inputs named in `SPREADS`, as A's less B's, from the tallies as they stood."""
    counts = before["matches"]
    a, b = loads * before["total"] / (counts.T + PRIORS).T
    visits = np.log1p(counts[:, KINDS.index("at the venue")], dtype=float)
    return np.concatenate([a - b, visits[:1] - visits[1:]])


def fade(tallies: Records, season: int) -> None:
    """Start a season."""
    tallies[tallies["season"] < season - FORGET_AFTER_SEASONS] = blank(TALLY, 1)
    for field in ("total", "matches"):
        tallies[field] *= KEEP_EACH_SEASON

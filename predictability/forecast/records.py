"""The NumPy records that the model reads and writes, and the codes inside them.

Zero always means unknown or nothing yet, so a zeroed record is a valid newcomer.
"""

import re
from ctypes import Structure
from functools import cache, lru_cache
from hashlib import blake2b
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from predictability.tennis import Level, Outcome, Surface

# An `np.recarray`, and one of its elements or a `structure`.
# NumPy's stubs cannot follow their fields.
Records: TypeAlias = Any
Record: TypeAlias = Any
Floats: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]

# A tier is how far down the game a match was played.
TOUR, QUALIFYING, CHALLENGER, ITF, TIE = range(5)
STANDING = {  # the main draw's tier, and how big a stage it is
    Level.SLAM: (TOUR, 1.0),
    Level.FINALS: (TOUR, 0.5),
    Level.MASTERS: (TOUR, 0.5),
    Level.OLYMPICS: (TOUR, 0.5),
    Level.TEAM_CUP: (TOUR, 0.5),
    Level.TOUR: (TOUR, 0.0),
    Level.TEAM_TIE: (TIE, 0.0),
    Level.EXHIBITION: (TIE, 0.0),
    Level.CHALLENGER: (CHALLENGER, -1.0),
    Level.ITF: (ITF, -1.0),
    Level.JUNIOR: (ITF, -1.0),
}
LEVELS: dict[str, int] = {level: code for code, level in enumerate(STANDING)}
TIERS, STAGES = zip(*STANDING.values(), strict=True)

HARD, CLAY, GRASS, CARPET = range(1, 5)
SURFACES: dict[str, int] = {
    Surface.HARD: HARD,
    Surface.CLAY: CLAY,
    Surface.GRASS: GRASS,
    Surface.CARPET: CARPET,
}

NO_RESULT, COMPLETED, RETIRED, WALKOVER, UNSCORED = range(5)
OUTCOMES = {
    Outcome.COMPLETED: COMPLETED,
    Outcome.RETIRED: RETIRED,
    Outcome.WALKOVER: WALKOVER,
    Outcome.UNKNOWN: UNSCORED,
}

WILD_CARD, QUALIFIER, LUCKY_LOSER, PROTECTED = range(1, 5)
ENTRIES = {"WC": WILD_CARD, "Q": QUALIFIER, "LL": LUCKY_LOSER, "PR": PROTECTED, "SR": PROTECTED}

# The components of a rating.
SKILL, FORM, ON_CLAY, ON_GRASS, INDOORS, ON_FAST, ON_STAGE, THIS_EVENT = range(8)
COMPONENTS = 8

OPPONENTS = 12  # how many hear of a player's results
ROUNDS_A_DAY = 32  # A batch's number is its day times this, plus its round.


def layout(**fields: Any) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


def blank(kind: np.dtype[Any], count: int) -> Records:
    return np.zeros(count, kind).view(np.recarray)


@cache
def structure(kind: np.dtype[Any]) -> Any:
    """A ctypes class laid out as these records. Python reads its fields far faster than NumPy's."""
    if kind.names is None:
        return np.ctypeslib.as_ctypes_type(kind)
    fields = [(name, structure(kind[name])) for name in kind.names]
    return type("Record", (Structure,), {"_fields_": fields})


def structures(records: Records) -> Any:
    """A view of an array of records."""
    return (structure(records.dtype) * len(records)).from_buffer(records)


# fmt: off

# How a player came to an event. It is the same in each of their matches there.
ARRIVAL = layout(
    days="f4", tour_days="f4",  # since their last event began: all, and those with tour matches
    last_played="f4", hurt="?", new_surface="?", from_region="i1",  # about that event
    old_log_rank="f4", points_change="f4",
    hidden="f4",  # 0 to 1: how much of their tennis is in tiers that the data lacks
    qualified="?",
)

# One player's part in a match.
SIDE = layout(
    # From the row, and known before play.
    player="i8", slot="i4", ballot="i4", country="i4", entry="i2",
    row_rank="f4", row_points="f4", row_age="f4",
    # From the row, and known only afterwards.
    games="f4", first_set="f4", serve_points="f4", serve_won="f4",
    # From `context.describe_side`.
    fresh="?", entering="?", arrival=ARRIVAL, home="f4", travelled="?",
    rank="f4", log_rank="f4", best_log_rank="f4", age="f4",
    serve="f4", returns="f4",  # share of points won above the norm
    clutch="f4",  # share of matches won above what the games suggest
    streak="f4", record="f4",  # wins less losses, of late and over a year or so
    played="f4", last_games="f4", event_games="f4",  # at this event
    recent="f4", career="f4", on_tour="f4", on_surface="f4",  # log(1 + matches)
)

# In history `a` is the winner. Nothing that prices a match may depend on that.
MATCH = layout(
    event="i8", place="i8", start="i4", day="i4", batch="i4", venue="i4",
    round_order="i1", level="i1", surface="i1", five_sets="?", outcome="i1", counted="?",
    # From `context.describe`.
    tier="i1", region="i1", indoors="?", stage="f4", speed="f4", serve_norm="f4",
    blind="f4", rankless="f4",  # 0 to 1: the data lacks Challengers, and rankings
    a=SIDE, b=SIDE,
)

# What is known of a player without any tuned parameter.
CAREER = layout(
    key="i8", season="i4", country="i4", born="f8",
    rank="f4", rank_day="i4", best_rank="f4", points="f4",
    # Their latest event.
    event="i8", place="i8", level="i2", region="i2", surface="i2", start="i4", clock="i4",
    arrival=ARRIVAL, entry="i2", batch="i4", round_order="i2", hurt="?", beaten="?",
    played="f4", last_games="f4", event_games="f4",
    # Fading tallies.
    streak="f8", record="f8", recent="f4", career="f4", on_tour="f4", on_surface=("f4", 5),
    serve="f8", serve_weight="f8", returns="f8", return_weight="f8",
    clutch="f8", clutch_weight="f8",
)

# Votes are wild cards, which mostly go to the host country. Speeds are by surface.
VENUE = layout(
    key="i8", season="i8", host="i8", host_votes="f8", votes="f8",
    speed=("f8", 5), speed_weight=("f8", 5),
)

# The wild cards that one venue gave to one country.
BALLOT = layout(key="i8", season="i8", votes="f8")

# The filter's errors for one player on one kind of occasion.
TALLY = layout(key="i8", total="f8", matches="f4", season="i4")

# The tour as a whole. The `new_` tallies are today's, and count from tomorrow.
WORLD = layout(
    day="i4", tour_day="i4", clock="i4",
    seen=("f8", 5), new_seen=("f8", 5), ranked="f8", new_ranked="f8",  # matches, by tier
    won=("f8", 5), served=("f8", 5), new_won=("f8", 5), new_served=("f8", 5),  # by surface
)

# A player's latest opponents, and the news that has come of them.
RIVALS = layout(oldest="i4", dropped="i4", slots=("i4", OPPONENTS), batches=("i4", OPPONENTS))
INBOX = layout(ready="f8", held="f8", held_until="i4")

RATING = layout(
    known="?", peak="f8", inbox=INBOX, rivals=RIVALS,
    means=("f8", COMPONENTS), cov=("f8", (COMPONENTS,) * 2),
)

# What the filter believed of one player, and of the match, before play.
BELIEF = layout(
    strength="f8", boost="f8", variance="f8",
    form="f4", surface="f4", below_peak="f4",
)
# `pull` is known only afterwards: how much better A played than the filter expected.
OPINION = layout(logit="f8", pull="f8", a=BELIEF, b=BELIEF)

# fmt: on

# Index 0 is the overall rating, which also stands in for an unknown surface.
ELO = layout(rating=("f8", 5), played=("f8", 5))
ELO_OPINION = layout(logit="f8", change=("f8", (2, 2)))

# The layouts that get stored.
LAYOUTS = {
    "career": CAREER,
    "venue": VENUE,
    "ballot": BALLOT,
    "tally": TALLY,
    "world": WORLD,
    "rating": RATING,
    "elo": ELO,
}


@lru_cache(maxsize=20_000)
def venue_key(event_name: str) -> int:
    """One number for a place, whatever prize money or tier its events' names carry."""
    words = re.findall(r"\w+", event_name.casefold())
    place = [word for word in words if word.isalpha() and word not in ("ch", "masters")]
    return int.from_bytes(blake2b(" ".join(place or words).encode(), digest_size=5).digest()) + 1

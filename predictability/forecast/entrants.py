"""What a place in a tour draw says about a player, for fixtures that give no rank or entry.

Without this, someone last seen far down the rankings would be priced as if they were still there,
and forecasts would be too sure. The numbers bring such fixtures closest to the backtest's prices.
"""

from math import exp

from predictability.forecast.records import LEVELS, LUCKY_LOSER, QUALIFIER, Record
from predictability.tennis import MAIN_DRAW, Level

WITH_QUALIFYING = frozenset(LEVELS[level] for level in (Level.SLAM, Level.MASTERS, Level.TOUR))
DIRECT_ENTRY_RANK = 120
QUALIFIER_RANK = 150
NEWCOMER_RANK = 300
RANK_FADES_DAYS = 200


def presume(match: Record, side: Record, career: Record, *, ranks_given: bool) -> None:
    """Fill in a side's rank and entry, where its fixture left them out."""
    if match.round_order < MAIN_DRAW or match.level not in WITH_QUALIFYING:
        return
    if career.event == match.event:
        if career.round_order < MAIN_DRAW and not side.entry:
            side.entry = LUCKY_LOSER if career.beaten else QUALIFIER
    elif not ranks_given and match.rankless < 0.5:
        side.row_rank, side.row_points = likely_rank(career, match.start), career.points
        if side.row_rank > DIRECT_ENTRY_RANK and not side.entry:
            side.entry = QUALIFIER


def likely_rank(career: Record, day: int) -> float:
    """The last known rank. A low one is drawn towards a qualifier's, the older it is."""
    rank = float(career.rank)
    if rank <= QUALIFIER_RANK:
        return rank or NEWCOMER_RANK
    keep = exp(-max(0, day - career.rank_day) / RANK_FADES_DAYS)
    return float(QUALIFIER_RANK * (rank / QUALIFIER_RANK) ** keep)

"""Passing a player's results back to their recent opponents.

Ratings are kept apart, so the filter alone would never learn that a loss was to someone who has
since turned out better than it thought. News stands in for that covariance between players.
"""

from predictability.forecast.records import OPPONENTS, ROUNDS_A_DAY, Record, Records

# Results are dated at their event's start. They are held back until it must have ended.
EVENT_DAYS, BIG_EVENT_DAYS = 6, 12
WRONG_DATE_DAYS = 30


def release(match: Record, inbox: Record) -> None:
    if not 0 < inbox.held_until - match.start < WRONG_DATE_DAYS:
        inbox.ready += inbox.held
        inbox.held, inbox.held_until = 0.0, 0


def collect(match: Record, inbox: Record) -> float:
    """Empty the inbox of what was known when the match's event began."""
    release(match, inbox)
    total: float = inbox.ready
    inbox.ready = 0.0
    return total


def send(p: Record, match: Record, rivals: Record, pull: float, ratings: Records) -> None:
    """Share a result's pull with each rival, the more the later they met."""
    ends = match.start + (BIG_EVENT_DAYS if match.stage > 0 else EVENT_DAYS)
    fading = 1 / (ROUNDS_A_DAY * p.news_days)
    for index in range(OPPONENTS):
        batch = rivals.batches[index]
        share = 1 - abs(match.batch - batch) * fading
        if share > 0 and batch > rivals.dropped:
            inbox = ratings[rivals.slots[index]].inbox
            release(match, inbox)
            inbox.held += share * pull
            inbox.held_until = max(inbox.held_until, ends)


def meet(match: Record, rivals: Record, slot: int) -> None:
    """Add a rival in place of the oldest, whose whole batch goes with it, being in no order."""
    index = rivals.oldest
    rivals.dropped = rivals.batches[index]
    rivals.slots[index], rivals.batches[index] = slot, match.batch
    rivals.oldest = (index + 1) % OPPONENTS

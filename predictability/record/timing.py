"""Which of a match's entries counts. In any doubt, the earlier start is taken for the true one."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

# Play on a date runs from 07:00 in Auckland to midnight in California.
BEFORE_UTC_DAY, AFTER_UTC_DAY = timedelta(hours=6), timedelta(hours=32)
NEVER = datetime.max.replace(tzinfo=UTC)


def first_play(day: date) -> datetime:
    return datetime.combine(day, time.min, UTC) - BEFORE_UTC_DAY


def last_play(day: date) -> datetime:
    return datetime.combine(day, time.min, UTC) + AFTER_UTC_DAY


class Start(NamedTuple):
    """When a match is said to start: a time, or only a date."""

    on: date
    at: datetime | None = None

    @classmethod
    def of(cls, moment: date | datetime) -> "Start":
        if not isinstance(moment, datetime):
            return cls(moment)
        at = in_utc(moment)
        return cls(at.date(), at)

    @classmethod
    def from_iso(cls, text: str) -> "Start":
        """Raises ValueError for anything but an ISO 8601 date or time."""
        try:
            moment = date.fromisoformat(text)
        except ValueError:
            moment = datetime.fromisoformat(text)
        if not date.min.year < moment.year < date.max.year:
            raise ValueError("At the calendar's edge, a start may not exist in UTC")
        return cls.of(moment)

    @property
    def earliest(self) -> datetime:
        return self.at or first_play(self.on)

    @property
    def latest(self) -> datetime:
        return self.at or last_play(self.on)

    def narrows(self, other: "Start") -> bool:
        """Whether this only gives the time of day that the other left open."""
        return bool(self.at and not other.at and other.earliest <= self.at <= other.latest)

    def __str__(self) -> str:
        return (self.at or self.on).isoformat()


def in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


class Claim(NamedTuple):
    """What an entry says about its own timing. Claims sort in order of publication."""

    published_at: datetime
    entry: int
    start: Start


def on_time(
    claims: Iterable[Claim], played_on: date | None = None, known_by: datetime = NEVER
) -> list[Claim]:
    """The claims on one match that came before its start, in order. The last one counts.

    `played_on` is the match's day by the results, and `known_by` a moment by which it had begun.
    """
    ordered = sorted(claims)
    start = ordered[0].start
    for claim in ordered[1:]:
        # A start can be put back only before it passes: after that, play may have begun.
        in_time = claim.published_at < start.earliest
        sooner = claim.start.earliest < start.earliest
        if claim.start.narrows(start) or ((in_time or sooner) and not start.narrows(claim.start)):
            start = claim.start
    cutoff = min(start.earliest, known_by)
    if played_on and start.latest > last_play(played_on):
        cutoff = min(cutoff, first_play(played_on))
    return [c for c in ordered if c.published_at < min(cutoff, c.start.earliest)]

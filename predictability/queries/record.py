"""Reading the published record, for pages, downloads and the API."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time
from typing import Any, NamedTuple

from django.db.models import Count, Max, QuerySet

from predictability.caching import per_version
from predictability.db.columns import Columns
from predictability.db.prepared import prepared
from predictability.models.record import Entry, Grade, Seal
from predictability.record.entries import HEADER, Kind, Line, encoded


class Listing(NamedTuple):
    """An entry as it is shown and downloaded, with how it fared."""

    entry: int
    kind: str
    tour: str
    event: str
    round: str
    day: date
    starts_at: datetime | None
    player1: str
    player2: str
    p_player1: float
    published_at: datetime
    model_version: str
    status: str
    reason: str
    season: int | None
    level: str
    surface: str
    counted: bool
    player1_won: bool | None
    score: str
    p_winner: float | None
    player1_slug: str | None
    player2_slug: str | None


_ENTRY_FIELDS = {*Line._fields} - {"tour", "surface"}
LISTING_COLUMNS = {
    name: f"entry__{name}" if name in _ENTRY_FIELDS else name.replace("_slug", "__slug")
    for name in Listing._fields
}
_LISTINGS = Columns(Grade, LISTING_COLUMNS)
FIRST_ROW = slice(0, 1)


@prepared
def grades_where(
    columns: tuple[str, ...], order: tuple[str, ...], **conditions: Any
) -> QuerySet[Grade, Any]:
    return Grade.objects.filter(**conditions).order_by(*order).values_list(*columns)


def entries_where(order: tuple[str, ...], part: slice, **conditions: Any) -> list[int]:
    return [entry for (entry,) in grades_where.sliced(part, ("pk",), order, **conditions)]


def listings(order: tuple[str, ...], part: slice | None = None, **conditions: Any) -> list[Listing]:
    """A part is chosen within an index, and only then joined to its entries and players."""
    if part:
        rows = _LISTINGS.rows(entries_where(order, part, **conditions))
    else:
        rows = grades_where(tuple(LISTING_COLUMNS.values()), order, **conditions)
    return list(map(Listing._make, rows))


def between(first: date, last: date) -> list[Listing]:
    """Every entry for matches on these days, whatever became of it."""
    return listings(("entry",), day__gte=first, day__lte=last)


def day_before(day: date) -> date | None:
    """The nearest that has entries."""
    return _nearest("-day", day__lt=day)


def day_after(day: date) -> date | None:
    return _nearest("day", day__gt=day)


def _nearest(order: str, **beyond: date) -> date | None:
    rows = grades_where.sliced(FIRST_ROW, ("day",), (order,), **beyond)
    return next((day for (day,) in rows), None)


def retracted_imports() -> QuerySet[Entry, Any]:
    return Entry.objects.filter(kind=Kind.RETRACTION.value).values_list("batch", flat=True)


def imports() -> list[dict[str, Any]]:
    """Each import, newest first, with the reason for its retraction if it has one."""
    reasons = dict(retracted_imports().values_list("batch", "note"))
    imported = Entry.objects.filter(kind=Kind.IMPORTED.value).values("batch", "note", "recorded_at")
    rows = imported.annotate(entries=Count("id")).order_by("-batch")
    return [{**row, "retraction": reasons.get(row["batch"])} for row in rows]


def lines_of_day(day: date) -> Iterator[Line]:
    """The entries recorded on a UTC day, in order."""
    span = [datetime.combine(day, end, UTC) for end in (time.min, time.max)]
    entries = Entry.objects.filter(recorded_at__range=span).order_by("id")
    return map(Line._make, entries.values_list(*Line._fields))


def file_of_day(day: date) -> bytes | None:
    """The exact bytes that the day's digest covers."""
    content = b"".join(map(encoded, lines_of_day(day)))
    return HEADER + content if content else None


class Link(NamedTuple):
    """A day of the chain."""

    day: date
    entries: int
    previous: str
    digest: str


def chain(first: date = date.min, last: date = date.max) -> list[Link]:
    """Oldest first."""
    closing = Seal.objects.filter(day__range=(first, last)).values("day").annotate(last=Max("id"))
    seals = Seal.objects.filter(id__in=closing.values("last")).order_by("id")
    return list(map(Link._make, seals.values_list(*Link._fields)))


@per_version
def chain_ends() -> tuple[Seal, Seal] | None:
    first, last = Seal.objects.first(), Seal.objects.last()
    return (first, last) if first and last else None

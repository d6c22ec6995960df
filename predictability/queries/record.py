"""Reading the published record, for pages, downloads and the API."""

from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time
from typing import Any, NamedTuple

from django.db.models import Count, Exists, Max, Min, OuterRef, QuerySet

from predictability.caching import per_version
from predictability.models.players import Player
from predictability.models.record import Entry, Grade, GradeQuerySet, Seal
from predictability.models.results import Verdict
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


def listings(grades: QuerySet[Grade]) -> list[Listing]:
    return list(map(Listing._make, grades.values_list(*LISTING_COLUMNS.values())))


def with_pages(rows: Sequence[Listing]) -> set[tuple[str, str]]:
    """The tour and slug of those of the rows' players who are on some live board."""
    slugs = {slug for row in rows for slug in (row.player1_slug, row.player2_slug) if slug}
    if not slugs:
        return set()
    # A merged player's address leads on to the player they became.
    own, inherited = (
        Exists(Verdict.objects.live().filter(player=OuterRef(key))) for key in ("pk", "merged_into")
    )
    players = Player.objects.filter(tour__in={row.tour for row in rows}, slug__in=slugs)
    return set(players.filter(own | inherited).values_list("tour", "slug"))


def between(first: date, last: date) -> GradeQuerySet:
    """Every entry for matches on these days, whatever became of it."""
    return Grade.objects.filter(day__range=(first, last))


def neighbours(first: date, last: date) -> tuple[date | None, date | None]:
    """The nearest days with entries before and after a span."""
    before = Grade.objects.filter(day__lt=first).aggregate(day=Max("day"))["day"]
    return before, Grade.objects.filter(day__gt=last).aggregate(day=Min("day"))["day"]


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

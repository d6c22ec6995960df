"""Append entries to the record, and seal their day so far. Nothing else writes to it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django.db import connection, transaction
from django.db.models import Max, Model
from django.utils import timezone

from predictability.db.bulk import insert_rows
from predictability.db.frozen import freeze
from predictability.db.locks import exclusive
from predictability.models.record import FROZEN_TABLES, Entry, Seal
from predictability.models.version import SiteVersion
from predictability.queries.record import lines_of_day
from predictability.record.entries import GENESIS, Line, encoded, start_digest


@contextmanager
def writing(at: datetime | None = None) -> Iterator[datetime]:
    """The one writer's transaction, and its time, which never runs backwards.

    Take a tour's lock before this one. Only simulations pass `at`.
    """
    with exclusive("record"), transaction.atomic():
        for table in FROZEN_TABLES:
            freeze(connection, table)
        now = at or timezone.now()
        yield max(now, Entry.objects.aggregate(at=Max("recorded_at"))["at"] or now)


def next_id() -> int:
    return int(Entry.objects.aggregate(last=Max("id"))["last"] or 0) + 1


def append(lines: Sequence[Line], now: datetime) -> list[Line]:
    """Call it inside `writing`, with that time. Returns the lines as recorded."""
    if not lines:
        return []
    recorded = [
        line._replace(id=number, recorded_at=now) for number, line in enumerate(lines, next_id())
    ]
    day, seal = now.date(), Seal.objects.last()
    previous, earlier = (seal.digest if seal else GENESIS), []
    if seal and seal.day == day:
        previous, earlier = seal.previous, list(lines_of_day(day))
    digest = start_digest(previous)
    for line in (*earlier, *recorded):
        digest.update(encoded(line))
    insert_timed_rows(Entry, Line._fields, recorded)
    Seal.objects.create(
        id=recorded[-1].id,
        day=day,
        entries=len(earlier) + len(recorded),
        previous=previous,
        digest=digest.hexdigest(),
    )
    SiteVersion.bump()
    return recorded


def insert_timed_rows(
    model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """As `insert_rows`, for rows that hold datetimes."""
    adapt = connection.ops.adapt_datetimefield_value
    adapted = ([adapt(v) if isinstance(v, datetime) else v for v in row] for row in rows)
    insert_rows(model, columns, adapted)

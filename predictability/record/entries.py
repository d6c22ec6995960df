"""An entry of the record, and the bytes that its day's digest is taken over.

The format is frozen: any change to it would break every digest already published.
"""

import hashlib
from collections.abc import Iterable
from datetime import date, datetime
from typing import NamedTuple

from predictability.tennis import Term

GENESIS = "0" * 64
NAME_LENGTH, EVENT_LENGTH, VERSION_LENGTH, NOTE_LENGTH = 120, 140, 80, 200


class Kind(Term):
    PUBLISHED = "published"  # by this site, and recorded at that moment
    IMPORTED = "imported"
    RETRACTION = "retraction"  # of the import that `batch` names


class Status(Term):
    PENDING = "pending"
    SCORED = "scored"
    VOID = "void"
    UNMATCHED = "unmatched"
    LATE = "late"
    SUPERSEDED = "superseded"
    RETRACTED = "retracted"


# Each fixture that was predicted in time has one entry with any other status.
NOT_STANDING = (Status.LATE.value, Status.SUPERSEDED.value, Status.RETRACTED.value)


class Line(NamedTuple):
    """An entry's columns. `id` and `recorded_at` are given when it is appended."""

    id: int = 0
    recorded_at: datetime | None = None
    kind: str = Kind.PUBLISHED.value
    batch: int | None = None
    tour: str = ""
    event: str = ""
    round: str = ""
    surface: str = ""
    starts_on: date | None = None
    starts_at: datetime | None = None
    player1: str = ""
    player2: str = ""
    p_player1: float | None = None
    published_at: datetime | None = None
    model_version: str = ""
    note: str = ""


HEADER = (",".join(Line._fields) + "\n").encode()


def encoded(line: Iterable[object]) -> bytes:
    return (",".join(map(_cell, line)) + "\n").encode()


def start_digest(previous: str) -> "hashlib._Hash":
    """A day's digest is SHA-256 of the previous day's digest, a line feed, and the day's file."""
    return hashlib.sha256(f"{previous}\n".encode() + HEADER)


def _cell(value: object) -> str:
    if isinstance(value, str):
        # A spreadsheet would run these as a formula. Marking the mark keeps it reversible.
        text = f"'{value}" if value.startswith(("=", "+", "-", "@", "'")) else value
        return '"' + text.replace('"', '""') + '"' if text else ""
    if isinstance(value, date):
        return value.isoformat().replace("+00:00", "Z")
    return "" if value is None else repr(value)

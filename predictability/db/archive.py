"""Whole tables in and out of a zip of JSON lines, which reads the same on either database."""

import base64
import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from itertools import islice
from typing import Any
from zipfile import ZipFile

from django.db import connection, models

from predictability.db.bulk import insert_rows

Table = type[models.Model]
CHUNK_ROWS = 2000
# JSON gives these back as the database takes them.
PLAIN_FIELDS = (
    models.BooleanField,
    models.CharField,
    models.FloatField,
    models.IntegerField,
    models.TextField,
)


def columns_of(model: Table) -> list[str]:
    return [str(field.column) for field in _fields(model)]


@contextmanager
def snapshot() -> Iterator[None]:
    """Read every table as of one moment, without holding up any writer."""
    sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def write_table(archive: ZipFile, model: Table) -> int:
    """Each line is a list of rows. Returns the number of rows."""
    names = [field.attname for field in _fields(model)]
    rows = model._base_manager.order_by("pk").values_list(*names).iterator(CHUNK_ROWS)
    count = 0
    with archive.open(_member(model), "w", force_zip64=True) as member:
        while chunk := list(islice(rows, CHUNK_ROWS)):
            member.write(json.dumps(chunk, default=_as_text, separators=(",", ":")).encode())
            member.write(b"\n")
            count += len(chunk)
    return count


def read_table(archive: ZipFile, model: Table) -> None:
    converted = [
        (index, field)
        for index, field in enumerate(_fields(model))
        if not isinstance(getattr(field, "target_field", field), PLAIN_FIELDS)
    ]
    with io.BufferedReader(archive.open(_member(model))) as member:  # type: ignore[type-var]
        for line in member:
            rows = json.loads(line)
            for index, field in converted:
                for row in rows:
                    if row[index] is not None:
                        row[index] = field.get_db_prep_save(field.to_python(row[index]), connection)
            insert_rows(model, columns_of(model), rows)


def _fields(model: Table) -> "list[models.Field[Any, Any]]":
    return sorted(model._meta.concrete_fields, key=lambda field: field.attname)


def _member(model: Table) -> str:
    return f"{model._meta.label_lower}.jsonl"


def _as_text(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, date) else str(value)

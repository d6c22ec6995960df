"""Small pieces that saving players and saving seasons share."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import polars as pl
from django.db import connection
from django.db.models import ForeignObjectRel, Model

from predictability.db.bulk import insert_frame
from predictability.models.matches import Match
from predictability.sources.names import name_words

BATCH = 5_000


def insert_matches(frame: pl.DataFrame) -> None:
    """Insert many matches, most of which lack statistics or rankings.

    Python's SQLite driver is slow to pass a null or a bool, so empty columns are left out. Rows go
    through a bare table, from which one statement fills the indexes while other threads run.
    """
    if connection.vendor != "sqlite":
        insert_frame(Match, frame)
        return
    frame = frame.cast({pl.Boolean: pl.Int8, pl.Date: pl.String})
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE TEMP TABLE IF NOT EXISTS staged ({_listed(frame.columns)})")
        gaps = pl.col("winner_serve_points", "winner_rank", "loser_rank").is_null()
        for _, group in frame.group_by(gaps, maintain_order=True):
            filled = {c.name: c.to_list() for c in group if c.null_count() < len(group)}
            marks = ", ".join(["%s"] * len(filled))
            cursor.executemany(
                f"INSERT INTO staged ({_listed(filled)}) VALUES ({marks})",
                list(zip(*filled.values(), strict=True)),
            )
        table = _listed([Match._meta.db_table])
        cursor.execute(f"INSERT INTO {table} ({_listed(frame.columns)}) SELECT * FROM staged")
        cursor.execute("DELETE FROM staged")


def _listed(names: Iterable[str]) -> str:
    return ", ".join(map(connection.ops.quote_name, names))


def update_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Set the columns of many rows. Each row ends with its id."""
    quote = connection.ops.quote_name
    settings = ", ".join(f"{quote(column)} = %s" for column in columns)
    if batch := list(rows):
        with connection.cursor() as cursor:
            cursor.executemany(
                f"UPDATE {quote(model._meta.db_table)} SET {settings} WHERE id = %s", batch
            )


def delete_rows(model: type[Model], ids: Iterable[int]) -> None:
    remaining = iter(ids)
    while batch := list(islice(remaining, BATCH)):
        model._base_manager.filter(pk__in=batch).delete()


def delete_unused(
    model: type[Model], ids: Iterable[int], owned: Sequence[type[Model]] = ()
) -> None:
    """Delete those of the rows at which nothing points, other than rows of `owned` models."""
    remaining = iter(ids)
    while unused := set(islice(remaining, BATCH)):
        for relation in model._meta.get_fields(include_hidden=True):
            if isinstance(relation, ForeignObjectRel) and relation.related_model not in owned:
                name = relation.field.name
                users = relation.field.model._base_manager.filter(**{f"{name}__in": unused})
                unused -= set(users.values_list(name, flat=True).distinct())
        delete_rows(model, unused)


def slug_for(name: str, fallback: str) -> str:
    return "-".join(name_words(name.replace(".", "")))[:120].strip("-") or fallback


def claim_slug(base: str, taken: set[str]) -> str:
    slug, number = base, 1
    while slug in taken:
        number += 1
        slug = f"{base}-{number}"
    taken.add(slug)
    return slug


def is_slug_of(slug: str, base: str) -> bool:
    stem, _, number = slug.rpartition("-")
    return slug == base or (stem == base and number.isdigit())

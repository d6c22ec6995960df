"""Small pieces that saving players and saving seasons share."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from django.db import connection
from django.db.models import ForeignObjectRel, Model

from predictability.sources.names import name_words

BATCH = 5_000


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

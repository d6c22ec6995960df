"""Reading a page's rows in two steps: their keys, and then their columns.

The first query varies with the filters, but is small. The second has all the joins, but is
compiled once and touches only the rows of the page.
"""

from collections.abc import Mapping
from typing import Any

from django.db.models import Model, QuerySet

from predictability.db.prepared import prepared


def keys_of(rows: QuerySet[Any]) -> list[int]:
    return list(rows.values_list("pk", flat=True))


class Columns:
    def __init__(self, model: type[Model], paths: Mapping[str, str]) -> None:
        self.names = list(paths)
        everything = model._default_manager.all()
        self._fetch = prepared(
            lambda keys: everything.filter(pk__in=keys).values_list(*paths.values(), "pk")
        )

    def rows(self, keys: list[int]) -> list[tuple[Any, ...]]:
        """In the order of the keys."""
        found = {row[-1]: row[:-1] for row in self._fetch(keys)}
        return [found[key] for key in keys if key in found]

    def read(self, keys: list[int], **shared: object) -> list[dict[str, Any]]:
        """Each row by name, after the values that all share."""
        names, values = [*shared, *self.names], tuple(shared.values())
        return [dict(zip(names, values + row, strict=True)) for row in self.rows(keys)]

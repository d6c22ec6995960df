"""Reading a page's rows in two steps: their keys, and then their columns.

The first query varies with the filters, but is small. The second has all the joins, but is
compiled once and touches only the rows of the page.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from django.db.models import Model, QuerySet

from predictability.api.paging import PAGE_SIZE
from predictability.db.prepared import prepared


def keys_of(rows: QuerySet[Any]) -> list[int]:
    return list(rows.values_list("pk", flat=True))


class Columns:
    def __init__(self, model: type[Model], paths: Mapping[str, str]) -> None:
        self.names = list(paths)
        everything = model._default_manager.all()
        self._fetch: Callable[..., list[tuple[Any, ...]]] = prepared(
            lambda *keys: everything.filter(pk__in=keys).values_list("pk", *paths.values())
        )

    def read(self, keys: Sequence[int]) -> list[dict[str, Any]]:
        """In the order of the keys."""
        if not keys:
            return []
        # Each number of keys is compiled apart, so they are padded to one of a few.
        padded = [*keys, *[keys[0]] * (-len(keys) % PAGE_SIZE)]
        found = {row[0]: row[1:] for row in self._fetch(*padded)}
        return [dict(zip(self.names, found[key], strict=True)) for key in keys if key in found]

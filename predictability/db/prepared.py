"""Queries that the ORM compiles once. For a page's small reads, compiling is most of the cost."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVarTuple

from django.db import connection
from django.db.models import QuerySet

Arguments = TypeVarTuple("Arguments")
UNLIKELY_NUMBER = 32_000


def prepared(
    query: Callable[[*Arguments], QuerySet[Any, Any]],
) -> Callable[[*Arguments], list[tuple[Any, ...]]]:
    """Turn a function that gives a `values_list` into one that gives its rows.

    The function is called once, with markers. Its arguments must be integers or strings that go
    into filters as they are: no branch, slice or arithmetic may depend on them.
    """

    @cache
    def compiled(*kinds: type) -> tuple[Any, str, tuple[Any, ...], list[Any]]:
        markers: Any = [
            UNLIKELY_NUMBER + at if issubclass(kind, int) else f"marker {at}"
            for at, kind in enumerate(kinds)
        ]
        compiler = query(*markers).query.get_compiler(connection.alias)
        sql, params = compiler.as_sql()
        if not all(marker in params for marker in markers):
            raise TypeError(f"{query.__name__} does not pass each argument on as it is.")
        return compiler, sql, params, markers

    def rows(*arguments: *Arguments) -> list[tuple[Any, ...]]:
        compiler, sql, params, markers = compiled(*map(type, arguments))
        given: dict[Any, Any] = {marker: arguments[at] for at, marker in enumerate(markers)}
        with connection.cursor() as cursor:
            cursor.execute(sql, [given.get(param, param) for param in params])
            return list(compiler.results_iter([cursor.fetchall()], tuple_expected=True))

    return rows

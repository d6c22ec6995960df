"""Queries that the ORM compiles once. For a page's small reads, compiling is most of the cost."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from datetime import date, timedelta
from functools import lru_cache
from itertools import count
from typing import Any, Generic, NamedTuple, ParamSpec

from django.db import connection
from django.db.models import QuerySet

P = ParamSpec("P")
Rows = list[tuple[Any, ...]]
MARKERS: dict[type, Callable[[int], Any]] = {
    int: lambda at: 32_000 + at,
    str: lambda at: f"marker {at}",
    date: lambda at: date(1001, 1, 1) + timedelta(at),
}


class Slot(NamedTuple):
    """The place of a value in a query or, with a length, of a list of integers."""

    kind: type
    length: int = 0


class Compiled(NamedTuple):
    sql: str
    params: tuple[Any, ...]
    markers: list[Any]
    convert: Callable[[Rows], Rows]


class prepared(Generic[P]):
    """Turns a function that gives a `values_list` into one that gives its rows.

    Integers, strings, dates and lists of integers must go into filters as they are, because the
    function sees only markers for them. It is compiled again for each value of any other type.
    """

    def __init__(self, query: Callable[P, QuerySet[Any, Any]]) -> None:
        self._query: Callable[..., QuerySet[Any, Any]] = query
        self._compiled = lru_cache(maxsize=256)(self._compile)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> Rows:
        return self.sliced(slice(0, None), *args, **kwargs)

    def sliced(self, part: slice, /, *args: P.args, **kwargs: P.kwargs) -> Rows:
        arguments = [*args, *kwargs.values()]
        if [] in arguments:
            return []
        slots = tuple(map(_slot, arguments))
        sql, params, markers, convert = self._compiled(slots, tuple(kwargs))
        given = dict(zip(markers, _values(arguments, slots), strict=True))
        limit = connection.ops.limit_offset_sql(part.start, part.stop)
        with connection.cursor() as cursor:
            cursor.execute(f"{sql} {limit}", [given.get(param, param) for param in params])
            return convert(cursor.fetchall())

    def _compile(self, slots: tuple[Hashable, ...], names: tuple[str, ...]) -> Compiled:
        numbers = count()
        marked = [_marked(slot, numbers) for slot in slots]
        unnamed = len(marked) - len(names)
        rows = self._query(*marked[:unnamed], **dict(zip(names, marked[unnamed:], strict=True)))
        compiler: Any = rows.query.get_compiler(connection.alias)
        sql, params = compiler.as_sql()
        markers = list(_values(marked, slots))
        if not set(markers) <= set(params):
            raise TypeError(f"{self._query.__name__} does not pass each argument on as it is.")
        converters = compiler.get_converters([column for column, _, _ in compiler.select])

        def convert(raw: Rows) -> Rows:
            return list(map(tuple, compiler.apply_converters(raw, converters)))

        return Compiled(sql, params, markers, convert if converters else list)


def _slot(argument: Any) -> Hashable:
    if isinstance(argument, list):
        # Lists are padded to a power of two, so that few lengths need compiling.
        return Slot(int, 1 << (len(argument) - 1).bit_length())
    kind = str if isinstance(argument, str) else type(argument)
    return Slot(kind) if kind in MARKERS else argument


def _marked(slot: Hashable, numbers: Iterator[int]) -> Any:
    if not isinstance(slot, Slot):
        return slot
    markers = [MARKERS[slot.kind](next(numbers)) for _ in range(slot.length or 1)]
    return markers if slot.length else markers[0]


def _values(arguments: Iterable[Any], slots: Iterable[Hashable]) -> Iterator[Any]:
    """What goes into the slots, as the database takes it."""
    for argument, slot in zip(arguments, slots, strict=True):
        if not isinstance(slot, Slot):
            continue
        if slot.length:
            yield from argument + argument[:1] * (slot.length - len(argument))
        else:
            yield connection.ops.adapt_datefield_value(argument) if slot.kind is date else argument

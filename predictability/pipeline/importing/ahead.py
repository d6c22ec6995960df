"""Keep a second core busy: polars and SQLite both let other threads run while they work."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def ahead(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[tuple[Item, Future[Result]]]:
    """Yield each item with its work, in order, while the next few are under way.

    `work` must not use the database, whose connections belong to one thread each.
    """
    with ThreadPoolExecutor(threads) as pool:
        started: deque[tuple[Item, Future[Result]]] = deque()
        for item in items:
            started.append((item, pool.submit(work, item)))
            if len(started) > threads:
                yield started.popleft()
        yield from started

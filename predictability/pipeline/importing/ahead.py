"""Keep a second core busy: polars and SQLite both let other threads run while they work."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def ahead(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int, lead: int = 2
) -> Generator[tuple[Item, Future[Result]], None, None]:
    """Yield each item with its work, in order, while up to `lead` more are under way.

    `work` must not use the database, whose connections belong to one thread each.
    """
    pool = ThreadPoolExecutor(threads)
    started: deque[tuple[Item, Future[Result]]] = deque()
    try:
        for item in items:
            started.append((item, pool.submit(work, item)))
            if len(started) > lead:
                yield started.popleft()
        yield from started
    finally:
        pool.shutdown(cancel_futures=True)

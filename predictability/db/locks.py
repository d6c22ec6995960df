"""Locks between processes, which the system frees when their holder dies."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import Error, connection
from filelock import FileLock


@contextmanager
def exclusive(name: str) -> Iterator[None]:
    """Wait for the named lock and hold it. Its holder may take it again."""
    if connection.vendor == "sqlite":
        with FileLock(settings.TENNIS_HOME / "locks" / f"{name}.lock", is_singleton=True):
            yield
        return
    key = zlib.crc32(name.encode())
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [key])
    try:
        yield
    finally:
        # A lost connection has freed the lock already, and must not hide the first error.
        with suppress(Error), connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [key])

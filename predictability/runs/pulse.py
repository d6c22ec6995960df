"""Heartbeats and progress. They expire by themselves, and never wait for a run's transaction."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.core.cache import caches
from django.db import Error, connection

from predictability.progress import Progress

BEAT_SECONDS = 0.5

logger = logging.getLogger(__name__)


def progress_of(run_id: int) -> tuple[str, float] | None:
    """What the run is doing and the fraction done, or None if no worker is alive on it."""
    latest: tuple[str, float] | None = caches["pulse"].get(f"run-{run_id}")
    return latest


def note_worker() -> None:
    _note("worker", True)


def worker_is_alive() -> bool:
    return bool(caches["pulse"].get("worker"))


def note_broker(*, reachable: bool) -> None:
    _note("broker-down", not reachable, seconds=None)


def broker_is_down() -> bool:
    return bool(caches["pulse"].get("broker-down"))


@contextmanager
def beating(run_id: int) -> Iterator[Progress]:
    """Beat from a thread, which has its own connection and does not wait for a slow step."""
    latest = ("Starting", 0.0)
    stop = threading.Event()

    def progress(message: str, fraction: float) -> None:
        nonlocal latest
        latest = (message, fraction)

    def beat() -> None:
        while not stop.is_set():
            _note(f"run-{run_id}", latest)
            note_worker()
            connection.close_if_unusable_or_obsolete()
            stop.wait(BEAT_SECONDS)
        with suppress(Error, OSError):
            caches["pulse"].delete(f"run-{run_id}")
        connection.close()

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield progress
    finally:
        stop.set()
        thread.join()


def _note(key: str, value: object, seconds: int | None = settings.RUN_LEASE_SECONDS) -> None:
    try:
        caches["pulse"].set(key, value, seconds)
    except (Error, OSError) as error:
        logger.debug("The heartbeat %s was not written: %s", key, error)

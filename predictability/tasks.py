"""Celery's two doors into the site."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import OperationalError, close_old_connections

from predictability.runs import broker
from predictability.runs.execution import execute
from predictability.runs.sweep import sweep
from tennis_site.celery import app

logger = logging.getLogger(__name__)


@app.task
def run(run_id: int) -> None:
    with _database():
        execute(run_id)


@app.task
def tick() -> None:
    broker.prune_delivered()
    with _database():
        sweep()


@contextmanager
def _database() -> Iterator[None]:
    """Reconnect if need be. An outage is one line in the log, and the next tick makes up for it."""
    close_old_connections()
    try:
        yield
    except OperationalError as error:
        logger.error("The database failed: %s", error)

"""The little that the site asks of Celery's broker."""

import logging
import sqlite3
from contextlib import closing

from django.conf import settings

from predictability.runs import pulse

logger = logging.getLogger(__name__)


def wake_worker(run_id: int) -> None:
    """A failure loses nothing: the sweep sends queued runs again."""
    try:
        # Imported here, since most commands and requests never need Celery.
        from tennis_site.celery import app

        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            app.send_task("predictability.tasks.run", [run_id], connection=connection, retry=False)
    except Exception as error:  # Each transport has errors of its own.
        logger.warning("Run %s waits, because the broker cannot be reached: %s", run_id, error)
        pulse.note_broker(reachable=False)
    else:
        pulse.note_broker(reachable=True)


def prune_delivered() -> None:
    """kombu's SQLite transport hides the messages that it has delivered, but keeps them."""
    if settings.BROKER_URL.startswith("sqla+sqlite:///"):
        path = settings.BROKER_URL.removeprefix("sqla+sqlite:///")
        with closing(sqlite3.connect(path, timeout=10)) as store, store:
            store.execute("DELETE FROM kombu_message WHERE NOT visible")

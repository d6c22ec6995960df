"""The Celery application. Messages only wake workers: a run's database row is the truth."""

import os
from datetime import UTC, datetime
from typing import Any

from celery import Celery
from celery.beat import Service
from django.conf import settings
from filelock import FileLock

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tennis_site.settings")
# Celery reads this variable ahead of its configuration, which would give the demo the real broker.
os.environ["CELERY_BROKER_URL"] = settings.BROKER_URL

TICK_SECONDS = settings.RUN_LEASE_SECONDS / 3
TRANSPORT_OPTIONS = (
    # kombu keeps a connection that failed, so a limited pool would run dry and end the worker.
    {"connect_args": {"timeout": 10}, "max_overflow": -1}
    if settings.BROKER_URL.startswith("sqla+")
    else {"socket_connect_timeout": 2, "socket_timeout": 5}
)

app = Celery("tennis_site", include=["predictability.tasks"])
app.conf.update(
    broker_url=settings.BROKER_URL,
    broker_transport_options=TRANSPORT_OPTIONS,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    task_ignore_result=True,
    # Not 1: an acknowledgement lost to a Redis restart would fill the worker's only slot for good.
    worker_prefetch_multiplier=16,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    # polars and numba use every core already, and do not survive a fork.
    worker_pool="solo",
    worker_concurrency=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    # What is due is read from the database, so beat needs no file of its own.
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
        "tick": {
            "task": "predictability.tasks.tick",
            "schedule": TICK_SECONDS,
            "options": {"expires": settings.RUN_LEASE_SECONDS},
            "last_run_at": datetime.fromtimestamp(0, UTC),  # So it is due at once.
        }
    },
)


def create_embedded_queue() -> None:
    """kombu would on first use, but of two processes that race to it, one never recovers."""
    with FileLock(settings.TENNIS_HOME / "locks" / "broker.lock"):
        if not settings.EMBEDDED_BROKER_FILE.exists():
            with app.connection_for_write() as connection:
                channel: Any = connection.default_channel
                channel.queue_declare(app.conf.task_default_queue)
                channel.session.close()
                channel.session.bind.dispose()


if settings.BROKER_URL == settings.EMBEDDED_BROKER_URL:
    create_embedded_queue()


def run_beat() -> None:
    Service(app, scheduler_cls=app.conf.beat_scheduler).start()

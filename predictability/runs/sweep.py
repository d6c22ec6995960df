"""What beat asks for every few seconds: rescue lost runs, start what is due, and tidy up."""

import logging
from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.utils import timezone

from predictability.models.runs import Run, Status
from predictability.models.sync import SyncState
from predictability.runs import broker, pulse
from predictability.runs.execution import finish
from predictability.runs.queueing import request

MAX_ATTEMPTS = 5
RUNS_KEPT = 200
# How often the fixtures feed is polled, and a failed sync is tried again.
CONTACT_INTERVAL = timedelta(hours=1)

logger = logging.getLogger(__name__)


def sweep() -> None:
    pulse.note_worker()
    pulse.note_broker(reachable=True)
    requeue_abandoned()
    for run_id in Run.objects.filter(status=Status.QUEUED.value).values_list("pk", flat=True):
        broker.wake_worker(run_id)
    queue_what_is_due()
    forget_old()


def requeue_abandoned() -> None:
    lease_start = timezone.now() - timedelta(seconds=settings.RUN_LEASE_SECONDS)
    running = Run.objects.filter(status=Status.RUNNING.value)
    for run in running.filter(started_at__lt=lease_start):
        if pulse.progress_of(run.pk):
            continue
        if run.attempts >= MAX_ATTEMPTS:
            cause = run.error or "Its worker died each time, perhaps for lack of memory."
            finish(run, error=f"Given up after {run.attempts} attempts. {cause}")
        elif running.filter(pk=run.pk, attempts=run.attempts).update(status=Status.QUEUED.value):
            logger.warning("Run %s lost its worker and will run again: %s", run.pk, run)


def queue_what_is_due() -> None:
    state = SyncState.current()
    if not state.is_on:
        return
    now = timezone.now()
    lately = Run.objects.filter(created_at__gt=now - CONTACT_INTERVAL)
    fresh = state.succeeded_at and now - state.succeeded_at < settings.SYNC_EVERY
    if not fresh and not lately.filter(kind="sync").exists():
        request("sync")
    elif settings.LIVETENNISAPI_KEY and not lately.filter(kind__in=["sync", "poll_feed"]).exists():
        request("poll_feed")


def forget_old() -> None:
    finished = Run.objects.filter(finished_at__isnull=False).order_by("-pk")
    # Looking first spares SQLite's write lock on nearly every sweep.
    if old := list(finished.values_list("pk", flat=True)[RUNS_KEPT:]):
        Run.objects.filter(pk__in=old).delete()
        Session.objects.filter(expire_date__lt=timezone.now()).delete()

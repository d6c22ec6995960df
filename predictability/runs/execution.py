"""A worker's side of a run: claim it, do it, and record how it ended."""

import logging
import time
from collections.abc import Iterable, Sequence

from django.db import Error, InterfaceError, OperationalError, connection, transaction
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string

from predictability.errors import UserError
from predictability.models.matches import Season
from predictability.models.runs import Run, RunQuerySet, Status
from predictability.progress import Progress
from predictability.runs import pulse
from predictability.runs.kinds import KINDS
from predictability.runs.queueing import queue

MAX_REPORT_LINES = 1000
PASSING_FAULTS = (OperationalError, InterfaceError, OSError)

logger = logging.getLogger(__name__)


def execute(run_id: int) -> None:
    """Do a queued run. A second delivery of its message finds nothing to claim."""
    claimed = Run.objects.filter(pk=run_id, status=Status.QUEUED.value).update(
        status=Status.RUNNING.value, attempts=F("attempts") + 1, started_at=timezone.now()
    )
    if not claimed:
        return
    run = Run.objects.get(pk=run_id)
    logger.info("Run %s started, attempt %s: %s", run.pk, run.attempts, run)
    with pulse.beating(run.pk) as progress:
        try:
            _attempt(run, progress)
        except PASSING_FAULTS as error:
            _leave_for_sweep(run, error)


def finish(run: Run, lines: Sequence[str] = (), error: str = "", tours: Iterable[str] = ()) -> None:
    """End the run and queue the recomputes that it calls for, unless another worker has it now."""
    if len(lines) > MAX_REPORT_LINES:
        lines = [*lines[:MAX_REPORT_LINES], f"… and {len(lines) - MAX_REPORT_LINES:,} more lines."]
    with transaction.atomic():
        if not _same_attempt(run).update(
            status=(Status.FAILED if error else Status.DONE).value,
            finished_at=timezone.now(),
            report=list(lines),
            error=error,
        ):
            return
        run.files.all().delete()
        if not (KINDS[run.kind].recomputes or run.params.get("dry_run")):
            # Seasons, not the report, also tell what an earlier or a failed attempt changed.
            touched = Season.objects.filter(changed_at__gte=run.created_at)
            for tour in sorted({*map(str, tours), *touched.values_list("tour", flat=True)}):
                queue("recompute", {"tour": tour}, run.requested_by)
    if error:
        logger.error("Run %s failed: %s: %s", run.pk, run, error)


def _attempt(run: Run, progress: Progress) -> None:
    start = time.monotonic()
    arguments = dict(run.params)
    if files := [(file.name, bytes(file.content)) for file in run.files.order_by("pk")]:
        arguments["files"] = files
    try:
        report = import_string(KINDS[run.kind].handler)(progress=progress, **arguments)
        lines = list(report.lines())
    except UserError as error:
        finish(run, error=str(error))
    except (*PASSING_FAULTS, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in polars is no Exception.
        logger.exception("Run %s hit a bug", run.pk)
        finish(run, error=f"A fault in the site stopped this run ({error!r}). The log has more.")
    else:
        problem = _problem(getattr(report, "refused", False))
        finish(run, lines, problem, getattr(report, "changed_tours", ()))
        if not problem:
            logger.info("Run %s done in %.1f s: %s", run.pk, time.monotonic() - start, run)


def _problem(refused: Sequence[str] | bool) -> str:
    if not refused:
        return ""
    if isinstance(refused, bool):
        return "Not everything could be used. The report says why."
    return refused[0] + (f" The report has {len(refused) - 1} more." if refused[1:] else "")


def _leave_for_sweep(run: Run, error: Exception) -> None:
    """A full disk or a lost database may pass. Without a heartbeat, the run is tried again."""
    cause = f"The database or the disk failed: {error}".strip()
    logger.error("Run %s was interrupted. %s", run.pk, cause)
    connection.close_if_unusable_or_obsolete()
    try:
        _same_attempt(run).update(error=cause)
    except Error:
        connection.close()


def _same_attempt(run: Run) -> RunQuerySet:
    return Run.objects.filter(pk=run.pk, status=Status.RUNNING.value, attempts=run.attempts)

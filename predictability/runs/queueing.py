import hashlib
import json
import logging
from collections.abc import Mapping, Sequence
from datetime import timedelta
from functools import partial
from typing import Any

from django.contrib.auth.models import AnonymousUser, User
from django.db import IntegrityError, transaction
from django.db.models import Max, Q
from django.utils import timezone
from django.utils.text import Truncator

from predictability.models.runs import Run, RunFile, Status
from predictability.queries.stored import tours_with_results
from predictability.runs import broker
from predictability.runs.kinds import KINDS

DOUBLE_CLICK = timedelta(seconds=1)

Params = Mapping[str, Any] | None
Requester = User | AnonymousUser | None
Files = Sequence[tuple[str, bytes]]

logger = logging.getLogger(__name__)


def queue(kind: str, params: Params = None, user: Requester = None, files: Files = ()) -> Run:
    """Make sure that the work starts after now. Call it in the transaction of a change."""
    return _join_or_create(Q(status=Status.QUEUED.value), kind, params, user, files)


def request(kind: str, params: Params = None, user: Requester = None, files: Files = ()) -> Run:
    """As `queue`, for a button or an API call: the same work already under way will do."""
    under_way = Q(finished_at__isnull=True) | Q(created_at__gte=timezone.now() - DOUBLE_CLICK)
    return _join_or_create(under_way, kind, params, user, files)


def request_recompute(tour: str | None, season: int | None, user: Requester) -> list[Run]:
    """One run for each tour, so that separate workers can take them."""
    return [
        request("recompute", {"tour": each, "season": season}, user)
        for each in tours_with_results([tour] if tour else None, season)
    ]


def _join_or_create(joinable: Q, kind: str, params: Params, user: Requester, files: Files) -> Run:
    given = {name: value for name, value in (params or {}).items() if value not in (None, "")}
    key = _key(kind, given, files)
    same = Run.objects.filter(key=key)
    with transaction.atomic():
        # The lock keeps a worker from claiming the run before the caller's change is committed.
        if run := same.filter(joinable).select_for_update().last():
            return run
        try:
            with transaction.atomic():
                run = Run.objects.create(
                    kind=kind,
                    params=given,
                    key=key,
                    title=_title(kind, given, files),
                    requested_by=user if isinstance(user, User) else None,
                )
        except IntegrityError:
            return same.select_for_update().latest("pk")
        for name, content in files:
            RunFile.objects.create(run=run, name=name, content=content)
        transaction.on_commit(partial(broker.wake_worker, run.pk))
    logger.debug("Run %s queued: %s", run.pk, run)
    return run


def _key(kind: str, params: Mapping[str, Any], files: Files) -> str:
    uploads = [(name, hashlib.sha256(content).hexdigest()) for name, content in files]
    work = json.dumps([kind, params, uploads], sort_keys=True)
    digest = hashlib.sha256(work.encode()).hexdigest()[:40]
    if not files:
        return digest
    # Sending a file again after another one is new work: it may be meant to undo that one.
    other = Run.objects.filter(kind=kind).exclude(key__startswith=digest).aggregate(last=Max("pk"))
    return f"{digest} after {other['last']}"


def _title(kind: str, params: Mapping[str, Any], files: Files) -> str:
    scope = f"{params.get('tour', '').upper()} {params.get('season', '')}".strip()
    subject = ", ".join(filter(None, [scope, *(name for name, _ in files)]))
    label = KINDS[kind].label
    return Truncator(f"{label}: {subject}" if subject else label).chars(120)

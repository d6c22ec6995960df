"""How current the results are, for the operations page and the readiness check."""

from django.conf import settings
from django.db.models import Max
from django.utils import timezone

from predictability import wording
from predictability.models.results import Board
from predictability.models.sync import SyncState

MISSED_SYNCS = 4


def staleness() -> list[str]:
    """Each way in which the data is out of date, in words. Empty when it is fresh."""
    latest = dict(Board.objects.live().values_list("tour").annotate(Max("data_through")))
    if not latest:
        return ["No results are live yet."]
    if settings.DEMO:
        return []
    now = timezone.now()
    problems = [
        f"The latest {tour.upper()} result is of {wording.day(day)}, "
        f"{(now.date() - day).days:,} days ago."
        for tour, day in sorted(latest.items())
        if now.date() - day > settings.STALE_AFTER
    ]
    sync = SyncState.current()
    overdue = now - MISSED_SYNCS * settings.SYNC_EVERY
    if sync.is_on and sync.succeeded_at and sync.succeeded_at < overdue:
        problems.append(f"No sync has succeeded since {wording.day(sync.succeeded_at.date())}.")
    return problems

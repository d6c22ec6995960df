"""Fill an empty database before the site is served."""

from pathlib import Path

from django.conf import settings
from django.utils import timezone

from predictability.errors import UserError
from predictability.models.matches import Season
from predictability.models.results import Build
from predictability.models.sync import SyncState
from predictability.progress import Progress, portion

# Tells a load that was interrupted halfway from one that is complete.
UNFINISHED = settings.TENNIS_HOME / "first-load-unfinished"
DEMO_DAY = settings.TENNIS_HOME / "demo-day"


class SourceUnavailableError(UserError):
    """Nothing is stored, and nothing could be downloaded."""


def is_needed() -> bool:
    if settings.DEMO:
        return not DEMO_DAY.exists() or DEMO_DAY.read_text() != _today() or not _is_live()
    return UNFINISHED.exists() or not _is_live()


def load(data: Path | None, progress: Progress) -> list[str]:
    """Import, unless results are stored already, then recompute. Returns what to tell the user."""
    if settings.DEMO:
        return _play_demo_to_today(progress)
    # The pipeline is imported late, so that a second start never waits for polars and numba.
    from predictability.pipeline.recompute import recompute

    to_import = UNFINISHED.exists() or not Season.objects.exists()
    UNFINISHED.touch()
    try:
        lines = _import(data, portion(progress, 0, 0.7)) if to_import else []
        recompute(progress=portion(progress, 0.7, 1))
    except UserError:
        UNFINISHED.unlink()
        raise
    UNFINISHED.unlink()
    return lines


def _play_demo_to_today(progress: Progress) -> list[str]:
    from predictability.pipeline.load_demo import load_demo

    lines = []
    try:
        load_demo(progress)
    except UserError as error:
        if not _is_live():
            raise
        lines.append(f"The demo stays as it was, because it could not be played on: {error}")
    DEMO_DAY.write_text(_today())
    return lines


def _import(data: Path | None, progress: Progress) -> list[str]:
    from predictability.pipeline.import_results import import_results
    from predictability.pipeline.sync import sync_results

    if data:
        lines = list(import_results([data], progress=progress).lines())
        if not Season.objects.exists():
            raise UserError("\n".join([f"{data} holds no results that can be used.", *lines]))
        return lines
    if Season.objects.exists() and not SyncState.current().is_on:
        return []
    lines = sync_results(progress).lines()
    if not Season.objects.exists():
        raise SourceUnavailableError("\n".join(lines))
    return lines


def _is_live() -> bool:
    return Build.objects.filter(live=True).exists()


def _today() -> str:
    return timezone.now().date().isoformat()

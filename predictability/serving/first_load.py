"""Fill an empty database before the site is served."""

from pathlib import Path

from django.conf import settings

from predictability.errors import UserError
from predictability.models.matches import Season
from predictability.models.results import Build
from predictability.models.sync import SyncState
from predictability.progress import Progress, portion

# Tells a load that was interrupted halfway from one that is complete.
UNFINISHED = settings.TENNIS_HOME / "first-load-unfinished"


class SourceUnavailableError(UserError):
    """Nothing is stored, and nothing could be downloaded."""


def is_needed() -> bool:
    return UNFINISHED.exists() or not Build.objects.filter(live=True).exists()


def load(data: Path | None, progress: Progress) -> list[str]:
    """Import, unless results are stored already, then recompute. Returns what to tell the user."""
    # The pipeline is imported late, so that a second start never waits for polars and numba.
    from predictability.pipeline.load_demo import load_demo
    from predictability.pipeline.recompute import recompute

    to_import = UNFINISHED.exists() or not Season.objects.exists()
    UNFINISHED.touch()
    lines = []
    try:
        if settings.DEMO:
            load_demo(progress)
        else:
            if to_import:
                lines = _import(data, portion(progress, 0, 0.7))
            recompute(progress=portion(progress, 0.7, 1))
    except UserError:
        UNFINISHED.unlink()
        raise
    UNFINISHED.unlink()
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

"""What the operations page shows."""

import shutil
from dataclasses import dataclass

from django.conf import settings
from django.db.models import Q

from predictability.models.fixtures import FixtureName, WaitingFixture
from predictability.models.matches import Season
from predictability.models.record import Grade
from predictability.models.results import Board, Build
from predictability.models.runs import Run, Status
from predictability.pipeline.switch_builds import previous_build
from predictability.queries.freshness import staleness
from predictability.record import entries
from predictability.runs import pulse
from predictability.tennis import FIRST_BOARD_SEASON, Tour

FINISHED_SHOWN = 5
LEAST_FREE_BYTES = 10 * 2**20
DISK_FULL = "The site's disk is full, so nothing can be saved. Runs carry on once there is room."
BROKER_DOWN = (
    "The task broker cannot be reached, so no run can start. Nothing is lost: "
    "queued runs start by themselves once it is back."
)
NO_WORKER = "No worker has reported lately. Queued runs wait until a worker and beat are running."


@dataclass(frozen=True)
class TourState:
    tour: Tour
    previous: Build | None
    seasons: list[tuple[Season, Board | None, Run | None]]


def tour_state(tour: Tour) -> TourState:
    boards = {board.season: board for board in Board.objects.live().filter(tour=tour)}
    recomputes = Run.objects.filter(Q(kind="recompute", params__tour=tour.value) | Q(kind="sync"))
    newest_first = list(recomputes.defer("report").order_by("-pk"))
    seasons = Season.objects.filter(tour=tour, year__gte=FIRST_BOARD_SEASON).order_by("-year")
    rows = []
    for season in seasons:
        covering = (run for run in newest_first if run.params.get("season") in (None, season.year))
        rows.append((season, boards.get(season.year), next(covering, None)))
    return TourState(tour, previous_build(tour), rows)


def recent_runs() -> list[tuple[Run, tuple[str, float] | None]]:
    """Unfinished runs with their progress, then the latest that have finished."""
    # One query, so that a run which finishes meanwhile is neither missed nor listed twice.
    runs = Run.objects.select_related("requested_by").order_by("-pk")
    latest = runs.filter(finished_at__isnull=False).values("pk")[:FINISHED_SHOWN]
    shown = runs.unfinished() | runs.filter(pk__in=latest)
    return [
        (run, pulse.progress_of(run.pk) if run.status == Status.RUNNING else None)
        for run in sorted(shown, key=lambda run: run.finished_at is not None)
    ]


def waiting_for_staff() -> dict[str, int]:
    return {
        "names": FixtureName.objects.waiting().count(),
        "fixtures": WaitingFixture.objects.count(),
        "unmatched": Grade.objects.filter(status=entries.Status.UNMATCHED.value).count(),
    }


def problems() -> list[str]:
    stale = [f"Stale data: {problem}" for problem in staleness()]
    # It silences the broker and the heartbeats too, so it must be named in their place.
    if shutil.disk_usage(settings.TENNIS_HOME).free < LEAST_FREE_BYTES:
        return [DISK_FULL, *stale]
    if pulse.broker_is_down():
        return [BROKER_DOWN, *stale]
    return stale if pulse.worker_is_alive() else [NO_WORKER, *stale]

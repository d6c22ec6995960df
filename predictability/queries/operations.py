"""What the operations page shows."""

from dataclasses import dataclass

from predictability.models.matches import Season
from predictability.models.results import Board, Build
from predictability.models.runs import Run, Status
from predictability.pipeline.switch_builds import previous_build
from predictability.queries.freshness import staleness
from predictability.runs import pulse
from predictability.tennis import FIRST_BOARD_SEASON, Tour

FINISHED_SHOWN = 5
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
    recomputes = Run.objects.filter(kind="recompute", params__tour=tour.value)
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


def problems() -> list[str]:
    stale = [f"Stale data: {problem}" for problem in staleness()]
    if pulse.broker_is_down():
        return [BROKER_DOWN, *stale]
    return stale if pulse.worker_is_alive() else [NO_WORKER, *stale]

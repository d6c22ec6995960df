"""Recompute: backtest, reconcile, score the seasons that changed, and switch in one transaction."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

from predictability.db.locks import exclusive
from predictability.models.fixtures import WaitingFixture
from predictability.models.results import Board, Build
from predictability.models.version import SiteVersion
from predictability.pipeline.assess import assess_build
from predictability.pipeline.backtest import Backtest, backtest
from predictability.pipeline.draft_boards import Draft, draft_boards
from predictability.pipeline.publish import publish_waiting
from predictability.pipeline.reconcile import published_forecasts, reconcile
from predictability.pipeline.switch_builds import describe_changes, go_live
from predictability.progress import Progress, portion, silent
from predictability.queries.stored import tours_with_results
from predictability.tennis import FIRST_BOARD_SEASON


@dataclass(frozen=True)
class RecomputeReport:
    changes: list[str]

    def lines(self) -> list[str]:
        return self.changes


@dataclass(frozen=True)
class Plan:
    """A tour's next boards, worked out before anything is written."""

    tour: str
    backtest: Backtest
    live: dict[int, Board]
    boards: dict[int, Board]
    drafts: list[Draft]


def recompute(
    tours: Iterable[str] | None = None,
    season: int | None = None,
    progress: Progress = silent,
    *,
    full: bool = False,
) -> RecomputeReport:
    """With `season`, other seasons' boards stay as they are. With `full`, nothing is reused."""
    stored = tours_with_results(tours, season)
    with ExitStack() as locks:
        plans = []
        started = timezone.now()
        share = 0.9 / len(stored)
        for index, tour in enumerate(stored):
            locks.enter_context(exclusive(tour))
            step = portion(progress, index * share, (index + 1) * share)
            plans.append(_plan(tour, season, step, full=full))
        progress("Going live", 0.9)
        with transaction.atomic():
            for plan in plans:
                _apply(plan)
            if season is None:
                Build.objects.filter(tour__in=stored, live=True).update(checked_at=started)
            SiteVersion.bump()
        changes = [line for plan in plans for line in _describe(plan)]
    # New results may have settled a name. This takes the tours' locks itself.
    if WaitingFixture.objects.filter(tour__in=stored).exists():
        changes += publish_waiting().lines()
    return RecomputeReport(changes)


def _plan(tour: str, season: int | None, progress: Progress, *, full: bool) -> Plan:
    result = backtest(tour, portion(progress, 0, 0.8), full=full)
    progress(f"Reconciling the {tour.upper()} record", 0.8)
    reconcile(tour)
    published = published_forecasts(tour)
    progress(f"Scoring {tour.upper()} seasons", 0.85)
    stored = Board.objects.filter(tour=tour)
    live = {board.season: board for board in stored.live()}
    reusable = {} if full else {board.digest: board for board in [*stored, *live.values()]}
    boards = {} if season is None else dict(live)
    drafts = []
    for draft in draft_boards(tour, result.forecasts, published):
        if season in (None, draft.board.season):
            if draft.board.digest not in reusable:
                draft.score()
                drafts.append(draft)
            boards[draft.board.season] = reusable.get(draft.board.digest, draft.board)
    return Plan(tour, result, live, boards, drafts)


def _apply(plan: Plan) -> None:
    plan.backtest.save()
    for draft in plan.drafts:
        draft.save()
    if plan.boards != plan.live:
        assess_build(go_live(plan.tour, plan.boards.values()))


def _describe(plan: Plan) -> list[str]:
    changes = list(describe_changes(plan.live, plan.boards))
    if not plan.boards:
        changes.append(f"{plan.tour.upper()}: no counted matches since {FIRST_BOARD_SEASON}.")
    return changes or [f"{plan.tour.upper()}: no board changed."]

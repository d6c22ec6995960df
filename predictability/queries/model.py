"""How the live forecasts scored, from the sums that each recompute stores."""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from predictability.caching import per_version
from predictability.models.assessments import (
    FORECASTS,
    STORED_FLOAT,
    BoardAssessment,
    BuildAssessment,
)
from predictability.models.results import Board
from predictability.queries.boards import live_boards
from predictability.stats import findings
from predictability.stats.calibration import TALLY_SHAPE, Assessment, summarise
from predictability.stats.upsets import Floats
from predictability.tennis import ROUND_ORDER, Surface
from predictability.wording import source


@dataclass(frozen=True)
class Selection:
    """Some of a tour's counted matches. An empty field takes them all."""

    tour: str
    season: int | None = None
    surface: str = ""
    round: str = ""


class Groups(NamedTuple):
    """One entry for each season, surface and round, in order of season."""

    seasons: NDArray[np.int64]
    surfaces: NDArray[np.str_]
    rounds: NDArray[np.str_]
    tallies: Floats


class Flags(NamedTuple):
    verdicts: int
    flagged: int
    outside_band: int
    by_chance: float


@per_version
def _groups(tour: str) -> Groups:
    seasons = {board.pk: board.season for board in boards_of(tour)}
    stored = BoardAssessment.objects.filter(board__in=seasons).values_list(
        "board", "groups", "tallies"
    )
    rows = sorted(stored, key=lambda row: seasons[row[0]])
    return Groups(
        np.array([seasons[board] for board, groups, _ in rows for _ in groups], np.int64),
        np.array([surface for _, groups, _ in rows for surface, _ in groups], np.str_),
        np.array([code for _, groups, _ in rows for _, code in groups], np.str_),
        np.frombuffer(b"".join(row[2] for row in rows), STORED_FLOAT).reshape(
            -1, len(FORECASTS), *TALLY_SHAPE
        ),
    )


def _chosen(groups: Groups, selection: Selection) -> NDArray[np.bool_]:
    chosen = np.full(len(groups.seasons), True)
    for values, wanted in (
        (groups.seasons, selection.season),
        (groups.surfaces, selection.surface),
        (groups.rounds, selection.round),
    ):
        if wanted:
            chosen &= values == wanted
    return chosen


def boards_of(tour: str, season: int | None = None) -> list[Board]:
    """Oldest first."""
    return [
        board for board in reversed(live_boards(tour).values()) if season in (None, board.season)
    ]


@per_version
def surfaces_and_rounds(tour: str) -> tuple[list[str], list[str]]:
    """Those that the tour's boards have, each in its usual order."""
    groups = _groups(tour)
    surfaces, rounds = set(groups.surfaces.tolist()), set(groups.rounds.tolist())
    return (
        [surface for surface in Surface.values() if surface in surfaces],
        [code for code in ROUND_ORDER if code and code in rounds],
    )


def scores(selection: Selection) -> dict[str, Assessment]:
    """By the keys of FORECASTS, each on the same matches. Empty if there are none."""
    groups = _groups(selection.tour)
    sums = groups.tallies.sum(axis=0, where=_chosen(groups, selection)[:, None, None, None])
    found = zip(FORECASTS, map(summarise, sums), strict=True)
    return {name: assessment for name, assessment in found if assessment}


def scores_by_season(selection: Selection) -> list[tuple[Board, Assessment]]:
    """The site's own forecast, oldest season first."""
    groups, boards = _groups(selection.tour), live_boards(selection.tour)
    chosen = _chosen(groups, selection)
    seasons, starts = np.unique(groups.seasons[chosen], return_index=True)
    sums = np.add.reduceat(groups.tallies[chosen, 0], starts)
    found = zip(seasons.tolist(), map(summarise, sums), strict=True)
    return [(boards[season], assessment) for season, assessment in found if assessment]


def flags(tour: str, season: int | None = None) -> Flags:
    boards = boards_of(tour, season)
    return Flags(
        sum(board.ranked for board in boards),
        sum(board.flagged for board in boards),
        sum(board.outside_band for board in boards),
        sum(board.flagged_by_chance for board in boards),
    )


@per_version
def _player_seasons(tour: str) -> NDArray[np.void]:
    stored = BuildAssessment.objects.filter(build__tour=tour, build__live=True)
    return np.frombuffer(
        b"".join(stored.values_list("player_seasons", flat=True)), findings.PLAYER_SEASON
    )


@per_version
def findings_of(tour: str, season: int | None = None) -> dict[str, findings.Correlation | None]:
    """See `stats.findings.findings`."""
    return findings.findings(_player_seasons(tour), season)


def span(boards: list[Board]) -> str:
    first, last = boards[0].season, boards[-1].season
    return str(first) if first == last else f"{first}–{last}"


def sources(boards: list[Board]) -> str:
    """Such as "2000–2023 backtest; 2024 as published, covering 98% of matches"."""
    runs = [list(run) for _, run in groupby(boards, key=lambda board: board.source)]
    return "; ".join(f"{span(run)} {source(*run)}" for run in runs)

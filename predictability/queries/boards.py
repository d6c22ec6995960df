"""Live boards and the players on them."""

from typing import NamedTuple

from django.db.models import QuerySet

from predictability.caching import per_version
from predictability.models.results import Board, Verdict


class Standing(NamedTuple):
    """A line of a board."""

    rank: int | None
    name: str
    slug: str
    country: str
    verdict: str
    matches: int
    upsets: int
    expected: float
    band_low: int
    band_high: int

    @property
    def extra(self) -> float:
        return self.upsets - self.expected


@per_version
def live_boards(tour: str) -> dict[int, Board]:
    """By season, newest first."""
    return {b.season: b for b in Board.objects.live().filter(tour=tour).order_by("-season")}


def latest_board(tour: str) -> Board | None:
    """The latest season that has verdicts, else the latest."""
    boards = list(live_boards(tour).values())
    return next((board for board in boards if board.ranked), boards[0] if boards else None)


@per_version
def standings(board_id: int) -> list[Standing]:
    """Ranked players in board order, then the rest, longest season first."""
    rows = Verdict.objects.filter(board_id=board_id).values_list(
        "rank", "player__name", "player__slug", "player__country", *Standing._fields[4:]
    )
    return sorted(
        map(Standing._make, rows),
        key=lambda row: (row.rank is None, row.rank or -row.matches, row.slug),
    )


def verdicts_on(board: Board) -> QuerySet[Verdict]:
    """Through the board's own manager, so that each row knows its board without a query."""
    return board.verdicts.select_related("player")


def extremes(board: Board) -> list[Verdict]:
    """The first and the last of the board: two, one or none."""
    return list(verdicts_on(board).filter(rank__in=[1, board.ranked]).order_by("rank"))


def player_season(board: Board, slug: str) -> Verdict | None:
    found = verdicts_on(board).filter(player__tour=board.tour, player__slug=slug)
    return next(iter(found), None)


def seasons_of(tour: str, player_id: int) -> list[Verdict]:
    """Newest first."""
    boards = {board.pk: board for board in live_boards(tour).values()}
    seasons = []
    for verdict in Verdict.objects.filter(player_id=player_id).defer("band_path"):
        if verdict.board_id in boards:
            verdict.board = boards[verdict.board_id]
            seasons.append(verdict)
    return sorted(seasons, key=lambda verdict: -verdict.board.season)

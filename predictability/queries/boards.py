"""Live boards and the players on them."""

from typing import Any, NamedTuple

from django.db.models import QuerySet

from predictability.caching import per_version
from predictability.db.prepared import prepared
from predictability.models.players import Player
from predictability.models.results import Board, Verdict

VERDICT_FIELDS = [field.attname for field in Verdict._meta.concrete_fields]
PLAYER_FIELDS = [f"player__{field.attname}" for field in Player._meta.concrete_fields]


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
    return sorted(
        map(Standing._make, _standings_on(board_id)),
        key=lambda row: (row.rank is None, row.rank or -row.matches, row.slug),
    )


def seasons_of(tour: str, player_id: int) -> list[Verdict]:
    """A player's live seasons, newest first."""
    rows = {row[VERDICT_FIELDS.index("board_id")]: row for row in _seasons_of(player_id)}
    return [_verdict(b, rows[b.pk]) for b in live_boards(tour).values() if b.pk in rows]


def years_of(tour: str, player_id: int) -> list[int]:
    on = {board_id for (board_id,) in _boards_of(player_id)}
    return [year for year, board in live_boards(tour).items() if board.pk in on]


def extremes(board: Board) -> list[Verdict]:
    """The first and the last of the board: two, one or none."""
    return [_verdict(board, row) for row in _first_and(board.pk, board.ranked)]


def player_season(board: Board, slug: str) -> Verdict | None:
    return next((_verdict(board, row) for row in _season_of(board.pk, board.tour, slug)), None)


def verdict_at(tour: str, season: int, slug: str) -> Verdict | None:
    """The season that an address means now, after any merge or change of name."""
    board = live_boards(tour).get(season)
    if board is None:
        return None
    # Boards name the old player until the recompute that follows a merge.
    if verdict := player_season(board, slug):
        return verdict
    player = Player.objects.at_slug(tour, slug)
    return player_season(board, player.slug) if player else None


@prepared
def _standings_on(board_id: int) -> QuerySet[Verdict, Any]:
    return Verdict.objects.filter(board_id=board_id).values_list(
        "rank", "player__name", "player__slug", "player__country", *Standing._fields[4:]
    )


@prepared
def _boards_of(player_id: int) -> QuerySet[Verdict, Any]:
    return Verdict.objects.filter(player_id=player_id).values_list("board_id")


@prepared
def _seasons_of(player_id: int) -> QuerySet[Verdict, Any]:
    return Verdict.objects.filter(player_id=player_id).values_list(*VERDICT_FIELDS, *PLAYER_FIELDS)


@prepared
def _first_and(board_id: int, rank: int) -> QuerySet[Verdict, Any]:
    found = Verdict.objects.filter(board_id=board_id, rank__in=[1, rank]).order_by("rank")
    return found.values_list(*VERDICT_FIELDS, *PLAYER_FIELDS)


@prepared
def _season_of(board_id: int, tour: str, slug: str) -> QuerySet[Verdict, Any]:
    found = Verdict.objects.filter(board_id=board_id, player__tour=tour, player__slug=slug)
    return found.values_list(*VERDICT_FIELDS, *PLAYER_FIELDS)


def _verdict(board: Board, row: tuple[Any, ...]) -> Verdict:
    verdict = Verdict.from_db("default", VERDICT_FIELDS, row[: len(VERDICT_FIELDS)])
    verdict.player = Player.from_db("default", PLAYER_FIELDS, row[len(VERDICT_FIELDS) :])
    verdict.board = board
    return verdict

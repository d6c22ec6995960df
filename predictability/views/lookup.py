"""From a URL's parts to live results, or a 404."""

from django.http import Http404

from predictability.models.players import Player
from predictability.models.results import Board, Verdict
from predictability.queries.boards import live_boards, player_season


def board_or_404(tour: str, season: int) -> Board:
    if board := live_boards(tour).get(season):
        return board
    raise Http404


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


def verdict_or_404(tour: str, season: int, slug: str) -> Verdict:
    if verdict := verdict_at(tour, season, slug):
        return verdict
    raise Http404

"""From a URL's parts to live results, or a 404."""

from django.http import Http404

from predictability.models.results import Board, Verdict
from predictability.queries.boards import live_boards, verdict_at


def board_or_404(tour: str, season: int) -> Board:
    if board := live_boards(tour).get(season):
        return board
    raise Http404


def verdict_or_404(tour: str, season: int, slug: str) -> Verdict:
    if verdict := verdict_at(tour, season, slug):
        return verdict
    raise Http404

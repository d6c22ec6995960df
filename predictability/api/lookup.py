"""From a request's words to a tour, a board or a player, or to a 404 that says what is missing."""

from django.db.models import Q
from rest_framework.exceptions import NotFound, ValidationError

from predictability.models.players import Player
from predictability.models.results import Board, Verdict
from predictability.queries.boards import latest_board, live_boards, player_season
from predictability.tennis import Tour


def find_tour(name: str) -> str:
    if name.lower() not in Tour.values():
        raise NotFound(f"The tours are {' and '.join(Tour.values())}.")
    return name.lower()


def find_board(tour: str, season: int | None) -> Board:
    """Without a season, the latest that has verdicts."""
    tour = find_tour(tour)
    boards = live_boards(tour)
    if board := latest_board(tour) if season is None else boards.get(season):
        return board
    if boards:
        raise NotFound(f"{tour.upper()} has no such season. It has {min(boards)} to {max(boards)}.")
    raise NotFound(f"{tour.upper()} has no results yet.")


def find_player(tour: str, key: str) -> Player:
    """By id or by slug. Those of a merged player lead to the player who remains."""
    tour = find_tour(tour)
    # PostgreSQL raises on a NUL. The tour is named twice so that each half uses its own index.
    either = Q(tour=tour, public_id=key) | Q(tour=tour, slug=key)
    found = [] if "\0" in key else list(Player.objects.filter(either))
    players = {_as_on_the_boards(each) for each in [p for p in found if p.slug == key] or found}
    if len(players) > 1:
        slugs = ", ".join(sorted(player.slug for player in players))
        raise NotFound(f"Several players have this id. Use one of their slugs: {slugs}.")
    if not players:
        raise NotFound(f"No {tour.upper()} player has this id or slug.")
    return players.pop()


def filtered_player(tour: str, key: str) -> Player:
    """As a filter, an unknown player is a bad value and not a missing page."""
    try:
        return find_player(tour, key)
    except NotFound as missing:
        raise ValidationError({"player": [str(missing)]}) from None


def _as_on_the_boards(player: Player) -> Player:
    # A merge reaches the boards only with the next recompute.
    while player.merged_into and not Verdict.objects.live().filter(player=player).exists():
        player = player.merged_into
    return player


def find_verdict(tour: str, key: str, season: int) -> Verdict:
    board, player = find_board(tour, season), find_player(tour, key)
    if verdict := player_season(board, player.slug):
        return verdict
    raise NotFound(f"{player} has no counted match on the {board} board.")

"""From a request's words to a tour, a board or a player, or to a 404 that says what is missing."""

from typing import Any, NamedTuple

from django.db.models import QuerySet
from rest_framework.exceptions import NotFound, ValidationError

from predictability.db.prepared import prepared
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


class Named(NamedTuple):
    pk: int
    slug: str
    name: str
    merged_into: int | None


@prepared
def _by_id_or_slug(tour: str, key: str) -> QuerySet[Player, Any]:
    # A union, because SQLite would answer an OR by reading every player of the tour.
    players = Player.objects.filter(tour=tour).values_list(*Named._fields)
    return players.filter(public_id=key).union(players.filter(slug=key))


def find_player(tour: str, key: str) -> Named:
    """By id or by slug. Those from before a merge or a change of name still lead to the player."""
    tour = find_tour(tour)
    # PostgreSQL raises on a NUL.
    found = [] if "\0" in key else _known_as(tour, key)
    players = {_as_on_the_boards(each) for each in [p for p in found if p.slug == key] or found}
    if len(players) > 1:
        slugs = ", ".join(sorted(player.slug for player in players))
        raise NotFound(f"Several players have this id. Use one of their slugs: {slugs}.")
    if not players:
        raise NotFound(f"No {tour.upper()} player has this id or slug.")
    return players.pop()


def _known_as(tour: str, key: str) -> list[Named]:
    if rows := _by_id_or_slug(tour, key):
        return list(map(Named._make, rows))
    return _named(former_slugs__tour=tour, former_slugs__slug=key)


def _named(**conditions: object) -> list[Named]:
    return list(map(Named._make, Player.objects.filter(**conditions).values_list(*Named._fields)))


def _as_on_the_boards(player: Named) -> Named:
    # A merge reaches the boards only with the next recompute.
    if player.merged_into and not Verdict.objects.live().filter(player_id=player.pk).exists():
        return _named(pk=player.merged_into)[0]
    return player


def filtered_player(tour: str, key: str) -> Named:
    """As a filter, an unknown player is a bad value and not a missing page."""
    try:
        return find_player(tour, key)
    except NotFound as missing:
        raise ValidationError({"player": [str(missing)]}) from None


def find_verdict(tour: str, key: str, season: int) -> Verdict:
    board, player = find_board(tour, season), find_player(tour, key)
    if verdict := player_season(board, player.slug):
        return verdict
    raise NotFound(f"{player.name} has no counted match on the {board} board.")

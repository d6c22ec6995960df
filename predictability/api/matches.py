"""A season's counted matches."""

from django.db.models import F, Q, QuerySet
from rest_framework import serializers as s
from rest_framework.exceptions import ValidationError

from predictability.api import inputs
from predictability.api.base import Json, PublicView, Query
from predictability.api.lookup import filtered_player, find_board
from predictability.api.paging import Page, Paged, page_of
from predictability.api.rows import Match, Provenance, match_rows, provenance
from predictability.db.columns import keys_of
from predictability.models.matches import Event
from predictability.models.results import Board, Prediction
from predictability.queries.boards import player_season
from predictability.queries.matches import UPSET, predictions_of

SORTS = {"played": F("sequence"), "date": F("date"), "p_winner": F("p_winner")}


class MatchQuery(inputs.DateRange, Paged):
    player = inputs.id_filter("A player's id or slug.")
    event = inputs.id_filter("An event's id or slug.")
    surface = inputs.surface_filter()
    round = inputs.round_filter()
    upset = s.BooleanField(required=False)
    sort = inputs.sort_by(SORTS, default="played")


class MatchPage(Provenance, Page):
    results = Match(many=True)


class ListMatches(PublicView):
    """A season's counted matches, with their probabilities from the season's one source.

    Sorted by `p_winner`, the biggest shocks come first.
    """

    query, reply = MatchQuery(), MatchPage

    def read(self, query: Query, tour: str, season: int) -> Json:
        board = find_board(tour, season)
        matches = _narrowed(board, query).order_by(inputs.ordering(query, SORTS), "sequence")
        # With a filter, one pass over the season gives both the count and the page.
        keys = None if query.keys() == {"sort", "page", "page_size"} else keys_of(matches)

        def rows(part: slice) -> list[Json]:
            return match_rows(board, keys_of(matches[part]) if keys is None else keys[part])

        count = board.covered if keys is None else len(keys)
        return provenance(board) | page_of(self.request, query, count, rows)


def _narrowed(board: Board, query: Query) -> QuerySet[Prediction]:
    matches = Prediction.objects.filter(board_id=board.pk)
    if "player" in query:
        verdict = player_season(board, filtered_player(board.tour, query["player"]).slug)
        matches = predictions_of(verdict) if verdict else matches.none()
    conditions = inputs.lookups(
        query, surface="surface", round="round", date_from="date__gte", date_to="date__lte"
    )
    if "event" in query:
        conditions["event_id__in"] = _events(board, query["event"])
    if "upset" in query:
        matches = matches.filter(UPSET if query["upset"] else ~UPSET)
    return matches.filter(**conditions)


def _events(board: Board, key: str) -> list[int]:
    named = Q(public_id=key) | Q(slug=key)
    if keys := keys_of(Event.objects.filter(named, tour=board.tour, season=board.season)):
        return keys
    raise ValidationError({"event": [f"No event of {board} has this id or slug."]})

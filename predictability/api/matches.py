"""A season's counted matches."""

from django.db.models import Q
from rest_framework import serializers as s
from rest_framework.exceptions import ValidationError

from predictability.api import inputs
from predictability.api.base import Json, PublicView, Query
from predictability.api.lookup import filtered_player, find_board
from predictability.api.paging import Page, Paged, page_of
from predictability.api.rows import Match, Provenance, match_rows, provenance
from predictability.models.matches import Event
from predictability.models.results import Board, Prediction
from predictability.queries.matches import UPSET

SORTS = {"played": "sequence", "date": "date", "p_winner": "p_winner"}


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
        narrowed = _conditions(board, query)
        matches = Prediction.objects.filter(narrowed, board_id=board.pk)
        count = matches.count() if narrowed else board.covered
        name = query["sort"].lstrip("-")
        order = (query["sort"].replace(name, SORTS[name]), "sequence")

        def rows(part: slice) -> list[Json]:
            # The page is cut first, so that names are joined to its rows alone.
            chosen = matches.order_by(*order).values("pk")[part]
            return match_rows(board, Prediction.objects.filter(pk__in=chosen).order_by(*order))

        return provenance(board) | page_of(self.request, query, count, rows)


def _conditions(board: Board, query: Query) -> Q:
    conditions = Q(
        **inputs.lookups(
            query, surface="surface", round="round", date_from="date__gte", date_to="date__lte"
        )
    )
    if "upset" in query:
        conditions &= UPSET if query["upset"] else ~UPSET
    if "player" in query:
        player = filtered_player(board.tour, query["player"]).pk
        conditions &= Q(board_id=board.pk, winner_id=player) | Q(board_id=board.pk, loser_id=player)
    if key := query.get("event"):
        events = Event.objects.filter(tour=board.tour, season=board.season)
        found = list(events.filter(Q(public_id=key) | Q(slug=key)).values_list("pk", flat=True))
        if not found:
            raise ValidationError({"event": [f"No event of {board} has this id or slug."]})
        conditions &= Q(event_id__in=found)
    return conditions

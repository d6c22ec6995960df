"""The published record, entry by entry."""

from typing import Any

from django.db.models import Q
from rest_framework import serializers as s
from rest_framework.exceptions import NotFound

from predictability.api import inputs
from predictability.api.base import Json, PublicView, Query
from predictability.api.lookup import filtered_player
from predictability.api.paging import Page, Paged, page_of
from predictability.db.columns import Columns, keys_of
from predictability.models.players import Player
from predictability.models.record import Grade
from predictability.queries.performance import status_counts
from predictability.queries.record import LISTING_COLUMNS, entries_where
from predictability.record.entries import Kind, Status
from predictability.tennis import Level, Source, Surface, Tour

KINDS = [Kind.PUBLISHED.value, Kind.IMPORTED.value]
PLAYER_IDS = {"player1_id": "player1__public_id", "player2_id": "player2__public_id"}
ENTRIES = Columns(Grade, {**LISTING_COLUMNS, **PLAYER_IDS})


class Prediction(s.Serializer[Any]):
    source = s.ChoiceField([Source.PUBLISHED.value])  # type: ignore[assignment]
    entry = s.IntegerField(help_text="Its number in the record.")
    kind = s.ChoiceField(KINDS, help_text="Published here, or imported from another record.")
    tour = s.ChoiceField(Tour.values())
    event = s.CharField(allow_blank=True)
    round = s.CharField(allow_blank=True)
    day = s.DateField(help_text="The date on which the match was to start.")
    starts_at = s.DateTimeField(allow_null=True, help_text="Null where only the date was known.")
    player1 = s.CharField()
    player1_id = s.CharField(allow_null=True, help_text="Null until the name is resolved.")
    player1_slug = s.CharField(allow_null=True)
    player2 = s.CharField()
    player2_id = s.CharField(allow_null=True)
    player2_slug = s.CharField(allow_null=True)
    p_player1 = s.FloatField()
    published_at = s.DateTimeField()
    model_version = s.CharField(allow_blank=True)
    status = s.ChoiceField(Status.values(), help_text="Only scored entries count.")
    reason = s.CharField(allow_blank=True, help_text="Why it is not scored.")
    season = s.IntegerField(allow_null=True)
    level = s.ChoiceField([*Level.values(), ""])
    surface = s.ChoiceField([*Surface.values(), ""])
    counted = s.BooleanField(help_text="Whether its match is of a kind that boards count.")
    player1_won = s.BooleanField(allow_null=True)
    score = s.CharField(allow_blank=True)
    p_winner = s.FloatField(allow_null=True)


def _rows(entries: list[int]) -> list[Json]:
    return ENTRIES.read(entries, source=Source.PUBLISHED.value)


class PredictionQuery(inputs.DateRange, Paged):
    tour = inputs.tour_filter()
    season = inputs.season_filter()
    player = inputs.id_filter("A player's id or slug. It needs `tour`.")
    status = inputs.Choice(Status.values(), required=False)
    kind = inputs.Choice(KINDS, required=False)
    surface = inputs.surface_filter()
    level = inputs.Choice(Level.values(), required=False)
    counted = s.BooleanField(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "player" in attrs and "tour" not in attrs:
            raise s.ValidationError({"tour": ["Give it with player: the tours share ids."]})
        return super().validate(attrs)


class PredictionPage(Page):
    results = Prediction(many=True)


class ListPredictions(PublicView):
    """The published record and how each entry fared, the latest entry first.

    Every entry stays, also one that was late, superseded or retracted. Filter by `status`.
    `season`, `level`, `surface` and `counted` are those of the match, so they are empty or false
    until the entry has been joined to its result.
    """

    query, reply = PredictionQuery(), PredictionPage

    def read(self, query: Query) -> Json:
        same = {name: name for name in ("tour", "season", "status", "surface", "level", "counted")}
        lookups = inputs.lookups(
            query, **same, kind="entry__kind", date_from="day__gte", date_to="day__lte"
        )
        if "player" in query:
            player = filtered_player(query["tour"], query["player"]).pk
            # A grade keeps the player whom it was linked to, so that a merge can be undone.
            ids = [player, *Player.objects.filter(merged_into=player).values_list("pk", flat=True)]
            theirs = Grade.objects.filter(Q(player1__in=ids) | Q(player2__in=ids), **lookups)
            keys = keys_of(theirs.order_by("-pk"))
            return page_of(self.request, query, len(keys), lambda part: _rows(keys[part]))
        if query.keys() <= {"tour", "status", "page", "page_size"}:
            stored = status_counts(query.get("tour", ""))
            count = stored[query["status"]] if "status" in query else stored.total()
        else:
            count = Grade.objects.filter(**lookups).count()
        return page_of(
            self.request, query, count, lambda part: _rows(entries_where(("-pk",), part, **lookups))
        )


class GetPrediction(PublicView):
    """One entry of the published record."""

    reply = Prediction

    def read(self, query: Query, entry: int) -> Json:
        if rows := _rows(keys_of(Grade.objects.filter(entry__id=entry))):
            return rows[0]
        raise NotFound("The record has no prediction with this number.")

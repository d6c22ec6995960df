"""The live boards, predictions and verdicts."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from predictability.admin.large_tables import search_matches
from predictability.admin.read_only import ReadOnlyAdmin
from predictability.models.results import Board, Prediction, Verdict


@admin.register(Board)
class BoardAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "source", "counted", "covered", "ranked", "flagged", "data_through"]
    list_filter = ["tour", "source"]
    ordering = ["-season", "tour"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Board]:
        return Board.objects.live().order_by(*self.ordering)


class BoardRowsAdmin(ReadOnlyAdmin):
    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).filter(board__in=Board.objects.live())

    @admin.display(ordering="board__source")
    def source(self, row: Prediction | Verdict) -> str:
        return row.board.get_source_display()


@admin.register(Prediction)
class PredictionAdmin(BoardRowsAdmin):
    list_display = ["date", "event", "round", "winner", "loser", "p_winner", "board", "source"]
    list_filter = ["board__tour", "board__source", "surface", "board__season"]
    # Joining first would sort every prediction with its players and event, to show a hundred.
    list_select_related = ()
    search_fields = ["winner__name", "loser__name", "event__name"]
    search_help_text = "Names of players or events, and a year."

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).prefetch_related("board", "event", "winner", "loser")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        return search_matches(queryset, search_term, season="board__season"), False


@admin.register(Verdict)
class VerdictAdmin(BoardRowsAdmin):
    list_display = ["player", "board", "verdict", "matches", "upsets", "band", "source"]
    list_filter = ["board__tour", "verdict", "board__source", "board__season"]
    list_select_related = ["player", "board"]
    search_fields = ["player__name"]
    exclude = ["band_path"]
    readonly_fields = ["source"]

    def band(self, verdict: Verdict) -> str:
        return f"{verdict.band_low} to {verdict.band_high}"

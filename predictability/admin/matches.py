"""Browsing and correcting events and matches."""

from datetime import date
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from predictability.admin.decisions import CorrectableAdmin, CorrectionForm
from predictability.admin.large_tables import (
    MOST_COUNTED,
    CappedPaginator,
    SeasonFilter,
    search_matches,
)
from predictability.models.imports import Subject
from predictability.models.matches import Event, Match
from predictability.seasons import season_span
from predictability.sources.scores import parse_score
from predictability.tennis import ROUND_ORDER, Outcome


class SeasonForm(CorrectionForm):
    def within_season(self, field: str) -> date | None:
        day: date | None = self.cleaned_data[field]
        season = self.instance.season
        first, last = season_span(season)
        if day and field in self.changed_data and not first <= day <= last:
            raise forms.ValidationError(
                f"This is outside the {season} season. Give a date from {first} to {last}."
            )
        return day


class EventForm(SeasonForm):
    def clean_start(self) -> date | None:
        return self.within_season("start")


@admin.register(Event)
class EventAdmin(CorrectableAdmin):
    subject = Subject.EVENT
    form = EventForm
    list_display = ["name", "tour", "season", "start", "level", "public_id"]
    list_filter = ["tour", "level", SeasonFilter]
    search_fields = ["name", "public_id"]
    ordering = ["-start", "-id"]
    readonly_fields = ["tour", "season", "public_id", "its_matches", "correction"]
    fields = ["name", "start", "level", "indoor", "note", *readonly_fields]

    def target(self, row: Event) -> dict[str, str]:
        return {"event": row.key}

    @admin.display(description="Matches")
    def its_matches(self, event: Event) -> str:
        url = reverse("admin:predictability_match_changelist", query={"event": event.pk})
        return format_html('<a href="{}">{} matches</a>', url, event.matches.count())


class MatchForm(SeasonForm):
    round = forms.ChoiceField(
        choices=[(code, code or "Unknown") for code in ROUND_ORDER], required=False
    )
    swap = forms.BooleanField(label="The other player won", required=False)
    removed = forms.BooleanField(label="Remove this match", required=False)
    not_values = ("note", "swap", "winner", "loser")

    class Meta:
        help_texts = {
            "winner": "Search by name or, to tell namesakes apart, by id.",
            "score": "From the winner's side, such as 6-4 3-6 7-6(5), 6-2 3-0 RET or W/O.",
            "day": "Only if the day of play is known.",
        }

    def clean_day(self) -> date | None:
        return self.within_season("day")

    def clean_score(self) -> str:
        score: str = self.cleaned_data["score"]
        if score and "score" in self.changed_data and parse_score(score).outcome is Outcome.UNKNOWN:
            raise forms.ValidationError(
                "This cannot be read, or it favours the loser. Leave it empty if it is not known."
            )
        return score

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        players = [data.get("winner"), data.get("loser")]
        if any(player and player.tour != self.instance.tour for player in players):
            raise forms.ValidationError("Both players must be on this match's tour.")
        if players[0] and players[0] == players[1]:
            self.add_error("loser", "A match needs two different players.")
        if data.get("day") and abs((data["day"] - self.instance.event.start).days) > 60:
            self.add_error("day", f"The event started on {self.instance.event.start}.")
        return data

    def changes(self) -> dict[str, Any]:
        changes = super().changes()
        if {"winner", "loser", "swap"} & set(self.changed_data):
            sides = ("loser", "winner") if self.cleaned_data["swap"] else ("winner", "loser")
            winner, loser = (self.cleaned_data[side] for side in sides)
            changes |= {"winner": winner.origin, "loser": loser.origin}
        return changes


@admin.register(Match)
class MatchAdmin(CorrectableAdmin):
    subject = Subject.MATCH
    form = MatchForm
    paginator = CappedPaginator
    list_display = ["event", "round", "winner", "loser", "score", "outcome", "counted"]
    list_filter = ["tour", "counted", "outcome", SeasonFilter]
    # Joining first would sort every match with its players and event, to show a hundred.
    list_select_related = ()
    ordering = ["-tour", "-season", "-counted", "-id"]  # The order of an index.
    sortable_by = ()
    search_fields = ["winner__name", "loser__name", "event__name"]
    search_help_text = f"Players, events and years. A list stops at {MOST_COUNTED:,} matches."
    autocomplete_fields = ["winner", "loser"]
    readonly_fields = ["event", "outcome", "counted", "best_of", "first_seen", "correction"]
    fields = [
        *("event", "winner", "loser", "swap", "score", "round", "surface", "day", "removed"),
        *("note", "outcome", "counted", "best_of", "first_seen", "correction"),
    ]

    def target(self, row: Match) -> dict[str, str]:
        return {
            "event": row.event.key,
            "round": row.round,
            "score": row.score,
            "winner": row.winner.origin,
            "loser": row.loser.origin,
        }

    def get_queryset(self, request: HttpRequest) -> QuerySet[Match]:
        return super().get_queryset(request).prefetch_related("event", "winner", "loser")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Match], search_term: str
    ) -> tuple[QuerySet[Match], bool]:
        return search_matches(queryset, search_term), False

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        field: Any = super().formfield_for_foreignkey(db_field, request, **kwargs)
        field.queryset = field.queryset.standing()
        return field

"""Browsing and correcting players, and the queue of doubtful identities."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Case, F, QuerySet, When
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from predictability.admin.decisions import (
    CorrectableAdmin,
    CorrectionForm,
    answer,
    queue_corrections,
)
from predictability.admin.read_only import ReadOnlyAdmin
from predictability.models.imports import Answer, IdentityQuestion, Subject
from predictability.models.players import Player, SourceId


class PlayerForm(CorrectionForm):
    country = forms.RegexField(r"^[A-Za-z]{3}$", required=False, help_text="Such as NZL.")
    separate = forms.MultipleChoiceField(
        label="Ids that are somebody else",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Each ticked id gets a player of its own, and takes its matches along.",
    )
    not_values = ("note", "separate")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.refs = list(self.instance.source_ids.order_by("ref").values_list("ref", flat=True))
        field: Any = self.fields["separate"]
        field.choices = [(ref, ref) for ref in self.refs if ref != self.instance.origin]

    def clean_country(self) -> str:
        return str(self.cleaned_data["country"]).upper()


@admin.register(Player)
class PlayerAdmin(CorrectableAdmin):
    subject = Subject.PLAYER
    form = PlayerForm
    list_display = ["name", "tour", "country", "first_season", "last_season", "public_id"]
    list_filter = ["tour"]
    search_fields = ["name", "slug", "=public_id"]
    ordering = [F("last_season").desc(nulls_last=True), "name", "id"]
    actions = ["merge"]
    readonly_fields = ["tour", "slug", "known_as", "its_matches", "correction"]
    fields = ["name", "country", "separate", "note", *readonly_fields]

    def target(self, row: Player) -> dict[str, str]:
        return {"player": row.origin}

    def get_fields(self, request: HttpRequest, obj: Player | None = None) -> Any:
        has_several_ids = obj is not None and obj.source_ids.count() > 1
        return [f for f in super().get_fields(request, obj) if f != "separate" or has_several_ids]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Player]:
        return super().get_queryset(request).filter(merged_into=None)

    def save_model(self, request: HttpRequest, obj: Player, form: Any, change: bool) -> None:
        leaving = set(form.cleaned_data["separate"])
        for ref in leaving:
            for staying in set(form.refs) - leaving:
                answer(request, obj.tour, (ref, staying), Answer.SEPARATE)
        if leaving and not form.changes():
            queue_corrections(request, [obj.tour])
        super().save_model(request, obj, form, change)

    @admin.action(description="Merge two players who are one person", permissions=["change"])
    def merge(self, request: HttpRequest, queryset: QuerySet[Player]) -> None:
        players = list(queryset[:3])
        if len(players) != 2 or players[0].tour != players[1].tour:
            messages.error(request, "Select exactly two players of one tour.")
        elif answer(request, players[0].tour, [p.origin for p in players], Answer.MERGED):
            queue_corrections(request, [players[0].tour])

    @admin.display(description="Ids and spellings")
    def known_as(self, player: Player) -> str:
        ids = player.source_ids.order_by("ref")
        rows = ((source_id.ref, ", ".join(source_id.spellings.splitlines())) for source_id in ids)
        return format_html_join("", "<div>{}: {}</div>", rows)

    @admin.display(description="Matches")
    def its_matches(self, player: Player) -> str:
        url = reverse("admin:predictability_match_changelist")
        return format_html(
            '<a href="{0}?winner={1}">{2} won</a>, <a href="{0}?loser={1}">{3} lost</a>',
            *(url, player.pk, player.wins.count(), player.losses.count()),
        )


@admin.register(IdentityQuestion)
class IdentityQuestionAdmin(ReadOnlyAdmin):
    list_display = ["first_description", "second_description", "reason", "tour", "answer"]
    list_filter = ["answer", "tour"]
    search_fields = ["first_description", "second_description"]
    ordering = [
        Case(When(answer=Answer.OPEN.value, then=0), default=1),
        F("last_season").desc(nulls_last=True),
        "id",
    ]
    actions = ["merge", "separate", "undo"]
    readonly_fields = ["players"]
    fields = [
        *("first_description", "second_description", "players", "reason"),
        *("answer", "decided_by", "decided_at"),
    ]

    def has_answer_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("predictability.change_identityquestion")

    @admin.action(description="Merge: they are one person", permissions=["answer"])
    def merge(self, request: HttpRequest, queryset: QuerySet[IdentityQuestion]) -> None:
        self._answer(request, queryset, Answer.MERGED)

    @admin.action(description="Separate: they are two people", permissions=["answer"])
    def separate(self, request: HttpRequest, queryset: QuerySet[IdentityQuestion]) -> None:
        self._answer(request, queryset, Answer.SEPARATE)

    @admin.action(description="Undo the answer", permissions=["answer"])
    def undo(self, request: HttpRequest, queryset: QuerySet[IdentityQuestion]) -> None:
        self._answer(request, queryset, Answer.OPEN)

    def _answer(
        self, request: HttpRequest, questions: QuerySet[IdentityQuestion], decision: Answer
    ) -> None:
        tours = []
        for question in questions:
            if answer(request, question.tour, (question.first, question.second), decision):
                self.log_change(request, question, f"Answer: {decision.label}")
                tours.append(question.tour)
        queue_corrections(request, tours)

    def players(self, question: IdentityQuestion) -> str:
        ids = SourceId.objects.filter(tour=question.tour, ref__in=(question.first, question.second))
        links = (
            (reverse("admin:predictability_player_change", args=[i.player_id]), i.player, i.ref)
            for i in ids.order_by("ref")
        )
        return format_html_join("", '<div><a href="{}">{}</a> ({})</div>', links)

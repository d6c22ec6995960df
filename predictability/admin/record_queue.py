"""What the record leaves to staff: names that it cannot settle, and entries that it cannot join."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html_join

from predictability import runs
from predictability.admin.read_only import ReadOnlyAdmin
from predictability.models.fixtures import FixtureName, FixtureNameQuerySet, WaitingFixture
from predictability.models.matches import Match
from predictability.models.players import Player
from predictability.models.record import Grade, Ruling
from predictability.queries.names import resolver
from predictability.queries.namesakes import bearers_who_played
from predictability.record.entries import NOTE_LENGTH, Status
from predictability.record.events import REACH
from predictability.wording import counted


class QueueAdmin(ReadOnlyAdmin):
    """The pipeline adds the rows, and operators settle them."""

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("predictability.operate")


class PlayerChoice(forms.ModelChoiceField[Player]):
    def label_from_instance(self, player: Player) -> str:
        career = f"{player.first_season}–{player.last_season}" if player.last_season else ""
        facts = ", ".join(filter(None, (player.country, career, f"id {player.public_id}")))
        return f"{player.name} ({facts})"


class NameForm(forms.ModelForm[FixtureName]):
    suggested = PlayerChoice(
        Player.objects.none(),
        widget=forms.RadioSelect,
        required=False,
        blank=True,
        empty_label="None of these",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        names, name = resolver(self.instance.tour), self.instance.name
        bearers = names.resolve(name).candidates
        likely = bearers if self.instance.scope else [*bearers, *names.suggest(name)]
        self.fields["suggested"].queryset = Player.objects.filter(pk__in=likely).order_by("name")  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        player = data["player"] = data.get("suggested") or data.get("player")
        if player and player.tour != self.instance.tour:
            raise forms.ValidationError(
                f"{player} is not on the {self.instance.tour.upper()} tour."
            )
        if player and data.get("newcomer"):
            raise forms.ValidationError("Choose a player or tick newcomer, not both.")
        return data


@admin.register(FixtureName)
class FixtureNameAdmin(QueueAdmin):
    form = NameForm
    list_display = ["name", "tour", "scope", "player", "newcomer"]
    list_filter = [("player", admin.EmptyFieldListFilter), "newcomer", "tour"]
    list_select_related = ["player"]
    ordering = ["newcomer", "-pk"]
    search_fields = ["name"]
    fields = ["name", "tour", "scope", "suggested", "player", "newcomer"]
    readonly_fields = ["name", "tour", "scope"]
    autocomplete_fields = ["player"]
    actions = ["settle_by_results"]

    @admin.action(description="Choose the player who played that match", permissions=["change"])
    @transaction.atomic
    def settle_by_results(self, request: HttpRequest, names: FixtureNameQuerySet) -> None:
        waiting = list(names.waiting())
        settled = dict(bearers_who_played(waiting))
        for name, player in settled.items():
            name.player_id = player
        FixtureName.objects.bulk_update(settled, ["player"])
        for tour in {name.tour for name in settled}:
            runs.queue("recompute", {"tour": tour}, request.user)
        self.message_user(
            request, f"The results settled {len(settled):,} of {counted(len(waiting), 'name')}."
        )

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """A name that is still needed comes back by itself."""
        return self.has_change_permission(request)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        editable = self.has_change_permission(request)
        return [field for field in self.fields if editable or field != "suggested"]

    def save_model(self, request: HttpRequest, obj: FixtureName, form: Any, change: bool) -> None:
        if not form.has_changed():
            return
        obj.save()
        # An earlier choice may have been wrong, so entries that have not joined ask again.
        unjoined = Grade.objects.filter(tour=obj.tour, match_id=None)
        unjoined.filter(entry__player1=obj.name).update(player1=None)
        unjoined.filter(entry__player2=obj.name).update(player2=None)
        runs.queue("publish_waiting", user=request.user)
        runs.queue("recompute", {"tour": obj.tour}, request.user)


@admin.register(WaitingFixture)
class WaitingFixtureAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "tour", "reason"]
    list_display_links = None

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """It is not in the record yet, so a mistyped one can be taken back."""
        return request.user.has_perm("predictability.operate")


class MatchChoice(forms.ModelChoiceField[Match]):
    def label_from_instance(self, match: Match) -> str:
        return f"{match}, {match.score} ({match.day or f'event began {match.event.start}'})"


class RulingForm(forms.ModelForm[Grade]):
    match = MatchChoice(
        Match.objects.none(),
        widget=forms.RadioSelect,
        required=False,
        blank=True,
        empty_label="None of these",
        help_text="These two players' matches around that date. A late entry stays late.",
    )
    void_reason = forms.CharField(
        label="Or void it, because",
        max_length=NOTE_LENGTH,
        required=False,
        help_text="The reason is made public. Leave both empty to take a ruling back.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        grade = self.instance
        pair = [player.current for player in (grade.player1, grade.player2) if player]
        matches = Match.objects.filter(
            winner__in=pair,
            loser__in=pair,
            event__start__range=(grade.day - REACH, grade.day + REACH),
        )
        self.fields["match"].queryset = matches.select_related("event", "winner", "loser")  # type: ignore[attr-defined]
        if ruling := Ruling.objects.filter(pk=grade.pk).first():
            self.initial.update(match=grade.match_id, void_reason=ruling.void_reason)

    def clean(self) -> None:
        if self.cleaned_data.get("match") and self.cleaned_data.get("void_reason"):
            raise forms.ValidationError("Choose a match or give a reason, not both.")


@admin.register(Grade)
class UnmatchedAdmin(QueueAdmin):
    form = RulingForm
    list_display = ["__str__", "tour", "status", "reason"]
    list_filter = ["tour", "status"]
    list_select_related = ["entry"]
    ordering = ["-day"]
    search_fields = ["entry__player1", "entry__player2", "entry__event"]
    readonly_fields = ["entry", "status", "reason", "names_to_settle"]

    def names_to_settle(self, grade: Grade) -> str:
        named = [grade.entry.player1, grade.entry.player2]
        waiting = FixtureName.objects.waiting().filter(tour=grade.tour, name__in=named)
        links = (
            (reverse("admin:predictability_fixturename_change", args=[name.pk]), name, name.scope)
            for name in waiting
        )
        return format_html_join("", '<a href="{}">{}</a> {}<br>', links) or "None"

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        editable = ["match", "void_reason"] if self.has_change_permission(request) else []
        return [*self.readonly_fields, *editable]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Grade]:
        ruled = Ruling.objects.values("pk")
        return Grade.objects.filter(Q(status=Status.UNMATCHED.value) | Q(pk__in=ruled))

    def save_model(self, request: HttpRequest, obj: Grade, form: Any, change: bool) -> None:
        if match := form.cleaned_data["match"]:
            Ruling(obj.pk, match.season, match.event.key, match.round).save()
        elif reason := form.cleaned_data["void_reason"]:
            Ruling(obj.pk, void_reason=reason).save()
        else:
            Ruling.objects.filter(pk=obj.pk).delete()
        runs.queue("recompute", {"tour": obj.tour}, request.user)

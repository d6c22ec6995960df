"""Recording what staff decide about results. A run then applies it, as every import will."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html

from predictability import runs
from predictability.models.imports import Answer, Correction, IdentityQuestion, Subject
from predictability.models.matches import Match
from predictability.models.players import SourceId


def queue_corrections(request: HttpRequest, tours: Iterable[str]) -> None:
    user: Any = request.user
    for tour in sorted(set(tours)):
        runs.queue("apply_corrections", {"tour": tour}, user)
        link = format_html('<a href="{}">Operations</a>', reverse("admin:operations"))
        text = "Saved. A run now updates the {} results: follow it under {}."
        messages.success(request, format_html(text, tour.upper(), link))


def _stamp(request: HttpRequest) -> dict[str, Any]:
    return {"decided_by": request.user, "decided_at": timezone.now()}


def answer(request: HttpRequest, tour: str, refs: Iterable[str], decision: Answer) -> bool:
    """Record whether two source ids are one person. False if they cannot be."""
    first, second = sorted(refs)
    ids = {i.ref: i for i in SourceId.objects.filter(tour=tour, ref__in=(first, second))}
    if decision is Answer.MERGED and len(ids) == 2:
        one, other = (source_id.player for source_id in ids.values())
        meetings = Match.objects.filter(Q(winner=one, loser=other) | Q(winner=other, loser=one))
        if meeting := meetings.first():
            messages.error(request, f"Not merged, because they played each other: {meeting}.")
            return False
    described = {ref: f"{source_id.player} ({ref})" for ref, source_id in ids.items()}
    decided = {"answer": decision.value, **_stamp(request)}
    IdentityQuestion.objects.update_or_create(
        tour=tour,
        first=first,
        second=second,
        defaults=decided,
        create_defaults={
            "first_description": described.get(first, first),
            "second_description": described.get(second, second),
            "reason": "Raised by staff",
            **decided,
        },
    )
    return True


class CorrectionForm(forms.ModelForm[Any]):
    note = forms.CharField(max_length=400, required=False, help_text="Why, and on what evidence.")
    not_values: tuple[str, ...] = ("note",)

    def changes(self) -> dict[str, Any]:
        """The edited fields, as JSON values."""
        values = {k: self.cleaned_data[k] for k in self.changed_data if k not in self.not_values}
        return {k: v.isoformat() if hasattr(v, "isoformat") else v for k, v in values.items()}


class CorrectableAdmin(admin.ModelAdmin[Any]):
    """Saving writes a correction instead of the row, which the next import would overwrite."""

    subject: Subject
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def target(self, row: Any) -> dict[str, str]:
        raise NotImplementedError

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if not (changes := form.changes()):
            if form.changed_data == ["note"]:
                self._save_note(request, obj, form.cleaned_data["note"])
            return
        row = self.model.objects.get(pk=obj.pk)  # As it stands: the form has edited `obj`.
        correction = self._correction_of(row) or Correction(
            tour=row.tour,
            subject=self.subject.value,
            subject_id=row.pk,
            season=getattr(row, "season", None),
            target=self.target(row),
            description=str(row)[:400],
        )
        correction.changes |= changes
        correction.note = form.cleaned_data["note"] or correction.note
        correction.applied = None
        for name, value in _stamp(request).items():
            setattr(correction, name, value)
        correction.save()
        queue_corrections(request, [row.tour])

    def _save_note(self, request: HttpRequest, row: Any, note: str) -> None:
        """A note changes no result, so it needs no run."""
        if correction := self._correction_of(row):
            correction.note = note
            correction.save(update_fields=["note"])
            messages.success(request, "The note is saved.")
        else:
            messages.warning(request, "The note was not saved: there is no correction to explain.")

    def response_change(self, request: HttpRequest, obj: Any) -> HttpResponse:
        """Leave out Django's "was changed", which is not true until the run ends."""
        if "_continue" in request.POST:
            return redirect(request.get_full_path())
        return self.response_post_save_change(request, obj)

    def _correction_of(self, row: Any) -> Correction | None:
        return Correction.objects.filter(subject=self.subject, subject_id=row.pk).last()

    @admin.display(description="Correction")
    def correction(self, row: Any) -> str:
        if (correction := self._correction_of(row)) is None:
            return "None. What you change here takes precedence over every import."
        url = reverse("admin:predictability_correction_change", args=[correction.pk])
        state = "In force" if correction.applied else "Waiting for its run"
        return format_html('<a href="{}">{}</a>: {}', url, state, correction.summary)

"""The published record, which staff can read and add to, and never change."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path
from django.utils import timezone

from predictability import runs
from predictability.admin.operations_forms import SeveralFilesField
from predictability.admin.operators import for_operators
from predictability.admin.read_only import ReadOnlyAdmin
from predictability.models.record import Entry
from predictability.queries.operations import waiting_for_staff
from predictability.queries.record import imports
from predictability.record import entries
from predictability.record.announcements import FIXTURE_FIELDS, START_HELP, as_file
from predictability.record.entries import Kind, Status
from predictability.record.timing import Start
from predictability.tennis import ROUND_ORDER, Surface, Tour
from predictability.wording import ROUND_NAMES

ROUNDS = [(code, ROUND_NAMES.get(code, "Not known")) for code in sorted(ROUND_ORDER, key=bool)]


class FixtureForm(forms.Form):
    tour = forms.ChoiceField(choices=Tour.choices())
    event = forms.CharField(max_length=entries.EVENT_LENGTH)
    round = forms.ChoiceField(choices=ROUNDS, required=False)
    surface = forms.ChoiceField(choices=Surface.choices())
    starts_at = forms.CharField(label="Start", max_length=40, help_text=START_HELP)
    player1 = forms.CharField(label="Player", max_length=entries.NAME_LENGTH)
    player2 = forms.CharField(label="Opponent", max_length=entries.NAME_LENGTH)

    def clean_starts_at(self) -> str:
        try:
            start = Start.from_iso(self.cleaned_data["starts_at"])
        except ValueError as error:
            raise forms.ValidationError("That is not a date in the form shown.") from error
        if start.earliest <= timezone.now():
            raise forms.ValidationError(
                "That time has passed."
                if start.at
                else "Play on that date may have begun. Add a time."
            )
        return str(start)


class FilesForm(forms.Form):
    uploads = SeveralFilesField(label="Files")


class RetractionForm(forms.Form):
    batch = forms.TypedChoiceField(label="Import", coerce=int)
    reason = forms.CharField(max_length=entries.NOTE_LENGTH, help_text="It is made public.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.imports = imports()
        self.fields["batch"].widget.choices = self.fields["batch"].choices = [  # type: ignore[attr-defined]
            (each["batch"], f"No. {each['batch']}: {each['note']}")
            for each in self.imports
            if not each["retraction"]
        ]


# Each button's form, and the kind of run that it queues.
ACTIONS: dict[str, tuple[type[forms.Form], str]] = {
    "fixture": (FixtureForm, "import_fixtures"),
    "fixtures": (FilesForm, "import_fixtures"),
    "predictions": (FilesForm, "import_predictions"),
    "retraction": (RetractionForm, "retract_import"),
    "feed": (forms.Form, "poll_feed"),
}


def publish_page(request: HttpRequest) -> HttpResponse:
    shown = {name: form(prefix=name) for name, (form, _) in ACTIONS.items()}
    if (chosen := request.POST.get("do", "")) in ACTIONS:
        form_class, kind = ACTIONS[chosen]
        form = shown[chosen] = form_class(request.POST, request.FILES, prefix=chosen)
        if form.is_valid():
            params = dict(form.cleaned_data)
            files = params.pop("uploads", [])
            if isinstance(form, FixtureForm):
                params, files = {}, [as_file("form.csv", [params])]
            messages.success(request, f"Queued: {runs.request(kind, params, request.user, files)}.")
            return redirect("admin:operations")
    context = {
        **admin.site.each_context(request),
        "title": "Fixtures and predictions",
        "forms": shown,
        "columns": ", ".join(FIXTURE_FIELDS),
        "has_key": bool(settings.LIVETENNISAPI_KEY),
        "waiting": waiting_for_staff(),
    }
    return render(request, "admin/record/publish.html", context)


@admin.register(Entry)
class EntryAdmin(ReadOnlyAdmin):
    list_display = ["id", "__str__", "tour", "chance", "status", "kind", "published_at"]
    list_filter = ["kind", "tour", "grade__status"]
    list_select_related = ["grade"]
    search_fields = ["player1", "player2", "event"]
    fields = [*entries.Line._fields, "status"]

    def get_urls(self) -> list[URLPattern]:
        return [path("publish/", for_operators(publish_page), name="publish"), *super().get_urls()]

    @admin.display(description="chance of player 1", ordering="p_player1")
    def chance(self, entry: Entry) -> str:
        return "" if entry.p_player1 is None else f"{entry.p_player1:.1%}"

    def status(self, entry: Entry) -> str:
        if entry.kind == Kind.RETRACTION or not hasattr(entry, "grade"):
            return ""
        return ": ".join(filter(None, (Status(entry.grade.status).label, entry.grade.reason)))

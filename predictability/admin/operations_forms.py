from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from predictability.models.record import Grade
from predictability.queries.stored import tours_with_results
from predictability.sources.files import MAX_FILE_BYTES, MEGABYTE, too_large
from predictability.tennis import FIRST_BOARD_SEASON, Source, Tour

SOURCES = [("", "Automatic"), *Source.choices()]


class TourForm(forms.Form):
    tour = forms.ChoiceField(choices=Tour.choices())


class RecomputeForm(forms.Form):
    tour = forms.ChoiceField(choices=Tour.choices(), required=False)
    season = forms.IntegerField(min_value=FIRST_BOARD_SEASON, max_value=9999, required=False)


class PinForm(TourForm):
    season = forms.IntegerField(min_value=FIRST_BOARD_SEASON, max_value=9999)
    source = forms.ChoiceField(choices=SOURCES, required=False)

    def clean(self) -> None:
        if self.errors:
            return
        tour, season, source = (self.cleaned_data[name] for name in ("tour", "season", "source"))
        tours_with_results([tour], season)
        on_record = Grade.objects.scored().filter(tour=tour, season=season, counted=True)
        if source == Source.PUBLISHED and not on_record.exists():
            raise forms.ValidationError(
                "That season has no published predictions, so its board would be empty."
            )


class SyncForm(forms.Form):
    do = forms.ChoiceField(choices=[(value, value) for value in ("now", "on", "off")])


class SeveralFilesInput(forms.FileInput):
    allow_multiple_selected = True


class SeveralFilesField(forms.FileField):
    widget = SeveralFilesInput

    def clean(self, data: Any, initial: Any = None) -> list[tuple[str, bytes]]:
        if not data:
            raise forms.ValidationError("Choose at least one file.")
        return [self._read(upload) for upload in data]

    def _read(self, upload: "UploadedFile[bytes]") -> tuple[str, bytes]:
        name = upload.name or ""
        if (upload.size or 0) > MAX_FILE_BYTES:
            raise forms.ValidationError(str(too_large(name, f"{MAX_FILE_BYTES // MEGABYTE} MB")))
        return name, upload.read()


class UploadForm(forms.Form):
    results = SeveralFilesField(label="Files")
    tour = forms.ChoiceField(
        choices=[("", "As the file's name says"), *Tour.choices()], required=False
    )
    dry_run = forms.BooleanField(
        label="Only report what would change", label_suffix="", required=False
    )
    force = forms.BooleanField(
        label="Accept a revised file that lost many rows", label_suffix="", required=False
    )

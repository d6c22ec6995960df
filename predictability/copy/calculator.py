"""The explainer's calculator: some favourites' chances and a count of upsets in, a reading out."""

import re
from collections.abc import Mapping
from typing import Any

from django import forms
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from predictability.charts.lessons import distribution_chart
from predictability.stats.upsets import MIN_MATCHES
from predictability.stats.what_if import EXAMPLE_FAVOURITES, what_if
from predictability.tennis import Reading
from predictability.wording import counted

MAX_MATCHES = 200
MAX_CHARACTERS = 2000
EXAMPLE = {"favourites": ", ".join(map(str, EXAMPLE_FAVOURITES)), "upsets": "2"}
# With a comma between them, these digits cannot be two favourites.
DECIMAL_COMMA = re.compile(r"0,\d+%?|\d\d,(\d|[0-4]\d|\d{3,})%?")


def _entries(text: str) -> list[str]:
    groups = re.findall(r"[^\s;]+", re.sub(r"\s+%", "%", text))
    entries = []
    for group in (group.strip(",") for group in groups):
        if DECIMAL_COMMA.fullmatch(group):
            entries.append(group.replace(",", "."))
        elif len(groups) > 1 and re.fullmatch(r"\d\d,\d\d%?", group):
            raise forms.ValidationError(
                f"“{group}” could be one chance or two. Write {group.replace(',', '.')} "
                f"or {group.replace(',', ', ')}."
            )
        else:
            entries += filter(None, group.split(","))
    return entries


def _percentage(entry: str) -> float:
    try:
        value = float(entry.removesuffix("%"))
    except ValueError:
        raise forms.ValidationError(f"“{entry[:20]}” is not a number.") from None
    if value < 1 and not entry.endswith("%"):
        value *= 100
    if not 50 <= value < 100:
        raise forms.ValidationError(
            f"“{entry[:20]}” cannot be a favourite’s chance, which is from 50% to just under 100%."
        )
    return value


class CalculatorForm(forms.Form):
    favourites = forms.CharField(
        max_length=MAX_CHARACTERS,
        error_messages={
            "required": "Type the favourite’s chance in each match, such as 80, 65, 55.",
            "max_length": f"That is too long: the calculator takes up to {MAX_MATCHES} matches.",
        },
    )
    upsets = forms.IntegerField(
        min_value=0,
        error_messages=dict.fromkeys(
            ("required", "invalid", "min_value"), "Type a whole number of upsets, 0 or more."
        ),
    )
    even = 0

    def clean_favourites(self) -> list[float]:
        chances = [_percentage(entry) for entry in _entries(self.cleaned_data["favourites"])]
        if len(chances) > MAX_MATCHES:
            raise forms.ValidationError(self.fields["favourites"].error_messages["max_length"])
        self.even = chances.count(50)
        if self.even == len(chances):
            raise forms.ValidationError("At least one match needs a favourite, above 50%.")
        return [chance for chance in chances if chance != 50]

    def clean_upsets(self) -> int:
        upsets: int = self.cleaned_data["upsets"]
        favourites = self.cleaned_data.get("favourites")
        if favourites and upsets > len(favourites):
            matches = counted(len(favourites), "match", "matches")
            raise forms.ValidationError(
                f"There cannot be more upsets than the {matches} with a favourite."
            )
        return upsets


def calculator(query: Mapping[str, Any] | None) -> SafeString:
    query = query or {}
    form = CalculatorForm(query if EXAMPLE.keys() & query.keys() else EXAMPLE)
    context: dict[str, Any] = {"form": form, "preview": "preview" in query}
    if form.is_valid():
        case = what_if(**form.cleaned_data)
        context |= {
            "case": case,
            "flag": next(iter(case.readings - {Reading.ON_SERVE}), ""),
            "tail": case.tail * 100,
            "min_matches": MIN_MATCHES,
            "chart": distribution_chart(case, marked=True),
        }
    return render_to_string("copy/calculator.html", context)

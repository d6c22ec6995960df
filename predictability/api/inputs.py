"""What a request may say. A value that cannot be used is refused by name, never ignored."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db.models import Expression, F, OrderBy
from django.http import QueryDict
from rest_framework import serializers

from predictability.tennis import ROUND_ORDER, Surface, Tour


class Strict(serializers.Serializer[Any]):
    """An unknown name is refused."""

    def to_internal_value(self, data: Any) -> Any:
        # A misspelt filter would otherwise give a wrong answer that looks right.
        if isinstance(data, Mapping) and (unknown := data.keys() - self.fields.keys()):
            message = f"Unknown name. Known here: {', '.join(self.fields) or 'none'}."
            raise serializers.ValidationError({min(unknown): [message]})
        return super().to_internal_value(data)

    def read_query(self, query: QueryDict) -> dict[str, Any]:
        """Keeps no state, so one instance serves every request."""
        given = {}
        for name, values in query.lists():
            # Clients add these by habit: a cache-buster, and a format that is always JSON.
            if name.startswith("_") or (name, values) == ("format", ["json"]):
                continue
            if len(values) > 1:
                raise serializers.ValidationError({name: ["Give it only once."]})
            if value := str(values[0]).strip():
                given[name] = value
        valid: dict[str, Any] = self.run_validation(given)
        return valid


class Choice(serializers.ChoiceField):
    """Any letter case will do, and the error lists what is allowed."""

    def __init__(self, choices: Iterable[str], **options: Any) -> None:
        self.by_lower_case = {choice.lower(): choice for choice in choices}
        super().__init__(list(self.by_lower_case.values()), **options)

    def to_internal_value(self, data: Any) -> str:
        if isinstance(data, str) and data.lower() in self.by_lower_case:
            return self.by_lower_case[data.lower()]
        raise serializers.ValidationError(f"Choose from {', '.join(self.choices)}.")


def tour_filter() -> Choice:
    return Choice(Tour.values(), required=False)


def surface_filter() -> Choice:
    return Choice(Surface.values(), required=False)


def round_filter() -> Choice:
    return Choice([code for code in ROUND_ORDER if code], required=False)


def season_filter() -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1000, max_value=9999, required=False)


def country_filter() -> serializers.RegexField:
    return serializers.RegexField(
        "^[A-Za-z]{3}$",
        required=False,
        help_text="A three-letter code, such as ESP.",
        error_messages={"invalid": "Give a three-letter code, such as ESP."},
    )


def id_filter(help_text: str) -> serializers.CharField:
    return serializers.CharField(max_length=160, required=False, help_text=help_text)


def sort_by(names: Iterable[str], default: str) -> Choice:
    choices = [sign + name for name in names for sign in ("", "-")]
    return Choice(choices, default=default, help_text="A leading minus descends.")


def ordering(query: Mapping[str, Any], sorts: Mapping[str, F | Expression]) -> OrderBy:
    return OrderBy(sorts[query["sort"].lstrip("-")], descending=query["sort"].startswith("-"))


class DateRange(Strict):
    date_from = serializers.DateField(required=False, help_text="The first date to include.")
    date_to = serializers.DateField(required=False, help_text="The last date to include.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if {"date_from", "date_to"} <= attrs.keys() and attrs["date_from"] > attrs["date_to"]:
            raise serializers.ValidationError({"date_to": ["It is before date_from."]})
        return attrs


def lookups(query: Mapping[str, Any], **by_name: str) -> dict[str, Any]:
    """The arguments of `filter()`, for those of the named parameters that were given."""
    return {lookup: query[name] for name, lookup in by_name.items() if name in query}

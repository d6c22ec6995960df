"""Lists that stay quick over a million rows."""

from functools import cached_property
from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from predictability.models.matches import Event, Season
from predictability.models.players import Player

MOST_COUNTED = 10_000
MAX_SEARCH_WORDS = 6


class CappedPaginator(Paginator[Any]):
    """Stops counting early. Search and filters lead to the rest."""

    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return int(rows.order_by().values("pk")[:MOST_COUNTED].count())


class SeasonFilter(admin.SimpleListFilter):
    """Takes its choices from the seasons, where Django's own would read every row."""

    title = parameter_name = "season"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        years = Season.objects.order_by("-year").values_list("year", flat=True).distinct()
        return [(str(year), str(year)) for year in years]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        year = self.value()
        if year is None:
            return queryset
        return (
            queryset.filter(season=year) if year in dict(self.lookup_choices) else queryset.none()
        )


def search_matches(matches: QuerySet[Any], text: str, season: str = "season") -> QuerySet[Any]:
    """Each word is a year, or part of a name. Names are compared once, not once for each match."""
    for word in text.replace("\0", " ").split()[:MAX_SEARCH_WORDS]:
        if len(word) == 4 and word.isascii() and word.isdigit():
            matches = matches.filter(**{season: word})
            continue
        named = Q(name__icontains=word)
        if len(word) < 3:  # A letter or two are in most names, unless they stand alone.
            named = Q(name__istartswith=f"{word} ") | Q(name__iendswith=f" {word}")
            named |= Q(name__icontains=f" {word} ")
        players, events = Player.objects.filter(named), Event.objects.filter(named)
        matches = matches.filter(Q(winner__in=players) | Q(loser__in=players) | Q(event__in=events))
    return matches

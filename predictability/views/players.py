"""A player's season, a player's list of seasons, and finding a player."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from predictability import wording
from predictability.caching import public_page
from predictability.charts.season import player_chart
from predictability.db.prepared import prepared
from predictability.downloads import csv_response, wants_csv
from predictability.models.players import Player
from predictability.models.results import Verdict
from predictability.queries.boards import player_season, seasons_of, years_of
from predictability.queries.matches import Result, by_surface, matches_of, predictions_of
from predictability.queries.search import directory
from predictability.queries.tables import (
    PREDICTION_COLUMNS,
    PROVENANCE,
    VERDICT_COLUMNS,
    provenance,
    table,
)
from predictability.tennis import Surface
from predictability.views.lookup import board_or_404
from predictability.views.rows import career_rows, player_match_rows, surface_rows

SEARCH_RESULTS = 40


class Subset(NamedTuple):
    """The matches behind one of a profile's numbers."""

    label: str
    holds: Callable[[Result, Verdict], bool]


def _on(surface: str) -> Subset:
    return Subset(surface.capitalize(), lambda match, _: (match.surface or "unknown") == surface)


SUBSETS = {
    "": Subset("All", lambda match, verdict: True),
    "upsets": Subset("Upsets", lambda match, _: match.upset),
    "scored": Subset("Scored", lambda m, verdict: m.upset and m.winner_id == verdict.player_id),
    "suffered": Subset("Suffered", lambda m, verdict: m.upset and m.winner_id != verdict.player_id),
    "cluster": Subset(
        "Cluster month", lambda m, verdict: m.date.replace(day=1) == verdict.cluster_month
    ),
    **{surface: _on(surface) for surface in (*Surface.values(), "unknown")},
}


@public_page
def profile(request: HttpRequest, tour: str, season: int, slug: str) -> HttpResponse:
    board = board_or_404(tour, season)
    verdict = player_season(board, slug)
    if verdict is None:
        return redirect(f"{board.get_absolute_url()}{_current_slug(tour, slug)}/")
    show = request.GET.get("show", "")
    if show not in SUBSETS:
        raise Http404
    matches = matches_of(verdict)
    surfaces = by_surface(matches)
    holds = SUBSETS[show].holds
    if wants_csv(request):
        name = f"{tour}-{season}-{slug}"
        if request.GET.get("table") == "surfaces":
            header = [*PROVENANCE, "surface", "matches", "upsets", "expected"]
            return csv_response(
                f"{name}-surfaces.csv", header, ((*provenance(board), *row) for row in surfaces)
            )
        header, rows = table(predictions_of(verdict), PREDICTION_COLUMNS)
        kept = (row for row, match in zip(rows, matches, strict=True) if holds(match, verdict))
        return csv_response(f"{name}.csv", header, kept)
    url = verdict.get_absolute_url()
    context = {
        "title": f"{verdict.player.name} in {season}: "
        f"{wording.finding(verdict.upsets, verdict.expected)}",
        "description": wording.summary(verdict),
        "canonical": url,
        "preview": f"{url}preview.png",
        "board": board,
        "verdict": verdict,
        "chart": player_chart(verdict, matches, height=340),
        "surface_rows": surface_rows(url, surfaces),
        "show": show,
        "subsets": [
            (name, subset.label, count)
            for name, subset in SUBSETS.items()
            if (count := sum([subset.holds(match, verdict) for match in matches])) or name == show
        ],
        "rows": player_match_rows(verdict, (m for m in matches if holds(m, verdict))),
        "seasons": years_of(tour, verdict.player_id),
    }
    return render(request, "players/profile.html", context)


def _current_slug(tour: str, slug: str) -> str:
    """Where a renamed or merged player went: for now, since a merge can be undone."""
    player = Player.objects.at_slug(tour, slug)
    if player is None or player.slug == slug:
        raise Http404
    return player.slug


@prepared
def _player_at(tour: str, slug: str) -> QuerySet[Player, Any]:
    return Player.objects.filter(tour=tour, slug=slug).values_list("pk")


@public_page
def seasons(request: HttpRequest, tour: str, slug: str) -> HttpResponse:
    verdicts = [season for (pk,) in _player_at(tour, slug) for season in seasons_of(tour, pk)]
    if not verdicts:
        return redirect(f"/players/{tour}/{_current_slug(tour, slug)}/")
    if wants_csv(request):
        rows = Verdict.objects.filter(pk__in=[v.pk for v in verdicts]).order_by("-board__season")
        return csv_response(f"{tour}-{slug}.csv", *table(rows, VERDICT_COLUMNS))
    player = verdicts[0].player
    context = {
        "title": f"{player.name}, season by season",
        "description": f"Upsets against expected in each of {player.name}'s seasons.",
        "canonical": f"/players/{tour}/{slug}/",
        "player": player,
        "latest": verdicts[0].board,
        "rows": career_rows(verdicts, slug),
    }
    return render(request, "players/seasons.html", context)


@public_page
def search(request: HttpRequest) -> HttpResponse:
    text = request.GET.get("q", "").strip()
    found = directory().search(text, limit=SEARCH_RESULTS)
    context = {"title": "Find a player", "text": text, "found": found}
    return render(request, "players/search.html", context)


@public_page
def suggest(request: HttpRequest) -> HttpResponse:
    """Links for the masthead, or options for a field that htmx names in `field`."""
    field = request.GET.get("field")
    text = request.GET.get(field or "q", "").strip()
    template = "players/options.html" if field else "players/found.html"
    return render(request, template, {"text": text, "found": directory().search(text)})

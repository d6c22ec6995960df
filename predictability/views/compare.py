"""Two player-seasons on one page, on one scale."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from predictability import wording
from predictability.caching import public_page
from predictability.charts.season import common_top, player_chart
from predictability.downloads import csv_response, wants_csv
from predictability.models.results import Verdict
from predictability.queries.boards import latest_board, live_boards, player_season
from predictability.queries.matches import matches_of
from predictability.queries.search import Found
from predictability.queries.tables import VERDICT_COLUMNS, table
from predictability.tennis import Tour
from predictability.views.pickers import pickers


@public_page
def compare(request: HttpRequest) -> HttpResponse:
    fields, verdicts, errors = [], [], []
    for picker in pickers(request):
        season = request.GET.get(f"season{picker.number}", "")
        fields.append((picker, season))
        if picker.player and (verdict := _season_of(picker.player, season)):
            verdicts.append(verdict)
        elif picker.player:
            errors.append(
                f"{picker.player.name} has no counted match in {season}. Their seasons run from "
                f"{picker.player.first_season} to {picker.player.last_season}."
            )
    if len(verdicts) < 2:
        verdicts = []
    elif wants_csv(request):
        rows = Verdict.objects.filter(pk__in=[verdict.pk for verdict in verdicts]).order_by("pk")
        return csv_response("comparison.csv", *table(rows, VERDICT_COLUMNS))
    top = common_top(verdicts)
    names = " and ".join(f"{v.player.name} {v.board.season}" for v in verdicts)
    context = {
        "title": names or "Compare two seasons",
        "description": " ".join(map(wording.summary, verdicts)),
        "fields": fields,
        "errors": errors,
        "seasons": sorted(
            {str(y) for tour in Tour.values() for y in live_boards(tour)}, reverse=True
        ),
        "sides": [(v, player_chart(v, matches_of(v), height=240, top=top)) for v in verdicts],
    }
    return render(request, "players/compare.html", context)


def _season_of(player: Found, season: str) -> Verdict | None:
    """Without a season, the player's latest, unless nobody has a verdict in it yet."""
    boards = {str(year): board for year, board in live_boards(player.tour).items()}
    latest = latest_board(player.tour)
    defaults = [min(player.last_season, latest.season), player.last_season] if latest else []
    for year in [season] if season else map(str, defaults):
        if year in boards and (verdict := player_season(boards[year], player.slug)):
            return verdict
    return None

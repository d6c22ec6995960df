"""A tour's board for one season."""

from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.safestring import SafeString

from predictability import wording
from predictability.caching import per_version, public_page
from predictability.charts.funnel import describe_funnel, funnel_plot
from predictability.charts.season import common_top, player_chart
from predictability.db.prepared import prepared
from predictability.downloads import csv_response, wants_csv
from predictability.models.results import Board, Verdict
from predictability.queries.boards import Standing, extremes, latest_board, live_boards, standings
from predictability.queries.matches import matches_of
from predictability.queries.tables import VERDICT_COLUMNS
from predictability.stats.upsets import MIN_MATCHES
from predictability.tennis import Reading
from predictability.views.board_filter import BoardFilter, Selection
from predictability.views.rows import standing_rows

CSV_COLUMNS = {**VERDICT_COLUMNS, "slug": "player__slug"}


class Extreme(NamedTuple):
    title: str
    verdict: Verdict
    chart: SafeString


@per_version
def extreme_cards(board: Board) -> list[Extreme]:
    verdicts = extremes(board)
    titles = (
        ["Most predictable", "Least predictable"] if len(verdicts) > 1 else ["The only verdict"]
    )
    top = common_top(verdicts)
    return [
        Extreme(title, verdict, player_chart(verdict, matches_of(verdict), height=170, top=top))
        for title, verdict in zip(titles, verdicts, strict=False)
    ]


@per_version
def _funnel(board: Board) -> SafeString:
    ranked = standings(board.pk)[: board.ranked]
    return funnel_plot(ranked).described(describe_funnel(board)).html()


@public_page
def latest(request: HttpRequest, tour: str) -> HttpResponse:
    season = request.GET.get("season", "")
    if len(season) == 4 and season.isdecimal():
        return redirect(f"/{tour}/{season}/")
    found = latest_board(tour)
    return _board_page(request, found) if found else _no_board_page(request, tour, None)


@public_page
def board(request: HttpRequest, tour: str, season: int) -> HttpResponse:
    boards = live_boards(tour)
    if season in boards:
        return _board_page(request, boards[season])
    if boards and max(boards) < season <= timezone.now().year:
        return _no_board_page(request, tour, season)
    raise Http404


def _no_board_page(request: HttpRequest, tour: str, season: int | None) -> HttpResponse:
    title = f"No {tour.upper()} results yet" + (f" for {season}" if season else "")
    context = {"title": title, "last": latest_board(tour)}
    return render(request, "boards/empty.html", context)


def _board_page(request: HttpRequest, board: Board) -> HttpResponse:
    selection, errors = Selection(), []
    if request.GET.keys() & BoardFilter.base_fields.keys():
        form = BoardFilter(request.GET)
        errors = [f"{field.label}: {error}" for field in form for error in field.errors]
        selection = Selection(**form.cleaned_data)
    everyone = standings(board.pk)
    ranked = selection.apply(everyone[: board.ranked])
    unranked = selection.apply(everyone[board.ranked :])
    if wants_csv(request) and not errors:
        return _download(board, ranked + unranked)
    cards = extreme_cards(board)
    headline = wording.headline(board, [card.verdict for card in cards])
    seasons = live_boards(board.tour)
    context = {
        "title": f"{headline} · {board} board",
        "headline": headline,
        "description": wording.board_summary(board),
        "canonical": board.get_absolute_url(),
        "preview": f"{board.get_absolute_url()}preview.png",
        "board": board,
        "seasons": seasons,
        "newest": next(iter(seasons.values())),
        "last": latest_board(board.tour),
        "cards": cards,
        "funnel": _funnel(board) if board.ranked else "",
        "inside": board.ranked - board.outside_band,
        "min_matches": MIN_MATCHES,
        "errors": errors,
        "selection": selection,
        "readings": Reading.choices(),
        "countries": sorted({selection.country, *(row.country for row in everyone)} - {""}),
        "shown": len(ranked),
        "rows": standing_rows(board, ranked),
        "unranked": len(unranked),
        "unranked_rows": standing_rows(board, unranked),
    }
    return render(request, "boards/board.html", context, status=400 if errors else 200)


@prepared
def _every_column(board_id: int) -> QuerySet[Verdict, Any]:
    return Verdict.objects.filter(board_id=board_id).values_list(*CSV_COLUMNS.values())


def _download(board: Board, shown: list[Standing]) -> HttpResponse:
    by_slug = {row[-1]: row for row in _every_column(board.pk)}
    name = f"{board.tour}-{board.season}-board.csv"
    return csv_response(name, list(CSV_COLUMNS), (by_slug[row.slug] for row in shown))

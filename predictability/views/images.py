"""Charts as files, and the images that links to boards and profiles preview with."""

from django.http import Http404, HttpRequest, HttpResponse

from predictability import wording
from predictability.caching import public_page
from predictability.charts.funnel import funnel_plot
from predictability.charts.poster import PLOT_HEIGHT, poster_png, poster_response, poster_svg
from predictability.charts.season import player_plot
from predictability.models.results import Board, Verdict
from predictability.queries.boards import extremes, standings
from predictability.queries.matches import matches_of
from predictability.views.lookup import board_or_404, verdict_or_404


def _board_poster(board: Board) -> str:
    verdicts = extremes(board)
    title = wording.headline(board, verdicts)
    if not verdicts:
        return poster_svg(title, wording.board_summary(board), None)
    sentences = [
        f"{v.player.name}: {wording.finding(v.upsets, v.expected)}, in {v.matches} matches "
        f"(band {v.band_low} to {v.band_high})."
        for v in verdicts
    ]
    text = " ".join([f"{board}, {wording.source(board)}.", *sentences, wording.chance_line(board)])
    plot = funnel_plot(standings(board.pk)[: board.ranked], PLOT_HEIGHT)
    plot.add(
        '<text class="end" x="100%" y="-14"><tspan class="red">▲ Wild card</tspan>'
        '<tspan class="blue" dx="14">▼ Straight sets</tspan>'
        '<tspan class="note" dx="14">Shaded: the typical noise band</tspan></text>'
    )
    return poster_svg(title, text, plot)


def _profile_poster(verdict: Verdict) -> str:
    return poster_svg(
        f"{verdict.player.name}: {wording.finding(verdict.upsets, verdict.expected)}",
        f"{verdict.board}, {wording.counted(verdict.matches, 'match', 'matches')}, "
        f"{wording.source(verdict.board)}. {wording.VERDICT_NAMES[verdict.verdict]}. "
        f"The shaded noise band ends at {verdict.band_low} to {verdict.band_high} upsets.",
        player_plot(verdict, matches_of(verdict), height=PLOT_HEIGHT),
    )


@public_page
def board_preview(request: HttpRequest, tour: str, season: int) -> HttpResponse:
    png = poster_png(_board_poster(board_or_404(tour, season)))
    return HttpResponse(png, content_type="image/png")


@public_page
def profile_preview(request: HttpRequest, tour: str, season: int, slug: str) -> HttpResponse:
    png = poster_png(_profile_poster(verdict_or_404(tour, season, slug)))
    return HttpResponse(png, content_type="image/png")


@public_page
def funnel(request: HttpRequest, tour: str, season: int, kind: str) -> HttpResponse:
    board = board_or_404(tour, season)
    if not board.ranked:
        raise Http404
    return poster_response(_board_poster(board), f"{tour}-{season}-funnel", kind)


@public_page
def season_chart(
    request: HttpRequest, tour: str, season: int, slug: str, kind: str
) -> HttpResponse:
    svg = _profile_poster(verdict_or_404(tour, season, slug))
    return poster_response(svg, f"{tour}-{season}-{slug}", kind)

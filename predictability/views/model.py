"""/model/: how the forecasts behind the verdicts scored."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString, mark_safe

from predictability import wording
from predictability.caching import per_version, public_page
from predictability.charts import by_season
from predictability.charts.calibration import calibration_parts, calibration_poster
from predictability.charts.findings import finding_figure, finding_poster
from predictability.charts.poster import poster_links, poster_response, poster_svg
from predictability.charts.tables import link, number_rows
from predictability.downloads import csv_response, wants_csv
from predictability.errors import UserError
from predictability.models.assessments import FORECASTS
from predictability.queries import model
from predictability.queries.boards import live_boards
from predictability.queries.model import Selection
from predictability.queries.model_tables import TABLES
from predictability.stats.calibration import Assessment
from predictability.tennis import ROUND_ORDER, Source, Surface, Tour

SHOWN_FINDINGS = ("brier", "next_season", "second_model")


def _default_tour() -> str:
    return next((tour for tour in Tour.values() if live_boards(tour)), Tour.ATP.value)


def _one_of(request: HttpRequest, name: str, known: Iterable[str]) -> str:
    given = request.GET.get(name, "").strip()
    found = next((value for value in ("", *known) if value.lower() == given.lower()), None)
    if found is None:
        raise UserError(f"There is no {name} “{given[:30]}” here.")
    return found


def _selection(request: HttpRequest) -> Selection:
    tour = _one_of(request, "tour", Tour.values()) or _default_tour()
    season = _one_of(request, "season", (str(y) for t in Tour.values() for y in live_boards(t)))
    return Selection(
        tour,
        int(season) if season else None,
        _one_of(request, "surface", Surface.values()),
        _one_of(request, "round", ROUND_ORDER),
    )


def _query(selection: Selection) -> str:
    return urlencode({name: value for name, value in vars(selection).items() if value})


def _links(chart: str, selection: Selection) -> SafeString:
    return poster_links(f"/model/{chart}", _query(selection))


def _scope(selection: Selection) -> str:
    boards = model.boards_of(selection.tour, selection.season)
    seasons = model.span(boards) if boards else selection.season or ""
    parts = (
        f"{selection.tour.upper()} {seasons}".strip(),
        selection.surface,
        wording.ROUND_NAMES.get(selection.round, "").lower(),
    )
    return ", ".join(filter(None, parts))


def _options(labels: dict[Any, Any], chosen: object) -> SafeString:
    """Every value is a year or a word of the vocabulary, so none needs escaping."""
    if chosen and chosen not in labels:
        # It came from the other tour's menu, and the page says that it has no matches.
        labels = {**labels, chosen: chosen}
    return mark_safe(
        "".join(
            f'<option value="{value}"{" selected" * (value == chosen)}>{label}</option>'
            for value, label in labels.items()
        )
    )


def _filters(selection: Selection) -> dict[str, Any]:
    surfaces, rounds = model.surfaces_and_rounds(selection.tour)
    menus: dict[str, dict[Any, Any]] = {
        "tour": dict(Tour.choices()),
        "season": {"": "All seasons", **{year: year for year in live_boards(selection.tour)}},
        "surface": {"": "All surfaces", **{surface: surface.title() for surface in surfaces}},
        "round": {"": "All rounds", **{code: wording.ROUND_NAMES[code] for code in rounds}},
    }
    return {
        f"{name}_options": _options(labels, getattr(selection, name))
        for name, labels in menus.items()
    }


def _ratio(scored: Assessment) -> str:
    return "–" if scored.ratio is None else f"{scored.ratio:.2f}"


def _matches_context(selection: Selection, scores: dict[str, Assessment]) -> dict[str, Any]:
    ours, boards = scores["p_winner"], model.boards_of(selection.tour, selection.season)
    seasons = model.scores_by_season(replace(selection, season=None))
    sources = model.sources(boards)
    return {
        "title": f"How good are the forecasts? {_scope(selection)}",
        "description": (
            f"{wording.finding(ours.upsets, ours.expected)}, in "
            f"{wording.counted(ours.matches, 'match', 'matches')} ({sources})."
        ),
        "ours": ours,
        "extra": ours.upsets - ours.expected,
        "gap": f"{abs((ours.ratio or 0) - 1):.1%}",
        "accuracy": f"{ours.accuracy:.1%}",
        "sources": sources,
        "calibration": calibration_parts(ours),
        "calibration_links": _links("calibration", selection),
        "upsets_links": _links("seasons", selection),
        "upsets_chart": by_season.upsets_chart(seasons, selection.season).html(),
        "season_rows": number_rows(
            (
                link(board.get_absolute_url(), board.season),
                Source(board.source).label,
                f"{scored.matches:,}",
                f"{scored.upsets:,}",
                f"{scored.expected:,.1f}",
                f"{scored.log_loss:.4f}",
            )
            for board, scored in reversed(seasons)
        ),
        "score_rows": number_rows(
            (FORECASTS[name], f"{s.log_loss:.4f}", f"{s.brier:.4f}", f"{s.accuracy:.1%}", _ratio(s))
            for name, s in scores.items()
        ),
    }


@per_version
def _verdicts_context(tour: str, season: int | None) -> dict[str, Any]:
    """The part that is about whole seasons, which surface and round do not narrow."""
    flags = model.flags(tour, season)
    if not flags.verdicts:
        return {}
    found, selection = model.findings_of(tour, season), Selection(tour, season)
    boards = [board for board in model.boards_of(tour) if board.ranked]
    return {
        "whole_seasons": _scope(selection),
        "findings": mark_safe(
            "".join(
                finding_figure(name, found[name], _links(name, selection))
                for name in SHOWN_FINDINGS
            )
        ),
        "flags": flags,
        "flags_chart": by_season.flags_chart(boards, season).html(),
        "flags_links": _links("flags", selection),
        "flag_rows": number_rows(
            (
                link(board.get_absolute_url(), board.season),
                *map(str, (board.ranked, board.outside_band, board.flagged)),
                f"{board.flagged_by_chance:.1f}",
            )
            for board in reversed(boards)
        ),
    }


@public_page
def model_page(request: HttpRequest) -> HttpResponse:
    try:
        selection, problem = _selection(request), ""
        table = _one_of(request, "table", TABLES) or "scores"
    except UserError as error:
        selection, problem = Selection(_default_tour()), str(error)
    else:
        if wants_csv(request):
            return csv_response(f"{selection.tour}-model-{table}.csv", *TABLES[table](selection))
    scores = model.scores(selection)
    context = {
        "title": "How good are the forecasts?",
        "canonical": f"/model/?{_query(selection)}",
        "selection": selection,
        "scope": _scope(selection),
        "problem": problem,
        **_filters(selection),
        **(_matches_context(selection, scores) if scores else {}),
        **_verdicts_context(selection.tour, selection.season),
    }
    return render(request, "model/page.html", context, status=400 if problem else 200)


def _sources(tour: str, season: int | None) -> str:
    return model.sources(model.boards_of(tour, season))


def _calibration_poster(selection: Selection) -> str:
    if not (ours := model.scores(selection).get("p_winner")):
        raise Http404
    return calibration_poster(ours, _scope(selection), _sources(selection.tour, selection.season))


def _seasons_poster(selection: Selection) -> str:
    every_season = replace(selection, season=None)
    if not (seasons := model.scores_by_season(every_season)):
        raise Http404
    matches = wording.counted(sum(scored.matches for _, scored in seasons), "match", "matches")
    return poster_svg(
        "Upsets against expected, season by season",
        f"{_scope(every_season)}, {matches} ({_sources(selection.tour, None)}). "
        "Each dot is a season, and the bar behind it is luck’s 90% range.",
        by_season.upsets_chart(seasons, selection.season),
    )


def _flags_poster(selection: Selection) -> str:
    if not (boards := [board for board in model.boards_of(selection.tour) if board.ranked]):
        raise Http404
    flags = model.flags(selection.tour)
    return poster_svg(
        f"{wording.counted(flags.flagged, 'verdict')} flagged, "
        f"where luck alone would flag about {flags.by_chance:,.0f}",
        f"{selection.tour.upper()} {model.span(boards)}, all surfaces and rounds, "
        f"{wording.counted(flags.verdicts, 'verdict')} ({model.sources(boards)}).",
        by_season.flags_chart(boards, selection.season),
    )


def _finding_poster(name: str, selection: Selection) -> str:
    tour, season = selection.tour, selection.season
    if not (found := model.findings_of(tour, season).get(name)):
        raise Http404
    # A pair of seasons reaches beyond the chosen one.
    sources = _sources(tour, None if name == "next_season" else season)
    scope = f"{_scope(Selection(tour, season))}, all surfaces and rounds"
    return finding_poster(name, found, scope, sources)


POSTERS = {"calibration": _calibration_poster, "seasons": _seasons_poster, "flags": _flags_poster}


@public_page
def model_chart(request: HttpRequest, chart: str, kind: str) -> HttpResponse:
    try:
        selection = _selection(request)
    except UserError as error:
        return HttpResponse(str(error), "text/plain; charset=utf-8", status=400)
    svg = POSTERS[chart](selection) if chart in POSTERS else _finding_poster(chart, selection)
    return poster_response(svg, f"{selection.tour}-model-{chart}", kind)

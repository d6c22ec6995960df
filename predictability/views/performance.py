"""How the published record scored, from the whole down to each prediction."""

import math
from collections.abc import Callable, Mapping
from dataclasses import astuple, fields, replace
from datetime import date
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from predictability import wording
from predictability.caching import per_version, public_page
from predictability.charts.calibration import calibration_parts, calibration_poster
from predictability.charts.poster import poster_links, poster_response, poster_svg
from predictability.charts.record import prediction_rows, running_gap
from predictability.charts.tables import link, number_rows
from predictability.downloads import csv_response, wants_csv
from predictability.queries import performance as scores
from predictability.queries import record
from predictability.queries.boards import live_boards
from predictability.queries.performance import Selection
from predictability.record.entries import Kind, Status
from predictability.record.scorecards import Cells
from predictability.stats.calibration import Assessment, Bin
from predictability.tennis import Level, Surface, Tour

PAGE_SIZE = 50
NEWEST_FIRST = ("-day", "-entry")
MONTHS_SHOWN = 13
ENOUGH_TO_JUDGE = 100  # Below this, the margin's normal approximation is rough.
FIGURES = ("matches", "accuracy", "brier", "log_loss", "upsets", "expected", "margin")
KINDS = [(Kind.PUBLISHED.value, "Published here"), (Kind.IMPORTED.value, "Imported")]
LABELS: dict[str, Callable[[Any], str]] = {
    "season": str,
    "month": lambda month: f"{scores.month_span(month)[0]:%b %Y}",
    "day": lambda day: f"{day.day} {day:%b}",
    "surface": lambda surface: surface.capitalize() or "Not known",
    "level": lambda level: Level(level).label,
}


class SelectionForm(forms.Form):
    use_required_attribute = False

    tour = forms.ChoiceField(choices=Tour.choices(), required=False)
    season = forms.IntegerField(min_value=1, max_value=9999, required=False)
    month = forms.RegexField(r"^2[0-9]{3}-(0[1-9]|1[0-2])\Z", required=False)
    surface = forms.ChoiceField(choices=Surface.choices(), required=False)
    level = forms.ChoiceField(choices=Level.choices(), required=False)
    kind = forms.ChoiceField(choices=KINDS, required=False)
    uncounted = forms.BooleanField(required=False)


def _selection(request: HttpRequest) -> Selection:
    if not request.GET:
        return Selection()
    form = SelectionForm(request.GET)
    if not form.is_valid():
        raise Http404
    return Selection(**form.cleaned_data)


def _query(selection: Selection, **changes: object) -> str:
    return urlencode({name: v for name, v in (vars(selection) | changes).items() if v})


def _scope(selection: Selection) -> str:
    parts = [selection.tour.upper() or "ATP and WTA"]
    parts += [label(v) for name, label in LABELS.items() if (v := getattr(selection, name, None))]
    parts += [dict(KINDS).get(selection.kind, ""), "Every level" if selection.uncounted else ""]
    return " · ".join(filter(None, parts))


def _table(by: str, groups: Mapping[Any, Assessment], selection: Selection) -> dict[str, Any]:
    # Choosing a row narrows by it, so the rest of the address is the same for all of them.
    rest = _query(selection, **{by: None})
    page = "/performance/predictions/" if by == "day" else "/performance/"
    rows = []
    for value, group in groups.items():
        label, url = LABELS[by](value), f"{page}?{rest}{'&' if rest else ''}{by}={value}"
        rows.append(
            (
                link(url, label) if value else label,
                *(f"{group.matches:,}", f"{group.accuracy:.1%}", f"{group.brier:.3f}"),
                *(f"{group.log_loss:.3f}", f"{group.upsets:,}", f"{group.expected:,.1f}"),
            )
        )
    return {"by": by, "rows": number_rows(rows)}


def _download(selection: Selection, by: str) -> HttpResponse:
    if by not in scores.GROUPINGS:
        raise Http404
    groups = selection.by_day() if by == "day" else scores.grouped(selection.cells(), by)
    rows = ((value, *(getattr(group, f) for f in FIGURES)) for value, group in groups.items())
    header = (by, "matches", "hit_rate", *FIGURES[2:])
    return csv_response(f"performance-by-{by}.csv", header, rows)


def _calibration_download(selection: Selection) -> HttpResponse:
    total = scores.overall(selection.cells())
    header = [field.name for field in fields(Bin)]
    rows = map(astuple, total.bins if total else [])
    return csv_response("performance-calibration.csv", header, rows)


def _imported(cells: Cells) -> int:
    imported = scores.overall(cells[cells["kind"] == Kind.IMPORTED.value])
    return imported.matches if imported else 0


def _filters(selection: Selection) -> list[dict[str, Any]]:
    cells = scores.all_cells()

    def found(name: str, choices: list[tuple[Any, str]]) -> list[tuple[Any, str]]:
        present = {*cells[name].tolist(), getattr(selection, name)}
        return [choice for choice in choices if choice[0] in present]

    seasons = sorted({*cells["season"].tolist(), selection.season or 0} - {0}, reverse=True)
    options: dict[str, list[tuple[Any, str]]] = {
        "tour": Tour.choices(),
        "season": [(season, str(season)) for season in seasons],
        "surface": found("surface", Surface.choices()),
        "level": found("level", Level.choices()),
        "kind": found("kind", KINDS),
    }
    return [
        {"name": name, "chosen": getattr(selection, name), "choices": choices}
        for name, choices in options.items()
        if len(choices) > 1 or getattr(selection, name)
    ]


def _findings(selection: Selection) -> dict[str, Any]:
    cells = selection.cells()
    if (total := scores.overall(cells)) is None:
        return {}
    months = scores.summed(cells, "month")
    recent = list(months)[-MONTHS_SHOWN:]
    days = replace(selection, month=recent[-1])
    by_month = scores.grouped(cells[cells["month"] >= recent[0]], "month")
    seasons = scores.grouped(cells, "season")
    tables = [
        _table("season", dict(reversed(seasons.items())), selection),
        _table("surface", scores.grouped(cells, "surface"), selection),
        _table("level", scores.grouped(cells, "level"), selection),
        _table("month", dict(reversed(by_month.items())), selection)
        | {"note": "The latest are shown. Choose a season for more." * (len(months) > len(recent))},
        _table("day", dict(reversed(days.by_day().items())), days)
        | {"note": f"In {LABELS['month'](days.month)}. Choose a month for others."},
    ]
    finding = wording.finding(total.upsets, total.expected)
    return {
        "total": total,
        "finding": finding,
        "description": f"The record as published ({_scope(selection)}): {finding}.",
        "hit_rate": f"{total.accuracy:.1%}",
        "matches": wording.counted(total.matches, "match", "matches"),
        "too_few": total.matches < ENOUGH_TO_JUDGE,
        "imported": _imported(cells),
        "calibration": calibration_parts(total),
        "calibration_links": poster_links("/performance/calibration", _query(selection)),
        "gap_links": poster_links("/performance/upsets", _query(selection)),
        "gap": running_gap(months).html(),
        "tables": tables,
        "boards": [
            (board, wording.source(board))
            for tour in ([selection.tour] if selection.tour else Tour.values())
            for season, board in live_boards(tour).items()
            if season in seasons
        ],
    }


@per_version
def _whole_record() -> dict[str, Any]:
    return _findings(Selection())


@public_page
def performance(request: HttpRequest) -> HttpResponse:
    selection = _selection(request)
    if wants_csv(request):
        if request.GET.get("table") == "calibration":
            return _calibration_download(selection)
        return _download(selection, request.GET.get("by", "season"))
    counts = scores.status_counts(selection.tour)
    query = _query(selection)
    findings = _findings(selection) if query else _whole_record()
    context = {
        "title": "Performance of the published record",
        "description": "How the predictions that were frozen before play have scored.",
        "canonical": f"{request.path}?{query}" if query else request.path,
        "scope": _scope(selection),
        "selection": selection,
        "query": f"{query}&" if query else "",
        "without_month": _query(selection, month=""),
        "any_scored": bool(len(scores.all_cells())),
        "any_uncounted": not scores.all_cells()["counted"].all(),
        "filters": _filters(selection),
        "statuses": [(each.label, f"{counts[each]:,}") for each in Status if counts[each]],
    }
    return render(request, "record/performance.html", context | findings)


@public_page
def performance_chart(request: HttpRequest, chart: str, kind: str) -> HttpResponse:
    selection = _selection(request)
    cells = selection.cells()
    if chart not in ("calibration", "upsets") or (total := scores.overall(cells)) is None:
        raise Http404
    months = scores.summed(cells, "month")
    span = dict.fromkeys(map(LABELS["month"], (min(months), max(months))))
    scope = f"{_scope(replace(selection, month=''))}, {' to '.join(span)}"
    imported = _imported(cells)
    source = f"as published, {imported:,} of them imported" if imported else "as published"
    if chart == "calibration":
        svg = calibration_poster(total, scope, source)
    else:
        svg = poster_svg(
            f"The record: {wording.finding(total.upsets, total.expected)}",
            f"{scope}, {wording.counted(total.matches, 'match', 'matches')} ({source}). "
            "At any one date, exact forecasts would be inside the shaded range nine times in ten.",
            running_gap(months),
        )
    return poster_response(svg, f"performance-{chart}", kind)


@public_page
def scored_predictions(request: HttpRequest) -> HttpResponse:
    selection = _selection(request)
    try:
        page = int(request.GET.get("page", 1))
        day = date.fromisoformat(text) if (text := request.GET.get("day")) else None
    except ValueError as error:
        raise Http404 from error
    lookups = selection.lookups() | ({"day": day} if day else {})
    if wants_csv(request):
        rows = record.listings(NEWEST_FIRST, None, **lookups)
        return csv_response("scored-predictions.csv", record.Listing._fields, rows)
    total = selection.by_day(day=day).get(day) if day else scores.overall(selection.cells())
    pages = math.ceil(total.matches / PAGE_SIZE) if total else 1
    if not 1 <= page <= pages:
        raise Http404
    rows = record.listings(NEWEST_FIRST, slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE), **lookups)
    scope = _scope(selection) + (f" · {wording.day(day)}" if day else "")
    context = {
        "title": f"Scored predictions: {scope}",
        "description": f"Each scored prediction of the published record: {scope}.",
        "scope": scope,
        "total": total,
        "rows": prediction_rows(rows, with_event=True),
        "page": page,
        "pages": pages,
        "summary_query": _query(selection),
    }
    return render(request, "record/scored.html", context)

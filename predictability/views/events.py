"""A season's biggest shocks, its events, and one event."""

import numpy as np
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from predictability import wording
from predictability.caching import public_page
from predictability.downloads import csv_response, wants_csv
from predictability.queries import matches
from predictability.queries.tables import PREDICTION_COLUMNS, PROVENANCE, provenance, table
from predictability.stats.upsets import band, count_distribution
from predictability.views.lookup import board_or_404
from predictability.views.rows import event_rows, result_rows

SHOCKS_A_PAGE = 50


@public_page
def shocks(request: HttpRequest, tour: str, season: int) -> HttpResponse:
    board = board_or_404(tour, season)
    upsets = matches.shocks(board.pk)
    if wants_csv(request):
        return csv_response(f"{tour}-{season}-upsets.csv", *table(upsets, PREDICTION_COLUMNS))
    starts = range(0, max(board.upsets, 1), SHOCKS_A_PAGE)
    pages = {str(number): start for number, start in enumerate(starts, 1)}
    page = request.GET.get("page", "1")
    if page not in pages:
        raise Http404
    shown = matches.results(upsets[pages[page] : pages[page] + SHOCKS_A_PAGE])
    context = {
        "title": f"The biggest {tour.upper()} shocks of {season}",
        "description": wording.board_summary(board),
        "canonical": f"/shocks/{tour}/{season}/" + (f"?page={page}" if page != "1" else ""),
        "board": board,
        "biggest": shown[0] if shown and page == "1" else None,
        "rows": result_rows(board, shown, mark_upsets=False),
        "page": int(page),
        "pages": len(pages),
    }
    return render(request, "events/shocks.html", context)


@public_page
def calendar(request: HttpRequest, tour: str, season: int) -> HttpResponse:
    board = board_or_404(tour, season)
    events = matches.event_tallies(board.pk)
    if wants_csv(request):
        header = [*PROVENANCE, "start", "event", "matches", "upsets", "expected"]
        rows = ((*provenance(board), event.start, *event.tally) for event in events)
        return csv_response(f"{tour}-{season}-events.csv", header, rows)
    context = {
        "title": f"{board}, event by event",
        "description": wording.board_summary(board),
        "canonical": f"/events/{tour}/{season}/",
        "board": board,
        "rows": event_rows(board, events),
    }
    return render(request, "events/calendar.html", context)


@public_page
def event(request: HttpRequest, tour: str, season: int, slug: str) -> HttpResponse:
    board = board_or_404(tour, season)
    played = matches.matches_at(board, slug)
    if not played:
        raise Http404
    if wants_csv(request):
        predictions = matches.predictions_at(board.pk, tour, season, slug)
        return csv_response(f"{tour}-{season}-{slug}.csv", *table(predictions, PREDICTION_COLUMNS))
    tally = matches.tally(played[0].event, played)
    q = np.array([[match.q for match in played if match.had_favourite]])
    low, high = band(count_distribution(q, tally.matches))[0].tolist()
    title = f"{tally.name} {season}: {wording.finding(tally.upsets, tally.expected)}"
    context = {
        "title": title,
        "description": f"{title}, in {tally.matches} {tour.upper()} matches "
        f"(noise band {low} to {high}; {wording.source(board)}).",
        "canonical": f"/events/{tour}/{season}/{slug}/",
        "board": board,
        "tally": tally,
        "low": low,
        "high": high,
        "rows": result_rows(board, reversed(played), mark_upsets=True),
    }
    return render(request, "events/event.html", context)

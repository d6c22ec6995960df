"""What the site said before play: by day and event, and as a chain that anyone can check."""

from collections import defaultdict
from datetime import date, timedelta
from itertools import groupby
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from predictability import wording
from predictability.caching import public_page
from predictability.charts.record import prediction_rows
from predictability.downloads import attachment, csv_response, wants_csv
from predictability.queries import record
from predictability.queries.performance import month_span
from predictability.queries.record import Link, Listing
from predictability.record.entries import NOT_STANDING, Status
from predictability.stats.calibration import assess
from predictability.tennis import ROUND_ORDER

DAYS_AHEAD = timedelta(days=366)


def _days(rows: list[Listing]) -> list[dict[str, Any]]:
    events = defaultdict(list)
    for row in sorted(rows, key=_order_of_play):
        events[row.day, row.tour, row.event].append(row)
    return [
        {
            "day": day,
            "events": [
                {"name": f"{key[1].upper()} {key[2]}", "rows": prediction_rows(events[key])}
                for key in keys
            ],
        }
        for day, keys in groupby(sorted(events), key=lambda key: key[0])
    ]


def _order_of_play(row: Listing) -> tuple[object, ...]:
    return -ROUND_ORDER[row.round], row.starts_at is None, row.starts_at, row.entry


def _headline(rows: list[Listing], day: date | None) -> str:
    when = f"on {wording.day(day)}" if day else "in the days ahead"
    if day and (scores := assess([row.p_winner for row in rows if row.p_winner is not None])):
        return f"{wording.finding(scores.upsets, scores.expected)}, {when}"
    if not rows:
        return f"No predictions for {wording.day(day)}" if day else "No predictions yet"
    pending = [row.p_player1 for row in rows if row.status == Status.PENDING]
    if not pending:
        return f"No predictions await a result {when}"
    expected = sum(min(chance, 1 - chance) for chance in pending if chance != 0.5)
    matches = wording.counted(len(pending), "match", "matches")
    return f"Expect {expected:.1f} upsets in {matches} {when}"


def _current_span(today: date) -> tuple[date, date, bool]:
    """Today and the fixtures ahead or, when there are none, the latest day. Also says which."""
    if upcoming := record.day_after(today - timedelta(days=1)):
        return upcoming, upcoming + DAYS_AHEAD, True
    latest = record.day_before(today) or today
    return latest, latest, False


@public_page
def predictions(request: HttpRequest, day: date | None = None) -> HttpResponse:
    today = timezone.now().date()
    first, last, ahead = (day, day, False) if day else _current_span(today)
    rows = record.between(first, last)
    if wants_csv(request):
        return csv_response(f"predictions-{first}.csv", Listing._fields, rows)
    standing = [row for row in rows if row.status not in NOT_STANDING]
    others = [row for row in rows if row.status in NOT_STANDING]
    days = _days(standing)
    headline = _headline(standing, days[0]["day"] if len(days) == 1 else day)
    context = {
        "title": f"Predictions for {wording.day(day)}" if day else "Predictions",
        "description": f"{headline}. Every probability is frozen before play.",
        "canonical": request.path,
        "headline": headline,
        "days": days,
        "others": prediction_rows(others, with_event=True),
        "other_count": len(others),
        "earlier": record.day_before(first),
        "later": record.day_after(last),
        "today": today,
        "needs_fixtures": not (day or ahead),
    }
    return render(request, "record/predictions.html", context)


@public_page
def chain(request: HttpRequest, month: date | None = None) -> HttpResponse:
    ends = record.chain_ends()
    if wants_csv(request):
        return csv_response("record-digests.csv", Link._fields, record.chain())
    context: dict[str, Any] = {
        "title": "Check the record",
        "description": "Each day's predictions as a file, with a digest chained to the day before.",
        "canonical": request.path,
    }
    if ends:
        oldest, newest = (seal.day.replace(day=1) for seal in ends)
        month = month or newest
        if not oldest <= month <= newest:
            raise Http404
        first, last = month_span(f"{month:%Y-%m}")
        context |= {
            "month": month,
            "links": record.chain(first, last)[::-1],
            "began": ends[0].day,
            "newest": ends[1],
            "earlier": first - timedelta(days=1) if month > oldest else None,
            "later": last + timedelta(days=1) if month < newest else None,
            "today": timezone.now().date(),
        }
    return render(request, "record/chain.html", context)


@public_page
def day_file(request: HttpRequest, day: date) -> HttpResponse:
    if (content := record.file_of_day(day)) is None:
        raise Http404
    return attachment(f"record-{day}.csv", "text/csv; charset=utf-8", content)

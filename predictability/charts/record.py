"""Predictions as table rows, and the record's upsets against expectation over time."""

from collections.abc import Container, Mapping, Sequence
from datetime import date
from html import escape

import numpy as np
from django.utils.safestring import SafeString, mark_safe

from predictability.charts.plot import Plot, round_ticks
from predictability.queries.record import Listing
from predictability.queries.search import keys_with_pages
from predictability.record.entries import Kind, Status
from predictability.stats.upsets import Z_90, Floats
from predictability.wording import ROUND_NAMES, clock, percent, short_day, signed

MOST_TICKS = 5


def prediction_rows(listings: Sequence[Listing], *, with_event: bool = False) -> SafeString:
    """Built as text, because a Slam's first day has too many cells for a template to be quick."""
    pages = keys_with_pages() if listings else set()
    return mark_safe("".join([_row(listing, with_event, pages) for listing in listings]))


def _row(row: Listing, with_event: bool, pages: Container[str]) -> str:
    start = clock(row.starts_at) if row.starts_at else "Time not set"
    when = [ROUND_NAMES.get(row.round, ""), start]
    if with_event:
        when = [f"{row.tour.upper()} {escape(row.event)}", f"{short_day(row.day)} {row.day.year}"]
    lost = None if row.player1_won is None else not row.player1_won
    scored = row.status == Status.SCORED
    slug1, slug2 = (
        slug if f"{row.tour}/{slug}" in pages else None
        for slug in (row.player1_slug, row.player2_slug)
    )
    sides = (
        _side(row.tour, row.player1, slug1, row.p_player1, scored and not lost),
        _side(row.tour, row.player2, slug2, 1 - row.p_player1, scored and bool(lost)),
    )
    if row.kind == Kind.IMPORTED:
        when[-1] += " · imported"
    return (
        f'<tr><th scope="row">{"".join(sides)}</th><td>{"<br>".join(filter(None, when))}</td>'
        f"<td>{_outcome(row)}</td>"
        f'<td class="wide">{short_day(row.published_at.date())}, {clock(row.published_at)}<br>'
        f"No. {row.entry} · {escape(row.model_version)}</td></tr>"
    )


def _side(tour: str, name: str, slug: str | None, chance: float, won: bool) -> str:
    who = f'<a href="/players/{tour}/{slug}/">{escape(name)}</a>' if slug else escape(name)
    tick = ' <span role="img" aria-label="won">✓</span>' if won else ""
    return (
        f'<div class="side{" favourite" if chance > 0.5 else ""}"><span>{who}{tick}</span>'
        f'<svg aria-hidden="true"><rect width="{chance:.0%}" height="100%"/></svg>'
        f"<span>{percent(chance)}</span></div>"
    )


def _outcome(row: Listing) -> str:
    if row.p_winner is not None:
        reading = "Favourite won" if row.p_winner > 0.5 else "No favourite"
        reading = '<span class="upset">Upset</span>' if row.p_winner < 0.5 else reading
        return f"{reading}<br>{escape(row.score)}"
    if row.status == Status.PENDING:
        return "No result yet"
    return f"{Status(row.status).label}<br>{escape(row.reason)}"


def running_gap(months: Mapping[str, Floats]) -> Plot:
    """Cumulative extra upsets at each month's end, inside the 90% range of exact forecasts."""
    firsts = [date.fromisoformat(f"{month}-01") for month in months]
    ends = [first.year * 12 + first.month for first in firsts]
    xs = [ends[0] - 1, *ends]
    sums = np.cumsum([np.zeros(3), *(each[:-1, 1:4].sum(axis=0) for each in months.values())], 0)
    gaps, margins = (sums[:, 0] - sums[:, 1]).tolist(), (Z_90 * np.sqrt(sums[:, 2])).tolist()
    reach = 1.15 * max(*map(abs, gaps), *margins, 1)
    plot = Plot(x=(xs[0], xs[-1]), y=(-reach, reach), height=320)
    plot.area(
        [(x, -margin) for x, margin in zip(xs, margins, strict=True)],
        list(zip(xs, margins, strict=True)),
    )
    ticks = round_ticks(-reach, reach, smallest_step=1)
    plot.y_axis([(y, signed(y, 0)) for y, _ in ticks], "Upsets minus expected, running total")
    span = xs[-1] - xs[0]
    step = next((s for s in (1, 2, 3, 6, 12, 24, 60) if span / s <= MOST_TICKS), 120)
    starts = [(x, date(x // 12, x % 12 + 1, 1)) for x in range(xs[0], xs[-1]) if x % step == 0]
    plot.x_axis([(x, f"{day:%Y}" if day.month == 1 else f"{day:%b}") for x, day in starts])
    plot.segment((xs[0], 0), (xs[-1], 0), "expected")
    plot.path(zip(xs, gaps, strict=True), "actual")
    plot.dot((xs[-1], gaps[-1]), "red")
    plot.label((xs[-1], gaps[-1]), signed(gaps[-1]), "red strong end halo", dx=-4, dy=-10)
    edge = -margins[-1] if gaps[-1] > 0 else margins[-1]
    plot.label((xs[-1], edge), "What chance explains", "note end halo", -4, 18 if edge < 0 else -8)
    return plot.described(
        f"Upsets minus expected upsets, month by month. The total ends at {signed(gaps[-1])}, "
        f"where chance explains up to {margins[-1]:.1f} either way."
    )

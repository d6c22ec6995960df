"""A count against its band, small enough for a table cell."""

from collections.abc import Iterable

from predictability.models.results import Verdict
from predictability.queries.boards import Standing

WIDTH = 120


def strip_scale(rows: Iterable[Standing | Verdict]) -> float:
    """Pixels an upset, shared by a table so that its strips compare."""
    gaps = (abs(count - r.expected) for r in rows for count in (r.upsets, r.band_low, r.band_high))
    return WIDTH / 2 / (max(gaps, default=0) + 1)


def strip(row: Standing | Verdict, scale: float) -> str:
    """The band in figures, then the picture, which is centred on the expected count."""
    low, high = row.band_low, row.band_high
    zero = WIDTH / 2 - row.expected * scale
    left, right = round(zero + (low - 0.5) * scale), round(zero + (high + 0.5) * scale)
    return (
        f'{low}–{high}<svg class="strip" viewBox="0 0 {WIDTH} 16" aria-hidden="true">'
        f'<path d="M{left} 2H{right}V14H{left}"/>'
        f'<circle cx="{round(zero + row.upsets * scale)}" cy="8" r="4"/></svg>'
    )

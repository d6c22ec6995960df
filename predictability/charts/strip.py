"""A count against its band, small enough for a table cell."""

from collections.abc import Iterable

from predictability.models.results import Verdict
from predictability.queries.boards import Standing

WIDTH = 160
LABEL_ROOM = 18


def strip_scale(rows: Iterable[Standing | Verdict]) -> float:
    """Pixels an upset, shared by a table so that its strips compare."""
    reach = max(
        (
            max(abs(r.upsets - r.expected), r.band_high - r.expected, r.expected - r.band_low)
            for r in rows
        ),
        default=0,
    )
    return (WIDTH / 2 - LABEL_ROOM) / (max(reach, 3) + 0.5)


def strip(row: Standing | Verdict, scale: float) -> str:
    """Centred on the expected count."""
    low, high = row.band_low, row.band_high
    zero = WIDTH / 2 - row.expected * scale
    left, right = round(zero + (low - 0.5) * scale), round(zero + (high + 0.5) * scale)
    count = round(zero + row.upsets * scale)
    # A count outside the band pushes that side's label out of its way.
    return (
        f'<svg class="strip" viewBox="0 0 {WIDTH} 16" role="img" aria-label="Band {low} to {high}">'
        f'<path d="M{left} 2H{right}V14H{left}"/><circle cx="{count}" cy="8" r="4"/>'
        f'<text x="{min(left, count - 3) - 3}" y="12">{low}</text>'
        f'<text x="{max(right, count + 3) + 3}" y="12">{high}</text></svg>'
    )

"""The funnel plot: extra upsets against matches played, inside the typical noise band."""

import math
from collections.abc import Sequence
from html import escape
from statistics import fmean

from predictability.charts.plot import Plot, round_ticks
from predictability.models.results import Board
from predictability.queries.boards import Standing
from predictability.stats.upsets import MIN_MATCHES
from predictability.tennis import Reading
from predictability.wording import signed

TRIANGLES = {Reading.WILD_CARD.value: ("red", 1), Reading.STRAIGHT_SETS.value: ("blue", -1)}


def funnel_plot(ranked: Sequence[Standing], height: int = 340) -> Plot:
    """`ranked` is in board order, and not empty."""
    # A band widens with the square root of the sample; this is the board's average rate.
    rate = fmean([(r.band_high - r.band_low + 1) / 2 / math.sqrt(r.matches) for r in ranked])
    fewest, most = MIN_MATCHES - 2, max(row.matches for row in ranked) + 2
    reach = max(rate * math.sqrt(most), *(abs(row.extra) for row in ranked)) * 1.22
    plot = Plot((fewest, most), (-reach, reach), height)
    samples = [fewest + (most - fewest) * step / 24 for step in range(25)]
    upper = [(n, rate * math.sqrt(n)) for n in samples]
    plot.area([(n, -extra) for n, extra in upper], upper)
    plot.y_axis([(v, signed(v, 0)) for v, _ in round_ticks(-reach, reach, 8, 1)], "Extra upsets")
    plot.x_axis(round_ticks(fewest, most, 8, 1), "Matches played")
    plot.segment((fewest, 0), (most, 0), "expected")
    for row in ranked:
        title = f"{row.name}: {signed(row.extra)} in {row.matches} matches"
        if row.verdict in TRIANGLES:
            colour, up = TRIANGLES[row.verdict]
            x, y = plot.across(row.matches), plot.down(row.extra)
            plot.add(
                f'<svg x="{x}" y="{y}" overflow="visible">'
                f'<polygon class="{colour}" points="-6,{4 * up} 6,{4 * up} 0,{-7 * up}">'
                f"<title>{escape(title)}</title></polygon></svg>"
            )
        else:
            plot.dot((row.matches, row.extra), "faint", 3.5, title)
    for row, dy in ((ranked[0], 25), (ranked[-1], -16)):
        plot.dot((row.matches, row.extra), "ring", 10)
        anchor, dx = ("end", 8) if row.matches > (fewest + most) / 2 else ("", -8)
        plot.label((row.matches, row.extra), row.name, f"strong halo {anchor}", dx, dy)
    return plot


def describe_funnel(board: Board) -> str:
    return (
        f"Extra upsets against matches played, {board}. {board.ranked - board.outside_band} of "
        f"{board.ranked} players are inside their noise band."
    )

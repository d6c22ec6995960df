"""Upright bars for a plot."""

from predictability.charts.plot import Plot


def bar(plot: Plot, x: float, bottom: float, top: float, css: str, width: float = 0.8) -> None:
    left, right = (float(plot.across(x + side * width / 2).rstrip("%")) for side in (-1, 1))
    plot.add(
        f'<rect class="{css}" x="{left}%" width="{right - left:.1f}%" y="{plot.down(top)}" '
        f'height="{plot.down(bottom) - plot.down(top):.1f}"/>'
    )

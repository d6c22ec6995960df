"""Upright bars for a plot."""

from predictability.charts.plot import Plot


def bar(plot: Plot, x: float, bottom: float, top: float, css: str, width: float = 0.8) -> None:
    left, right = x - width / 2, x + width / 2
    plot.path([(left, bottom), (left, top), (right, top), (right, bottom)], css)

"""A plot area that fills any width while its text keeps its size.

Text and marks are placed by percentage across and by pixel down. Lines are drawn WIDTH units wide
and stretched, so the same markup is exact in a fixed frame of that width. Axis labels hang
outside the area, in the margins that static/charts.css gives it.
"""

import math
from collections.abc import Iterable, Sequence
from html import escape
from typing import Self

from django.utils.safestring import SafeString, mark_safe

WIDTH = 1000
Point = tuple[float, float]
Ticks = Iterable[tuple[float, str]]


def round_ticks(low: float, high: float, most: int = 6, smallest_step: float = 0) -> Ticks:
    """Up to `most` intervals of 1, 2 or 5 times a power of ten."""
    rough = max((high - low) / most, smallest_step)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
    values = (index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1))
    return [(value, f"{value:g}".replace("-", "−")) for value in values]


class Plot:
    def __init__(self, x: Point, y: Point, height: int = 300, css: str = "") -> None:
        self.height, self.css = height, css
        self._x0, self._x_scale = x[0], 100 / (x[1] - x[0])
        self._y1, self._y_scale = y[1], height / (y[1] - y[0])
        self._parts: list[str] = []
        self.description = ""
        """Its text equivalent."""

    def across(self, x: float) -> str:
        return f"{(x - self._x0) * self._x_scale:.1f}%"

    def down(self, y: float) -> float:
        return round((self._y1 - y) * self._y_scale, 1)

    def add(self, markup: str) -> None:
        """Append SVG whose text the caller has escaped."""
        self._parts.append(markup)

    def path(self, points: Iterable[Point], css: str) -> None:
        """A line, or an area where the class fills it."""
        x0, x_scale, y1, y_scale = self._x0, self._x_scale * WIDTH / 100, self._y1, self._y_scale
        route = " ".join([f"{(x - x0) * x_scale:.0f},{(y1 - y) * y_scale:.1f}" for x, y in points])
        self.add(
            f'<svg viewBox="0 0 {WIDTH} {self.height}" preserveAspectRatio="none" '
            f'overflow="visible"><path class="{css}" d="M{route}"/></svg>'
        )

    def area(self, lower: Sequence[Point], upper: Sequence[Point], css: str = "band") -> None:
        self.path([*lower, *reversed(upper)], css)

    def segment(self, start: Point, end: Point, css: str) -> None:
        self.add(
            f'<line class="{css}" x1="{self.across(start[0])}" y1="{self.down(start[1])}" '
            f'x2="{self.across(end[0])}" y2="{self.down(end[1])}"/>'
        )

    def dot(self, at: Point, css: str = "dot", radius: float = 4, title: str = "") -> None:
        tip = f"<title>{escape(title)}</title>" if title else ""
        self.add(
            f'<circle class="{css}" cx="{self.across(at[0])}" cy="{self.down(at[1])}" '
            f'r="{radius}">{tip}</circle>'
        )

    def label(self, at: Point, text: str, css: str = "", dx: float = 0, dy: float = 0) -> None:
        """Text at a point, moved by pixels. The classes `middle` and `end` anchor it."""
        self.add(
            f'<text class="{css}" x="{self.across(at[0])}" y="{self.down(at[1]) + dy:.1f}" '
            f'dx="{dx}">{escape(text)}</text>'
        )

    def y_axis(self, ticks: Ticks, title: str = "") -> None:
        for value, text in ticks:
            y = self.down(value)
            self.add(
                f'<line class="grid" x2="100%" y1="{y}" y2="{y}"/>'
                f'<text class="tick end" x="-6" y="{y + 4:.1f}">{escape(text)}</text>'
            )
        if title:
            self.add(f'<text class="axis-title" x="-30" y="-14">{escape(title)}</text>')

    def x_axis(self, ticks: Ticks, title: str = "") -> None:
        below = self.height
        for value, text in ticks:
            x = self.across(value)
            self.add(
                f'<line class="axis" x1="{x}" x2="{x}" y1="{below}" y2="{below + 5}"/>'
                f'<text class="tick middle" x="{x}" y="{below + 19}">{escape(text)}</text>'
            )
        self.add(f'<line class="axis" x2="100%" y1="{below}" y2="{below}"/>')
        if title:
            self.add(
                f'<text class="axis-title middle" x="50%" y="{below + 38}">{escape(title)}</text>'
            )

    @property
    def markup(self) -> str:
        return "".join(self._parts)

    def described(self, description: str) -> Self:
        self.description = description
        return self

    def html(self, *, interactive: bool = False) -> SafeString:
        return mark_safe(
            f'<div class="plot {self.css}"><svg width="100%" height="{self.height}" '
            f'role="{"group" if interactive else "img"}" aria-label="{escape(self.description)}">'
            f"{self.markup}</svg></div>"
        )

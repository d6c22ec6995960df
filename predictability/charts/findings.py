"""The findings, each as a scatter of player-seasons and in words."""

from dataclasses import dataclass

import numpy as np
from django.utils.html import format_html
from django.utils.safestring import SafeString

from predictability.charts.plot import WIDTH, Plot, round_ticks
from predictability.charts.poster import PLOT_HEIGHT, poster_svg
from predictability.stats.findings import Correlation
from predictability.stats.upsets import Floats

HEIGHT = 250
COLUMNS = 300
# A path is painted as one shape, so it takes several for crowded places to look darker.
LAYERS = 5
CROWD = 400
TOO_FEW = "not enough results yet"


@dataclass(frozen=True)
class Finding:
    question: str
    x: str
    y: str
    unit: str = "player-seasons"


FINDINGS = {
    "brier": Finding("Does the Brier score agree?", "Extra upsets per match", "Brier delta"),
    "next_season": Finding(
        "Does it carry over to next season?",
        "Extra upsets in one season",
        "Extra upsets in the next",
        "pairs of seasons",
    ),
    "second_model": Finding(
        "Does a second model see it too?",
        "Extra upsets on the boards",
        "Extra upsets by surface Elo",
    ),
    "second_model_brier": Finding(
        "Does a second model’s Brier score agree?",
        "Brier delta on the boards",
        "Brier delta by surface Elo",
    ),
}


def _two_places(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")


def phrases(name: str, found: Correlation) -> dict[str, str]:
    """A finding's parts in words, and under "" the whole of it."""
    parts = {
        "strength": found.strength,
        "r": _two_places(found.r),
        "interval": f"{_two_places(found.low)} to {_two_places(found.high)}",
        "sample": f"{found.sample:,} {FINDINGS[name].unit}",
    }
    whole = "{strength} (r = {r}, 90% interval {interval}, from {sample})"
    return {**parts, "": whole.format_map(parts)}


def _dots(across: Floats, down: Floats, columns: int, height: int) -> str:
    """Both run from 0 to 1. A dot is a line of no length, whose round ends keep their shape."""
    points = np.stack([across * columns, down * height], axis=1).round().astype(int)
    points = points[np.lexsort(points.T)]
    size, opacity = (3.5, 0.28) if len(points) > CROWD else (6, 0.5)
    paths = []
    for layer in range(LAYERS):
        moves = np.diff(points[layer::LAYERS], axis=0, prepend=0)
        route = "m%d %dh0" * len(moves) % tuple(moves.ravel().tolist())
        paths.append(f'<path d="{route}"/>')
    return (
        f'<svg viewBox="0 0 {columns} {height}" preserveAspectRatio="none" overflow="visible" '
        f'stroke="currentColor" stroke-linecap="round" stroke-width="{size}" '
        f'stroke-opacity="{opacity}">{"".join(paths)}</svg>'
    )


def scatter_plot(
    name: str, found: Correlation, columns: int = COLUMNS, height: int = HEIGHT
) -> Plot:
    x, y = found.x, found.y
    wide, tall = (1.05 * float(np.abs(values).max()) for values in (x, y))
    plot = Plot((-wide, wide), (-tall, tall), height)
    plot.y_axis(round_ticks(-tall, tall), FINDINGS[name].y)
    plot.x_axis(round_ticks(-wide, wide), FINDINGS[name].x)
    plot.segment((0, -tall), (0, tall), "grid")
    plot.add(_dots((1 + x / wide) / 2, (1 - y / tall) / 2, columns, height))
    ends = np.array([x.min(), x.max()])
    low, fitted, high = (
        y.mean() + r * y.std() / x.std() * (ends - x.mean())
        for r in (found.low, found.r, found.high)
    )
    plot.add('<g opacity=".3">')
    plot.path([*zip(ends, low, strict=True), *zip(ends[::-1], high[::-1], strict=True)], "red")
    plot.add("</g>")
    plot.path(zip(ends, fitted, strict=True), "actual")
    return plot


def finding_figure(name: str, found: Correlation | None, downloads: str = "") -> SafeString:
    finding = FINDINGS[name]
    if found is None:
        return format_html(
            '<figure><p><b>{}</b></p><p class="notice">There are {}.</p></figure>',
            finding.question,
            TOO_FEW,
        )
    words = phrases(name, found)
    description = f"{finding.y} against {finding.x.lower()}: {words['']}."
    return format_html(
        "<figure><p><b>{}</b><br>{}: r = {}</p>{}"
        "<figcaption>90% interval {}, from {}. {}</figcaption></figure>",
        finding.question,
        found.strength.capitalize(),
        words["r"],
        scatter_plot(name, found).described(description).html(),
        words["interval"],
        words["sample"],
        downloads,
    )


def finding_poster(name: str, found: Correlation, scope: str, source: str) -> str:
    return poster_svg(
        FINDINGS[name].question,
        f"{scope} ({source}): {phrases(name, found)['']}.",
        # Drawn at full width, because the PNG renderer would stretch the dots.
        scatter_plot(name, found, WIDTH, PLOT_HEIGHT),
    )

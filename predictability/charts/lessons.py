"""The explainer's pictures. Their matches are made up, and their figures computed."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from predictability import wording
from predictability.charts.bars import bar
from predictability.charts.plot import Plot, round_ticks
from predictability.charts.season import season_plot
from predictability.stats.upsets import score_seasons
from predictability.stats.what_if import EXAMPLE_FAVOURITES, WhatIf

# One schedule of forty matches, and the matches that were upsets in three versions of it.
SCHEDULE = [1 - EXAMPLE_FAVOURITES[match * 3 % 10] / 100 for match in range(40)]
PATTERNS = {
    "The lines stay together": (2, 5, 6, 11, 16, 19, 22, 23, 28, 32, 35, 36, 39),
    "The steps climb away": (
        1,
        3,
        6,
        7,
        9,
        12,
        14,
        15,
        18,
        19,
        22,
        23,
        25,
        28,
        29,
        31,
        33,
        36,
        37,
        39,
    ),
    "The steps fall behind": (6, 13, 22, 29, 36),
}
VISIBLE_CHANCE = 0.001
MOST_LABELLED_BARS = 11


@cache
def patterns_figure() -> SafeString:
    q = np.array([SCHEDULE] * len(PATTERNS))
    y = np.array([np.isin(range(len(SCHEDULE)), upsets) for upsets in PATTERNS.values()], float)
    scores = score_seasons(q, y)
    panels = []
    for index, shape in enumerate(PATTERNS):
        caption = (
            f"{wording.finding(scores.upsets[index], scores.expected[index])}. "
            f"The noise band is {scores.band_low[index]} to {scores.band_high[index]}."
        )
        plot = season_plot(
            SCHEDULE,
            y[index].tolist(),
            scores.band_path[index].tolist(),
            height=200,
            top=scores.upsets.max(),
        )
        chart = plot.described(f"{shape}: {caption}").html()
        panels.append((shape, scores.verdict[index], chart, caption))
    return render_to_string("copy/patterns.html", {"panels": panels})


def matches_chart(favourites: Sequence[int]) -> SafeString:
    plot = Plot((0.5, len(favourites) + 0.5), (0, 100), 190)
    plot.y_axis([(0, "0"), (50, "50%"), (100, "100%")], "Each match’s chances")
    plot.x_axis([(match, str(match)) for match in range(1, len(favourites) + 1)], "Match")
    for match, favourite in enumerate(favourites, 1):
        bar(plot, match, 100 - favourite, 100, "band")
        bar(plot, match, 0, 100 - favourite, "red")
        plot.label((match, 100), str(favourite), "blue middle", dy=17)
        plot.label((match, 100 - favourite), str(100 - favourite), "red strong middle", dy=-5)
    chances = ", ".join(f"{100 - favourite}%" for favourite in favourites)
    return plot.described(f"The chance of an upset in each match: {chances}.").html()


def distribution_chart(case: WhatIf, *, marked: bool) -> SafeString:
    """How likely each number of upsets is. With `marked`, the case's own count is pointed out."""
    chances = case.chances
    shown = [count for count, chance in enumerate(chances) if chance >= VISIBLE_CHANCE]
    shown += [case.upsets] * marked
    counts = range(min(shown), max(shown) + 1)
    left, right, top = counts[0] - 0.6, counts[-1] + 0.6, max(chances) * 1.35
    plot = Plot((left, right), (0, top), 210)
    band_width = case.band_high - case.band_low + 1
    middle = (case.band_low + case.band_high) / 2
    bar(plot, middle, 0, top, "band", band_width)
    plot.y_axis([(y, f"{y:.0%}") for y, _ in round_ticks(0, min(top, 1), 4, 0.01)], "Chance")
    plot.x_axis(round_ticks(left, right, MOST_LABELLED_BARS, 1), "Number of upsets")
    plot.label((middle, top), "Noise band", "blue strong middle", dy=16)
    for count in counts:
        inside = case.band_low <= count <= case.band_high
        is_marked = marked and count == case.upsets
        bar(plot, count, 0, chances[count], "red" if is_marked else "blue" if inside else "faint")
        if is_marked:
            plot.label((count, chances[count]), "▼", "red middle", dy=-6)
        elif not marked and len(counts) <= MOST_LABELLED_BARS:
            plot.label(
                (count, chances[count]), wording.percent(chances[count]), "tick middle", dy=-5
            )
    return plot.described(
        f"The chance of each number of upsets. The noise band, {case.band_low} to "
        f"{case.band_high}, holds {wording.percent(case.chance_inside)} of it."
    ).html()

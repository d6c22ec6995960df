"""Forecast against outcome: a calibrated model's dots lie on the diagonal."""

import math

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from predictability.charts.plot import Plot
from predictability.charts.poster import poster_svg
from predictability.charts.tables import number_rows
from predictability.stats.calibration import Assessment, Bin
from predictability.wording import counted

SMALLEST_DOT, LARGEST_DOT = 2, 4
CAP = 0.006


def _caption(group: Bin) -> str:
    return (
        f"Priced at {group.forecast:.1%} on average, favourites won {group.observed:.1%} "
        f"of {counted(group.matches, 'match', 'matches')}"
    )


def calibration_plot(assessment: Assessment) -> Plot:
    bins = assessment.bins
    floor = math.floor(min([0.5, *(group.low for group in bins)]) * 10)
    plot = Plot(x=(0.5, 1), y=(floor / 10, 1), height=320)
    plot.y_axis([(n / 10, f"{n * 10}%") for n in range(floor, 11)], "How often the favourite won")
    plot.x_axis([(n / 10, f"{n * 10}%") for n in range(5, 11)], "The favourite’s forecast chance")
    plot.segment((0.5, 0.5), (1, 1), "expected")
    plot.label((0.5, 1), "- - Perfect forecasts", "blue strong halo", dx=8, dy=20)
    most = max((group.matches for group in bins), default=1)
    for group in bins:
        radius = max(SMALLEST_DOT, round(LARGEST_DOT * math.sqrt(group.matches / most), 1))
        plot.segment((group.forecast, group.low), (group.forecast, group.high), "interval")
        for end in (group.low, group.high):
            plot.segment((group.forecast - CAP, end), (group.forecast + CAP, end), "interval")
        plot.dot((group.forecast, group.observed), "red", radius, _caption(group))
    return plot


def calibration_parts(assessment: Assessment) -> dict[str, SafeString]:
    """The plot and the rows of its counts, for model/calibration.html."""
    bins = assessment.bins
    agreeing = sum(group.low <= group.forecast <= group.high for group in bins)
    plot = calibration_plot(assessment).described(
        f"How often favourites won, against their forecast chance. In {agreeing} of "
        f"{counted(len(bins), 'group')}, the forecast is inside the 90% interval of the result."
    )
    rows = number_rows(
        (
            f"{group.start * 100:.0f}–{group.end:.0%}",
            f"{group.matches:,}",
            f"{group.forecast:.1%}",
            f"{group.observed:.1%}",
            f"{group.low * 100:.1f}–{group.high * 100:.1f}",
        )
        for group in bins
    )
    return {"chart": plot.html(), "rows": rows}


def calibration_figure(assessment: Assessment) -> SafeString:
    """For an editor's text."""
    context = {"calibration": calibration_parts(assessment), "embedded": True}
    return render_to_string("model/calibration.html", context)


def calibration_poster(assessment: Assessment, scope: str, source: str) -> str:
    return poster_svg(
        f"Favourites won {assessment.accuracy:.1%} of the time: did the probabilities come true?",
        f"{scope}, {counted(assessment.matches, 'match', 'matches')} ({source}). "
        "Each dot is a group of similar forecasts, and its bar a 90% interval.",
        calibration_plot(assessment),
    )

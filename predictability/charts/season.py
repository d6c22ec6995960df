"""The season chart: actual upsets against expected, match by match, over the noise band."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import accumulate

from django.utils.safestring import SafeString

from predictability import wording
from predictability.charts.plot import Plot, Point, Ticks, round_ticks
from predictability.models.results import Verdict
from predictability.queries.matches import Result

END_LABEL_HEIGHT = 34
# The share of the width that a month's name needs on a phone.
MONTH_LABEL_SHARE = 0.13


def season_plot(
    q: Sequence[float],
    y: Sequence[float],
    band_path: Sequence[Sequence[int]],
    *,
    height: int = 300,
    top: float = 0,
    x_ticks: Ticks | None = None,
) -> Plot:
    """Charts that are compared share a `top`. Match i fills the width from i - 1 to i."""
    matches = len(q)
    expected, actual = [0.0, *accumulate(q)], [0.0, *accumulate(y)]
    top = max(top, actual[-1], band_path[-1][1], 1) + 0.5
    plot = Plot((0, matches), (0, top), height, css="end-labels")
    # Half an upset of padding puts a count on the band's edge visibly inside it.
    plot.area(
        _steps([0, *(max(low - 0.5, 0) for low, _ in band_path)]),
        _steps([0.5, *(high + 0.5 for _, high in band_path)]),
    )
    plot.y_axis(round_ticks(0, top, height // 50, 1))
    plot.x_axis(
        round_ticks(0, matches, 5, 1) if x_ticks is None else x_ticks,
        f"{wording.counted(matches, 'match', 'matches')}, in order of play",
    )
    plot.path(enumerate(expected), "expected")
    plot.path(_steps(actual), "actual")
    _label_ends(plot, matches, int(actual[-1]), expected[-1])
    return plot


def _steps(levels: Sequence[float]) -> list[Point]:
    points: list[Point] = [(0, levels[0])]
    for match in range(1, len(levels)):
        if levels[match] != levels[match - 1]:
            points += [(match - 0.5, levels[match - 1]), (match - 0.5, levels[match])]
    return [*points, (len(levels) - 1, levels[-1])]


def _label_ends(plot: Plot, x: float, upsets: int, expected: float) -> None:
    gap = abs(plot.down(upsets) - plot.down(expected))
    apart = max(END_LABEL_HEIGHT - gap, 0) / 2 * (1 if upsets < expected else -1)
    for value, number, word, colour, shift in (
        (upsets, str(upsets), "upset" if upsets == 1 else "upsets", "red", apart),
        (expected, f"{expected:.1f}", "expected", "blue", -apart),
    ):
        plot.label((x, value), number, f"strong {colour}", dx=7, dy=shift)
        plot.label((x, value), word, colour, dx=7, dy=shift + 14)


def player_plot(
    verdict: Verdict, matches: Iterable[Result], *, height: int = 300, top: float = 0
) -> Plot:
    priced = [match for match in matches if match.had_favourite]
    plot = season_plot(
        [match.q for match in priced],
        [match.upset for match in priced],
        verdict.band_path,
        height=height,
        top=top,
        x_ticks=_month_ticks(priced),
    )
    cluster = [i for i, m in enumerate(priced) if m.date.replace(day=1) == verdict.cluster_month]
    if cluster:
        plot.segment((cluster[0], 0), (cluster[-1] + 1, 0), "cluster")
        plot.label(((cluster[0] + cluster[-1] + 1) / 2, 0), "cluster", "red middle halo", dy=-8)
    return plot


def common_top(verdicts: Iterable[Verdict]) -> float:
    """A height on which all of these seasons fit."""
    return max((max(verdict.upsets, verdict.band_high) for verdict in verdicts), default=0)


def _month_ticks(matches: Sequence[Result]) -> Ticks:
    ticks: list[tuple[float, str]] = []
    for index, match in enumerate(matches):
        if not ticks or (
            match.date.month != matches[index - 1].date.month
            and index - ticks[-1][0] >= MONTH_LABEL_SHARE * len(matches)
        ):
            ticks.append((index, f"{match.date:%b}"))
    return ticks


def describe(verdict: Verdict) -> str:
    return f"Running count of upsets against expected. {wording.summary(verdict)}"


def player_chart(
    verdict: Verdict, matches: Iterable[Result], *, height: int = 300, top: float = 0
) -> SafeString:
    """The chart for a page, on which each step names its match."""
    priced = [match for match in matches if match.had_favourite]
    plot = player_plot(verdict, priced, height=height, top=top)
    plot.css += " stepped"
    plot.add('<text class="note hint" x="-30" y="-18">Hover, tap or tab to see each match</text>')
    width = f"{100 / len(priced):.2f}%"
    for index, match in enumerate(priced):
        side = match.side_of(verdict.player_id)
        result = f"{'Upset: ' * match.upset}{'beat' if side.won else 'lost to'} {side.opponent}"
        what = escape(result[0].upper() + result[1:])
        where = escape(wording.stage(match.event, match.round))
        odds = f"{wording.day(match.date)}, {wording.percent(side.p_win)} to win"
        plot.add(
            f'<g class="step" tabindex="0" role="img" aria-label="{what}. {where}. {odds}">'
            f'<rect x="{plot.across(index)}" width="{width}" height="100%"/><text y="-48">'
            f'<tspan x="-30" class="strong{" red" * match.upset}">{what}</tspan>'
            f'<tspan x="-30" dy="17">{where}</tspan>'
            f'<tspan x="-30" dy="17">{odds}</tspan></text></g>'
        )
    return plot.described(describe(verdict)).html(interactive=True)

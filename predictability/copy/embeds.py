"""Placeholders that stand for a chart."""

from django.utils.html import format_html
from django.utils.safestring import SafeString

from predictability import wording
from predictability.charts import lessons
from predictability.charts.calibration import calibration_figure
from predictability.charts.findings import FINDINGS, finding_figure
from predictability.charts.season import player_chart
from predictability.copy.calculator import calculator
from predictability.copy.figures import ANY_SEASON, SEASON, TOUR, scores_or_missing
from predictability.copy.placeholders import Missing, Placeholder, Word, one_of
from predictability.models.results import Verdict
from predictability.queries import boards, model
from predictability.queries.matches import matches_of
from predictability.stats.what_if import EXAMPLE_FAVOURITES, what_if


def _figure(chart: SafeString, caption: str) -> SafeString:
    return format_html("<figure>{}<figcaption>{}</figcaption></figure>", chart, caption)


def _season_figure(verdict: Verdict) -> SafeString:
    return _figure(
        player_chart(verdict, matches_of(verdict)),
        format_html(
            '{} <a href="{}">See every match</a>.',
            wording.summary(verdict),
            verdict.get_absolute_url(),
        ),
    )


def _season_chart(tour: str, season: int, slug: str) -> SafeString:
    if verdict := boards.verdict_at(tour, season, slug):
        return _season_figure(verdict)
    raise Missing(f"there is no season at /{tour}/{season}/{slug}/")


def _extreme_chart(tour: str, end: str) -> SafeString:
    board = boards.latest_board(tour)
    if board and (extremes := boards.extremes(board)):
        return _season_figure(extremes[0 if end == "fewest" else -1])
    raise Missing(f"no {tour.upper()} player has a verdict yet")


def _example_matches() -> SafeString:
    return _figure(
        lessons.matches_chart(EXAMPLE_FAVOURITES),
        "In each bar, the favourite’s chance is on top and the chance of an upset below.",
    )


def _example_chart() -> SafeString:
    return _figure(
        lessons.distribution_chart(what_if(EXAMPLE_FAVOURITES, 0), marked=False),
        "How often each number of upsets would come up, if the ten were played again and again.",
    )


CHARTS = [
    Placeholder("patterns", "The three chart patterns", lessons.patterns_figure, chart=True),
    Placeholder(
        "season_chart atp 2024 first-last",
        "A player’s season, named by the three parts of its address",
        _season_chart,
        [TOUR, SEASON, Word("player", "the last part of the address of a player’s season", str)],
        chart=True,
        needs_data=True,
    ),
    Placeholder(
        "extreme_chart atp most",
        "The player at one end of the latest board",
        _extreme_chart,
        [TOUR, one_of("end", ["most", "fewest"])],
        chart=True,
    ),
    Placeholder(
        "calibration_chart atp",
        "Forecast chances against how often they came true",
        lambda *selection: calibration_figure(scores_or_missing(*selection)),
        [TOUR, ANY_SEASON],
        chart=True,
    ),
    Placeholder(
        "link_chart atp next_season",
        "One of the links, as a scatter plot",
        lambda tour, name: finding_figure(name, model.findings_of(tour)[name]),
        [TOUR, one_of("link", list(FINDINGS))],
        chart=True,
    ),
    Placeholder("example_matches", "The example’s ten matches", _example_matches, chart=True),
    Placeholder("example_chart", "The example’s noise band", _example_chart, chart=True),
    Placeholder("calculator", "The calculator", calculator, chart=True, reads_query=True),
]

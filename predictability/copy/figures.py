"""Placeholders that stand for a figure in a sentence."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from predictability import wording
from predictability.charts.findings import TOO_FEW, phrases
from predictability.copy.placeholders import Missing, Placeholder, Word, one_of
from predictability.models.results import Board
from predictability.queries import model
from predictability.queries.boards import latest_board
from predictability.stats import findings, upsets
from predictability.stats.calibration import Assessment
from predictability.stats.what_if import EXAMPLE_FAVOURITES, what_if
from predictability.tennis import Tour


def _year(text: str) -> int:
    if not re.fullmatch("[12][0-9]{3}", text):
        raise ValueError(text)
    return int(text)


def _percentages(values: Sequence[int]) -> str:
    return f"{', '.join(map(str, values[:-1]))} and {values[-1]} percent"


def _example_figures() -> dict[str, str]:
    usual = what_if(EXAMPLE_FAVOURITES, 0)
    unusual = what_if(EXAMPLE_FAVOURITES, usual.band_high + 1)
    return {
        "favourites": _percentages(EXAMPLE_FAVOURITES),
        "expected": f"{usual.expected:.2f}",
        "band": f"{usual.band_low} to {usual.band_high}",
        "chance_inside": wording.percent(usual.chance_inside),
        "chance_of_none": f"{usual.tail:.1%}",
        "too_many": str(unusual.upsets),
        "chance_of_too_many": f"{unusual.tail:.2%}",
    }


EXAMPLE_FIGURES = _example_figures()
TOUR = one_of("tour", Tour.values())
SEASON = Word("season", "a year, such as 2024", _year)
ANY_SEASON = Word(SEASON.name, SEASON.wanted, SEASON.read, optional=True)
PART = one_of("part", ["strength", "r", "interval", "sample"], optional=True)


def boards_or_missing(tour: str, season: int | None = None) -> list[Board]:
    if boards := model.boards_of(tour, season):
        return boards
    raise Missing(TOO_FEW)


def scores_or_missing(tour: str, season: int | None = None) -> Assessment:
    if found := model.scores(model.Selection(tour, season)):
        return found["p_winner"]
    raise Missing(TOO_FEW)


def _link(name: str, tour: str, part: str = "") -> str:
    if found := model.findings_of(tour)[name]:
        return phrases(name, found)[part]
    raise Missing(TOO_FEW)


def _flags(tour: str, season: int | None = None) -> model.Flags:
    flags = model.flags(tour, season)
    if not flags.verdicts:
        raise Missing(TOO_FEW)
    return flags


def _chance_line(tour: str, season: int | None = None) -> str:
    flags = _flags(tour, season)
    return (
        f"{flags.flagged:,} of {wording.counted(flags.verdicts, 'verdict')} flagged in "
        f"{model.span(model.boards_of(tour, season))}, where luck alone would flag about "
        f"{flags.by_chance:,.0f}"
    )


def _latest_season(tour: str) -> str:
    if board := latest_board(tour):
        return str(board.season)
    raise Missing(TOO_FEW)


def _of_season(name: str, about: str, fill: Callable[..., str]) -> Placeholder:
    return Placeholder(f"{name} atp", about, fill, [TOUR, ANY_SEASON])


FIGURES = [
    *(
        Placeholder(f"{name}_link atp", about, partial(_link, name), [TOUR, PART])
        for name, about in {
            "brier": "Extra upsets per match against the Brier delta",
            "next_season": "A player’s extra upsets in one season against the next",
            "second_model": "Extra upsets by this site against those by surface Elo",
            "second_model_brier": "The Brier delta by this site against that by surface Elo",
        }.items()
    ),
    _of_season("chance_line", "Verdicts flagged, against luck alone", _chance_line),
    _of_season(
        "verdicts", "Players’ seasons with a verdict", lambda *a: f"{_flags(*a).verdicts:,}"
    ),
    _of_season("flagged", "Wild cards and Straight sets", lambda *a: f"{_flags(*a).flagged:,}"),
    _of_season(
        "flagged_by_chance", "Flags that luck would give", lambda *a: f"{_flags(*a).by_chance:,.1f}"
    ),
    _of_season("matches", "Counted matches", lambda *a: f"{scores_or_missing(*a).matches:,}"),
    _of_season("upsets", "Upsets", lambda *a: f"{scores_or_missing(*a).upsets:,}"),
    _of_season("expected", "Expected upsets", lambda *a: f"{scores_or_missing(*a).expected:,.1f}"),
    _of_season(
        "accuracy",
        "How often the favourite won",
        lambda *a: f"{scores_or_missing(*a).accuracy:.1%}",
    ),
    _of_season("log_loss", "Log loss", lambda *a: f"{scores_or_missing(*a).log_loss:.4f}"),
    _of_season("brier_score", "Brier score", lambda *a: f"{scores_or_missing(*a).brier:.4f}"),
    _of_season(
        "sources", "The seasons and their sources", lambda *a: model.sources(boards_or_missing(*a))
    ),
    Placeholder("latest_season atp", "The latest season with verdicts", _latest_season, [TOUR]),
    Placeholder("min_matches", "Matches needed for a verdict", lambda: str(upsets.MIN_MATCHES)),
    Placeholder(
        "findings_min_matches",
        "Matches needed to count in a link",
        lambda: str(findings.MIN_MATCHES),
    ),
    Placeholder(
        "example expected",
        "A figure of the ten-match example",
        EXAMPLE_FIGURES.__getitem__,
        [one_of("figure", list(EXAMPLE_FIGURES))],
    ),
]

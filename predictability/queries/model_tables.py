"""The model page's tables as data: each is a header and its rows."""

from collections.abc import Callable
from dataclasses import astuple, fields, replace
from operator import attrgetter

from predictability.downloads import Rows
from predictability.queries import model
from predictability.queries.model import Selection
from predictability.stats.calibration import Bin

Table = tuple[list[str], Rows]
SCORES = ("matches", "upsets", "expected", "margin", "log_loss", "brier", "accuracy")
BOARD = ("tour", "season", "source", "coverage")
FLAGS = ("ranked", "outside_band", "flagged", "flagged_by_chance")


def _labelled(selection: Selection, header: list[str], rows: Rows) -> Table:
    """Rows that may span seasons carry the selection and its sources."""
    sources = model.sources(model.boards_of(selection.tour, selection.season))
    return (
        [*vars(selection), "sources", *header],
        [(*astuple(selection), sources, *row) for row in rows],
    )


def _scores(selection: Selection) -> Table:
    rows = [(name, *attrgetter(*SCORES)(s)) for name, s in model.scores(selection).items()]
    return _labelled(selection, ["probability", *SCORES], rows)


def _calibration(selection: Selection) -> Table:
    ours = model.scores(selection).get("p_winner")
    rows = map(astuple, ours.bins if ours else [])
    return _labelled(selection, [field.name for field in fields(Bin)], rows)


def _findings(selection: Selection) -> Table:
    found = model.findings_of(selection.tour, selection.season)
    rows = [(name, c.r, c.low, c.high, c.sample) for name, c in found.items() if c]
    header = ["finding", "r", "low", "high", "sample"]
    return _labelled(Selection(selection.tour, selection.season), header, rows)


def _seasons(selection: Selection) -> Table:
    return [*BOARD, "surface", "round", *SCORES], [
        (*attrgetter(*BOARD)(board), selection.surface, selection.round, *attrgetter(*SCORES)(s))
        for board, s in model.scores_by_season(replace(selection, season=None))
    ]


def _flags(selection: Selection) -> Table:
    return [*BOARD, *FLAGS], map(attrgetter(*BOARD, *FLAGS), model.boards_of(selection.tour))


TABLES: dict[str, Callable[[Selection], Table]] = {
    "scores": _scores,
    "calibration": _calibration,
    "seasons": _seasons,
    "findings": _findings,
    "flags": _flags,
}

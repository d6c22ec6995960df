"""Numbers and verdicts in the words that every page, image and description shares."""

from calendar import month_abbr
from collections.abc import Sequence
from datetime import date, datetime
from functools import lru_cache
from typing import TYPE_CHECKING

from predictability.stats.upsets import MIN_MATCHES
from predictability.tennis import Reading, Source

if TYPE_CHECKING:
    from predictability.models.results import Board, Verdict

ROUND_NAMES = {
    "F": "Final",
    "SF": "Semi-final",
    "QF": "Quarter-final",
    "RR": "Round robin",
    "BR": "Third place",
    "ER": "Early round",
    "PR": "Preliminary round",
    "CR": "Consolation round",
    **{f"R{size}": f"Round of {size}" for size in (16, 32, 64, 128, 256)},
    **{f"R{number}": f"Round {number}" for number in range(1, 7)},
    **{f"Q{number}": f"Qualifying round {number}" for number in range(1, 6)},
}
VERDICT_NAMES = {"": "No verdict yet", **dict(Reading.choices())}


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def signed(value: float, digits: int = 1) -> str:
    text = f"{value:+.{digits}f}"
    return text[1:] if float(text) == 0 else text.replace("-", "−")


def percent(p: float) -> str:
    """Whole percents, except where they would claim a certainty or hide the favourite."""
    if p != 0.5 and 0 < p < 1 and round(p * 100) in (0, 50, 100):
        return f"{min(max(p, 0.001), 0.999) * 100:.1f}%"
    return f"{p * 100:.0f}%"


@lru_cache(maxsize=4096)
def day(when: date) -> str:
    return f"{when.day} {when:%B %Y}"


@lru_cache(maxsize=4096)
def short_day(when: date) -> str:
    return f"{when.day}\N{NO-BREAK SPACE}{month_abbr[when.month]}"


def clock(moment: datetime) -> str:
    """Of a moment in UTC."""
    return f"{moment.hour:02}:{moment.minute:02} UTC"


def finding(upsets: int, expected: float) -> str:
    return f"{counted(upsets, 'upset')} where the model expected {expected:,.1f}"


def stage(event: str, round_code: str) -> str:
    return f"{event}, {ROUND_NAMES.get(round_code, round_code).lower()}" if round_code else event


def source(board: "Board", *others: "Board") -> str:
    """Of one board, or of several that share a source."""
    if board.source == Source.BACKTEST:
        return "backtest"
    boards = (board, *others)
    share = sum(each.covered for each in boards) / sum(each.counted for each in boards)
    phrase = f"as published, covering {percent(share)} of matches"
    imported = sum(each.imported for each in boards)
    return f"{phrase}, {imported:,} of them imported" if imported else phrase


def summary(verdict: "Verdict") -> str:
    """A verdict with all that must go with it: season, sample, band and source."""
    return (
        f"{verdict.player.name}, {verdict.board}: {finding(verdict.upsets, verdict.expected)}, "
        f"in {counted(verdict.matches, 'match', 'matches')}. {VERDICT_NAMES[verdict.verdict]} "
        f"(noise band {verdict.band_low} to {verdict.band_high}; {source(verdict.board)})."
    )


def reason(verdict: "Verdict") -> str:
    """Why the season got its verdict."""
    band = f"the noise band of {verdict.band_low} to {verdict.band_high}"
    if not verdict.verdict:
        return (
            f"A verdict takes {MIN_MATCHES} counted matches, and this season has {verdict.matches}."
        )
    if verdict.inside_band:
        return f"That is inside {band}, so chance is enough to explain it."
    side = "above" if verdict.upsets > verdict.band_high else "below"
    if verdict.verdict == Reading.ON_SERVE:
        return (
            f"That is {side} {band}, but the Brier delta disagrees, so the season is not flagged."
        )
    return f"That is {side} {band}, and the Brier delta agrees."


def chance_line(board: "Board") -> str:
    return (
        f"The board flags {board.flagged} of {counted(board.ranked, 'player')}. A perfectly "
        f"calibrated model would flag {board.flagged_by_chance:.1f} by luck alone."
    )


def board_summary(board: "Board") -> str:
    return (
        f"{board} ({source(board)}): {finding(board.upsets, board.expected)}, in "
        f"{counted(board.covered, 'match', 'matches')}."
    ) + (f" {chance_line(board)}" if board.ranked else "")


def headline(board: "Board", extremes: Sequence["Verdict"]) -> str:
    """Names only the extremes that were flagged."""
    if not extremes:
        return f"No verdicts yet for {board}"
    names = {verdict.verdict: verdict.player.name for verdict in extremes}
    calm, wild = names.get(Reading.STRAIGHT_SETS), names.get(Reading.WILD_CARD)
    if calm and wild:
        return f"{calm} was the most predictable in {board.season}, {wild} the least"
    if calm or wild:
        most = "most" if calm else "least"
        return f"{calm or wild} was the {most} predictable in {board.season}"
    return f"No {board.tour.upper()} player stood out from chance in {board.season}"

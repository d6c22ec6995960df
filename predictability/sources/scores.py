"""What a score says about how a match ended."""

import re
from functools import lru_cache
from typing import NamedTuple

from predictability.tennis import Outcome

MARKS = (
    (re.compile(r"\b(w\W?o|walk\W?over|bye|withdr[ae]wn?|w/d)\b"), Outcome.WALKOVER),
    (re.compile(r"(?<![a-z])(r|re|ret|ret\W?d|rtd|retired|retirement)\b"), Outcome.RETIRED),
    (re.compile(r"(?<![a-z])(def|default|defaulted|dq|disqualified)\b"), Outcome.DEFAULTED),
    (
        re.compile(r"(?<![a-z])(ab|abd|abn|wea|unp|unfinished|abandoned|suspended|cancell?ed)\b"),
        Outcome.ABANDONED,
    ),
)
SET = re.compile(
    r"(?P<open>[\[(])?(?:(?P<won>\d{1,2})[-:/](?P<lost>\d{1,2})|(?P<pair>[0-7]{2}))(?(open)[\])])"
    r"(?P<points>\(\d{1,2}(?:[-:/]\d{1,2})?\)|\[\d{1,2}\])?"
)
# The space in `7-6 (5)` and `7-6 (7-5)`, but not in `3-6 (10-8)`.
DETACHED_POINTS = re.compile(r"\s+(?=\(\d+\))|(?<=7-6|6-7)\s+(?=\()")
WRAPPING = " .,;'=\""  # People write '6-1 or ="6-1" to stop a spreadsheet from making it a date.


class Score(NamedTuple):
    outcome: Outcome
    winner_games: int | None = None
    loser_games: int | None = None
    sets: str = ""
    """The sets alone, spelled one way, for comparing sources: `7-6 6-4`."""
    best_of: int | None = None
    """What the score proves, which only a completed one does."""


class _Set(NamedTuple):
    won: int
    lost: int
    bracketed: bool
    has_points: bool


@lru_cache(maxsize=2**17)
def parse_score(text: str) -> Score:
    """Read a score written from the winner's side. Any text gives an answer.

    A match is completed only if the score shows it: the winner took two sets or more, more than
    the loser, and the last one. A score that stops short of that is an unmarked retirement. One
    that favours the loser, or that cannot be read, is unknown.
    """
    text = re.sub(r"\s*[-‐‑–—−]\s*", "-", text.lower().replace("&nbsp;", " "))
    marks = MARKS if text.islower() else ()  # Most scores have no letters at all.
    mark = next((outcome for pattern, outcome in marks if pattern.search(text)), None)
    words = DETACHED_POINTS.sub("", text)
    found = [_set(word) for word in re.split(r"[\s,;]+", words.strip(WRAPPING)) if word]
    sets = [played for played in found if played]
    if mark is Outcome.WALKOVER or (mark is Outcome.DEFAULTED and not sets):
        return Score(Outcome.WALKOVER)
    if not sets or len(sets) > 5 or (mark is None and not all(found)):
        return Score(mark or Outcome.UNKNOWN)

    tie_break = _is_match_tie_break(sets)
    games = [(s.won, s.lost) for s in sets]
    to_four = all(max(pair) <= 5 for pair in (games[:-1] if tie_break else games))
    taken = [_taker(played, 4 if to_four else 6) for played in sets]
    if tie_break:
        taken[-1] = (sets[-1].won > sets[-1].lost) - (sets[-1].won < sets[-1].lost)
        games[-1] = (int(taken[-1] > 0), int(taken[-1] < 0))
    won, lost = taken.count(1), taken.count(-1)
    if mark is None:
        if won >= 2 and won > lost and taken[-1] == 1:
            mark = Outcome.COMPLETED
        elif taken[-1] and max(won, lost) >= 2:
            return Score(Outcome.UNKNOWN)
    return Score(
        mark or Outcome.RETIRED,
        sum(pair[0] for pair in games),
        sum(pair[1] for pair in games),
        " ".join(f"{a}-{b}" for a, b in games),
        (3 if won == 2 else 5) if mark is Outcome.COMPLETED else None,
    )


@lru_cache(maxsize=2**12)
def _set(word: str) -> _Set | None:
    if not (found := SET.fullmatch(word)):
        return None
    won, lost = tuple(found["pair"] or "") or (found["won"], found["lost"])
    return _Set(int(won), int(lost), bool(found["open"]), bool(found["points"]))


def _is_match_tie_break(sets: list[_Set]) -> bool:
    """`[10-8]`, `1-0(8)`, or a deciding `10-5`, which no set of games could end as."""
    last = sets[-1]
    high, low = max(last.won, last.lost), min(last.won, last.lost)
    return len(sets) in (3, 5) and (
        last.bracketed or (last.has_points and high == 1) or (high == 10 and low < 8)
    )


def _taker(played: _Set, length: int) -> int:
    """1 if the match's winner took the set, -1 if the loser did, 0 if it was not finished."""
    high, low = max(played.won, played.lost), min(played.won, played.lost)
    by_tie_break = high - low == 1 and (high > length or high == 4 or played.has_points)
    if high >= length and (high - low >= 2 or by_tie_break):
        return 1 if played.won > played.lost else -1
    return 0

"""Recognising an event by its name and its dates, which no two sources give alike."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache

from anyascii import anyascii

from predictability.tennis import MAIN_DRAW, ROUND_ORDER, Level

SLAMS = {
    "australian open": "Australian Open",
    "roland garros": "Roland Garros",
    "french open": "Roland Garros",
    "wimbledon": "Wimbledon",
    "us open": "US Open",
}
COMMON_WORDS = (
    "atp wta itf ch challenger open masters international internationals internazionali "
    "internationaux championship championships classic cup tennis tour tournament trophy grand "
    "prix men mens women womens ladies singles qualifying qualification presented indoor indoors "
    "the of by de del di da la las los san st saint city club beach new s"
)
_COMMON = frozenset(COMMON_WORDS.split())
ROUNDS_TO_COME = {"SF": 1, "QF": 2, "RR": 2, "R1": 2, "R16": 3, "R32": 4, "R64": 5, "R128": 6}
MAY_RUN_LONG = (Level.SLAM, Level.MASTERS, Level.OLYMPICS, Level.TEAM_CUP)
LOOSE_MARGIN = timedelta(days=10)
# An event that starts further than this from a fixture cannot be its own.
REACH = timedelta(days=40)


def _plain(name: str) -> str:
    return " ".join(re.findall(r"[a-z0-9]+", re.sub(r"[.']", "", anyascii(name).lower())))


def slam_named(name: str) -> str | None:
    plain = f" {_plain(name)} "
    return next((slam for words, slam in SLAMS.items() if f" {words} " in plain), None)


@lru_cache(maxsize=20_000)
def name_words(name: str) -> frozenset[str]:
    """The words that tell an event from others. Lone digits number the editions in one city."""
    words = frozenset(_plain(slam_named(name) or name).split())
    telling = {word for word in words - _COMMON if not re.fullmatch(r"[mw]?\d\d+k?", word)}
    return frozenset(telling) or words


def resemble(one: frozenset[str], other: frozenset[str]) -> bool:
    editions = [{word for word in words if word.isdigit()} for words in (one, other)]
    same_edition = not all(editions) or editions[0] == editions[1]
    return one == other or (same_edition and bool(one & other - editions[1]))


def phase(round_code: str) -> str:
    """A pair meets once in each phase of an event. An unknown round has none."""
    if round_code in ("", "RR"):
        return round_code
    return "qualifying" if ROUND_ORDER[round_code] < MAIN_DRAW else "knock-out"


def rounds_agree(one: str, other: str) -> bool:
    """A numbered round, such as R2, could be any knock-out round that goes by its size."""
    numbered = [bool(re.fullmatch(r"R\d", code)) for code in (one, other)]
    if numbered[0] != numbered[1] and phase(one) == phase(other):
        return True
    return one == other or not one or not other


@dataclass(frozen=True, eq=False)
class Edition:
    """An event in the results, with the rounds that have been played."""

    id: int
    season: int
    key: str
    slug: str
    name: str
    start: date
    level: str
    rounds: frozenset[str]

    def last_day(self, round_code: str, *, generous: bool = False) -> date:
        """The latest that a round is played, allowing for rain and for a midweek start."""
        if phase(round_code) == "qualifying":
            return self.start + timedelta(4)
        to_come = ROUNDS_TO_COME.get(round_code, 0)
        two_weeks = self.level == Level.SLAM or "R128" in self.rounds
        if two_weeks or (generous and self.level in MAY_RUN_LONG):
            return self.start + timedelta(15 - to_come * 3 // 2)
        return self.start + timedelta(max(8 - to_come, 5))

    def holds(self, day: date, round_code: str) -> bool:
        """Whether the round is ordinarily played on that day. Play may precede the listed start."""
        if phase(round_code) == "qualifying":
            lead = 9
        elif round_code == "RR" or self.level == Level.TEAM_CUP:
            lead = 4
        else:
            lead = 0 if round_code in ("QF", "SF", "F") else 2
        return self.start - timedelta(lead) <= day <= self.last_day(round_code)

    def is_near(self, day: date) -> bool:
        return self.start - LOOSE_MARGIN <= day <= self.last_day("F", generous=True) + LOOSE_MARGIN

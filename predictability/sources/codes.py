"""Rounds, surfaces and levels of play, under the spellings that sources use."""

import re
from functools import lru_cache

from predictability.tennis import ROUND_ORDER, Level, Surface, Tour

ROUND_WORDS = {
    "F": "FS FINAL FINALS THEFINAL",
    "SF": "SEMI SEMIS SEMIFINAL SEMIFINALS 12FINAL 12FINALS",
    "QF": "QUARTER QUARTERS QUARTERFINAL QUARTERFINALS 14FINAL 14FINALS R8",
    "R16": "18FINAL 18FINALS",
    "R32": "116FINAL 116FINALS",
    "R64": "132FINAL 132FINALS",
    "R128": "164FINAL 164FINALS",
    "RR": "ROUNDROBIN GROUP GROUPS GROUPSTAGE LEAGUE",
    "BR": "3RD4TH BRONZE BRONZEMEDAL THIRDPLACE 3RDPLACE",
    "PR": "PRELIMINARY PRELIMINARYROUND",
    "CR": "CONSOLATION",
    "Q1": "Q QUALIFYING QUALIFIER QUALIFIERS QUALIFICATION",
}
ROUNDS = {code: code for code in ROUND_ORDER} | {
    word: code for code, words in ROUND_WORDS.items() for word in words.split()
}
ORDINALS = ("FIRST", "SECOND", "THIRD", "FOURTH", "FIFTH")
GROUP_ROUNDS = ("RR", "")
"""Rounds in which a player has several matches, in an order that may not be known."""

LEVEL_WORDS = {
    Level.SLAM: "G GS GRANDSLAM MAJOR",
    Level.FINALS: "F TOURFINALS MASTERSCUP TOURCHAMPIONSHIPS",
    Level.MASTERS: "M PM T1 1000 MASTERS1000 PREMIERMANDATORY",
    Level.TOUR: "A I P W T2 T3 T4 T5 250 500 INTERNATIONAL INTERNATIONALGOLD PREMIER PREMIER5",
    Level.OLYMPICS: "O OLYMPIC",
    Level.TEAM_CUP: "UNITEDCUP",
    Level.TEAM_TIE: "D DAVISCUP",
    Level.CHALLENGER: "C CH",
    Level.ITF: "S CC FUTURES SATELLITE",
    Level.EXHIBITION: "E EXHO",
    Level.JUNIOR: "J JUNIORS",
}
LEVELS = {
    word: level
    for level, words in LEVEL_WORDS.items()
    for word in (*words.split(), level.upper().replace("_", ""))
}
# Sources file these under ordinary level codes, and not always the same one.
LEVELS_BY_NAME = (
    (r"davis cup|fed(eration)? cup|billie jean king cup|\bbjk cup|laver cup", Level.TEAM_TIE),
    (r"next ?gen|hopman cup|\bexho\b|exhibition", Level.EXHIBITION),
    (r"\bjuniors?\b|youth olympic|\bu1\d\b", Level.JUNIOR),
    (r"\bolympics\b|olympic games", Level.OLYMPICS),
    (r"\b(united|atp) cup\b", Level.TEAM_CUP),
    (r"^(atp |wta )?(tour|wta|atp) finals$", Level.FINALS),
    (r"\b125k?\b|\bchallenger\b| ch$", Level.CHALLENGER),
    (r"^itf\b|\b(futures|satellite)\b|^[mw][1-4]\d\b|\b[1-4]\dk$", Level.ITF),
    (r"^w([5-9]\d|100)\b|\b([5-9]\d|100)k$", Level.CHALLENGER),
)
NAME_RULES = [(re.compile(rule), level) for rule, level in LEVELS_BY_NAME]
SLAMS = re.compile(r"(australian|french|u\.?s\.?) open|roland.garros|wimbledon")
CHALLENGER_PRIZE = 50  # thousands of dollars
# Bol, Zhengzhou and Limoges, which the archive codes as tour events in these seasons alone.
# No rule can find them: other events really did move between the two levels under one id.
MISCODED_WTA_125 = ("2016-1090", "2017-1090", "2017-1099", "2019-1072")


def _squeezed(text: str) -> str:
    return re.sub(r"[\W_]", "", text.upper())


@lru_cache(maxsize=1024)
def round_code(text: str) -> str | None:
    """A key of ROUND_ORDER, or None for a round that is not understood."""
    word = re.sub(r"^(ROUNDOF|LAST)(?=\d)", "R", _squeezed(text))
    if word in ROUNDS:
        return ROUNDS[word]
    for number, ordinal in enumerate(ORDINALS, 1):
        word = word.replace(ordinal, str(number))
    word = re.sub(r"QUALIF[A-Z]*?(?=ROUND|\d|$)", "Q", word)
    numbered = re.fullmatch(r"(Q?)R?(\d)R?(Q?)", re.sub(r"ROUND|(?<=\d)(ST|ND|RD|TH)", "", word))
    if numbered:
        return ROUNDS.get(f"{'Q' if numbered[1] or numbered[3] else 'R'}{numbered[2]}")
    return "RR" if re.fullmatch(r"(GROUP|POOL)\w", word) else None


def surface_code(text: str) -> str:
    """A Surface's value, or nothing where it is not known."""
    return next((surface.value for surface in Surface if surface in text.lower()), "")


def tour_code(text: str) -> Tour | None:
    return {"ATP": Tour.ATP, "WTA": Tour.WTA}.get(_squeezed(text))


@lru_cache(maxsize=2**15)
def level_of(code: str, event: str, tour: str) -> Level | None:
    """The level that a code and an event's name give, or None for a code that is not understood.

    With no code, an event whose name says nothing else is on the tour.
    """
    word = re.sub(r"^(ATP|WTA)(?=.)", "", _squeezed(code))
    coded = LEVELS.get(word)
    if prize := re.fullmatch(r"(?:ITF|[MW]|CH|CHALLENGER)?(\d{1,3})[KH]?", word):
        coded = coded or (Level.CHALLENGER if int(prize[1]) >= CHALLENGER_PRIZE else Level.ITF)
    elif word in ("", "ATP", "WTA"):
        coded = Level.SLAM if SLAMS.fullmatch(event.lower()) else Level.TOUR
    name = event.lower()
    named = next((level for rule, level in NAME_RULES if rule.search(name)), None)
    if word == "C" and tour == Tour.WTA and named is Level.ITF:
        return named  # Before 1996 the archive gives the whole women's circuit this code.
    if coded in (Level.SLAM, Level.CHALLENGER, Level.ITF, Level.EXHIBITION, Level.JUNIOR):
        return Level.JUNIOR if named is Level.JUNIOR else coded
    return named or coded

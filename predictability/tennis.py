"""The vocabulary that every layer shares. The values are stored, so they never change."""

from enum import StrEnum

FIRST_BOARD_SEASON = 2000


class Term(StrEnum):
    @property
    def label(self) -> str:
        return self.value.replace("_", " ").capitalize()

    @classmethod
    def choices(cls) -> list[tuple[str, str]]:
        return [(term.value, term.label) for term in cls]

    @classmethod
    def values(cls) -> list[str]:
        return [term.value for term in cls]


class Tour(Term):
    ATP = "atp"
    WTA = "wta"

    @property
    def label(self) -> str:
        return self.value.upper()


class Surface(Term):
    HARD = "hard"
    CLAY = "clay"
    GRASS = "grass"
    CARPET = "carpet"


class Level(Term):
    SLAM = "slam"
    FINALS = "finals"
    MASTERS = "masters"
    TOUR = "tour"
    OLYMPICS = "olympics"
    TEAM_CUP = "team_cup"  # United Cup and ATP Cup
    TEAM_TIE = "team_tie"  # Davis, Billie Jean King and Laver Cups
    CHALLENGER = "challenger"  # also WTA 125, and ITF from $50,000
    ITF = "itf"
    EXHIBITION = "exhibition"  # also the Next Gen Finals
    JUNIOR = "junior"

    @property
    def label(self) -> str:
        return {"slam": "Grand Slam", "finals": "Tour finals", "itf": "ITF"}.get(
            self.value, super().label
        )


TOUR_LEVELS = frozenset(
    {Level.SLAM, Level.FINALS, Level.MASTERS, Level.TOUR, Level.OLYMPICS, Level.TEAM_CUP}
)


class Outcome(Term):
    COMPLETED = "completed"
    RETIRED = "retired"
    WALKOVER = "walkover"
    DEFAULTED = "defaulted"
    ABANDONED = "abandoned"
    UNKNOWN = "unknown"


class Source(Term):
    """Where a season's probabilities come from."""

    BACKTEST = "backtest"
    PUBLISHED = "published"

    @property
    def label(self) -> str:
        return "As published" if self is Source.PUBLISHED else "Backtest"


class Reading(Term):
    """The three verdicts, in board order."""

    STRAIGHT_SETS = "straight_sets"
    ON_SERVE = "on_serve"
    WILD_CARD = "wild_card"


# Order of play within an event. Rounds below MAIN_DRAW are qualifying.
MAIN_DRAW = 10
ROUND_ORDER = {
    "Q1": 1,
    "Q2": 2,
    "Q3": 3,
    "Q4": 4,
    "Q5": 5,
    "": 10,
    "PR": 11,
    "ER": 12,
    "R256": 13,
    "R128": 14,
    "R64": 15,
    "R32": 16,
    "R16": 17,
    "RR": 18,
    "QF": 19,
    "SF": 20,
    "CR": 21,
    "BR": 22,
    "F": 23,
    # Plain results number their rounds, and do not say how large the draw is.
    **{f"R{number}": MAIN_DRAW + number for number in range(1, 7)},
}

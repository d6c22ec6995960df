"""Numbers and verdicts in the words that every page, image and description shares."""

from datetime import date

from predictability.tennis import Reading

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


def day(when: date) -> str:
    return f"{when.day} {when:%B %Y}"


def finding(upsets: int, expected: float) -> str:
    return f"{counted(upsets, 'upset')} where the model expected {expected:,.1f}"

"""How long work reports on itself, to a terminal or to a run's row."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with what is happening and the fraction done."""


def silent(message: str, fraction: float) -> None:
    """Discard progress."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """Map one step's own 0 to 1 onto its part of the whole."""
    return lambda message, fraction: progress(message, start + fraction * (end - start))

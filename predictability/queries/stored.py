"""Whether there are results to recompute, for the command, the buttons and the API alike."""

from collections.abc import Iterable

from predictability.errors import UserError
from predictability.models.matches import Match, Season
from predictability.tennis import FIRST_BOARD_SEASON, Tour


def tours_with_results(tours: Iterable[str] | None, season: int | None) -> list[str]:
    """Of these tours, or of both, those with results (for that season's board). Never empty."""
    asked = sorted(set(tours or Tour.values()))
    names = " or ".join(tour.upper() for tour in asked)
    if season is None:
        found = [tour for tour in asked if Season.objects.filter(tour=tour).exists()]
        problem = f"No {names} results are stored. Import some first."
    elif season < FIRST_BOARD_SEASON:
        raise UserError(f"Boards start in {FIRST_BOARD_SEASON}, so there is none for {season}.")
    else:
        matches = Match.objects.filter(season=season, counted=True)
        found = [tour for tour in asked if matches.filter(tour=tour).exists()]
        problem = f"No counted {names} matches are stored for {season}."
    if not found:
        raise UserError(problem)
    return found

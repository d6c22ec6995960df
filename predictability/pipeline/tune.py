"""Fit vintages of the filter's parameters on the stored results.

Each vintage sees the seasons up to its stamp and starts from the vintage before it. The first
starts from neutral guesses, so nothing later reaches any of them.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from predictability.errors import UserError
from predictability.forecast import tuning
from predictability.forecast.blas import one_thread
from predictability.forecast.parameters import NEUTRAL
from predictability.forecast.vintages import Vintage, vintage_for
from predictability.models.matches import Match
from predictability.pipeline.backtest import season_rows
from predictability.progress import Progress, silent

STEPS_FROM_NEUTRAL = 6
STEPS = 3


def tune(tour: str, stamps: Sequence[int], progress: Progress = silent) -> Iterator[Vintage]:
    """Yield a vintage for each stamp, oldest first."""
    for through in stamps:
        if not Match.objects.filter(tour=tour, season=through, counted=True).exists():
            raise UserError(
                f"No counted {tour.upper()} matches are stored for {through}, "
                "so no vintage can be tuned through it."
            )
    latest = None
    for done, through in enumerate(sorted(set(stamps))):
        earlier = [each for each in (latest, vintage_for(tour, through)) if each]
        start = max(earlier, key=lambda each: each.through).values if earlier else NEUTRAL
        steps = STEPS if earlier else STEPS_FROM_NEUTRAL
        progress(f"Reading {tour.upper()} through {through}", done / len(stamps))
        years = range(through - tuning.SEASONS_READ + 1, through + 1)
        seasons = {year: rows for year in years if len(rows := season_rows(tour, year))}
        fits = tuning.improve(tuning.trials(seasons, through), start, near=bool(earlier))
        with one_thread():
            for step, (values, loss) in enumerate(islice(fits, steps), 1):
                latest = Vintage(tour, through, values)
                message = f"Tuning {tour.upper()} through {through}: log loss {loss:.5f}"
                progress(message, (done + step / steps) / len(stamps))
        if latest:
            yield latest

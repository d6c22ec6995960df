"""A season's four-week periods. The filter's layer is refitted at the start of each."""

from datetime import date

import numpy as np
from numpy.typing import NDArray

PERIODS = 13
# An event's later rounds are dated at its start, so they may still be unplayed a fortnight on.
EMBARGO_DAYS = 14


def period_of(days: NDArray[np.int32], season: int) -> NDArray[np.int32]:
    return np.clip((days - date(season, 1, 1).toordinal()) // 28, 0, PERIODS - 1)

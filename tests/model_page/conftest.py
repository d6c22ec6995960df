from datetime import date

import numpy as np
import pytest

from tests.seasons import Prices


@pytest.fixture
def tour(db):
    """Two live ATP seasons of twelve players, each with 22 matches a season."""
    random, made = np.random.default_rng(5), Prices()
    for year in (2023, 2024):
        for first in range(12):
            for second in set(range(12)) - {first}:
                p = random.uniform(0.51, 0.95)
                month, surface = ((2, "hard"), (5, "clay"))[first > second]
                made.play(
                    f"Player {first}",
                    f"Player {second}",
                    p if random.random() < p else 1 - p,
                    date(year, month, 4),
                    surface=surface,
                    round="QF" if (first + second) % 3 else "F",
                )
    made.recompute()
    return made

"""The filter's parameters: a neutral first guess for each, and how far off it may be.

The guesses are round numbers, and zero wherever an effect may not exist, so that the first vintage
inherits no fitted value from later seasons.
"""

from collections.abc import Mapping
from typing import NamedTuple

from predictability.forecast.records import Records, blank, layout


class Guess(NamedTuple):
    value: float
    spread: float  # of the logarithm, if positive
    positive: bool = False


def size(value: float, spread: float = 0.5) -> Guess:
    return Guess(value, spread, positive=True)


def effect(spread: float, value: float = 0.0) -> Guess:
    return Guess(value, spread)


GUESSES = {
    # What a ranking says about skill
    "rank_slope": effect(0.3, 0.5),
    "rank_curve": effect(0.05),
    "rank_young": effect(0.1),
    "rank_climb": effect(0.1),
    "rank_best": effect(0.2),
    "rank_precision": size(0.2, 1),
    "rank_busy": effect(0.5),
    # Newcomers
    "new_rank_slope": effect(0.2),
    "new_sd": size(1),
    "new_sd_ranked": size(1),
    "new_tour": effect(0.5),
    "new_qualifying": effect(0.5),
    "new_challenger": effect(0.5),
    "new_itf": effect(0.5),
    "new_tie": effect(0.5),
    "new_wild_card": effect(0.3),
    "new_unranked": effect(0.5),
    "new_rankless": effect(0.5),
    # How ratings drift
    "year_sd": size(0.3),
    "young_drift": size(1),
    "age_16": effect(0.4),
    "age_20": effect(0.2),
    "age_24": effect(0.1),
    "age_28": effect(0.1),
    "age_32": effect(0.1),
    "age_36": effect(0.1),
    "recovery": effect(0.2),
    "form_sd": size(0.2),
    "form_days": size(60),
    "form_matches": size(50, 1),
    "event_sd": size(0.1),
    "clay_sd": size(0.2),
    "grass_sd": size(0.2),
    "indoor_sd": size(0.1),
    "fast_sd": size(0.1),
    "stage_sd": size(0.1),
    "taste_days": size(3650),
    "hard_clay": effect(0.5),
    "grass_clay": effect(0.5),
    "grass_fast": effect(1),
    "clay_fast": effect(1),
    # Time away
    "away_days": size(30),
    "away_break": effect(0.3, 0.5),
    "away_form": effect(0.2),
    "away_skill": effect(0.1),
    "away_variance": size(0.02, 1),
    "away_age": effect(0.05),
    "away_rank": effect(0.2),
    "hurt_form": effect(0.2),
    # Where the lower tiers are missing
    "hidden_away": effect(0.3, 0.5),
    "hidden_climb": effect(0.3),
    "hidden_points": effect(0.3),
    "hidden_precision": size(1, 1),
    "hidden_slope": effect(0.3),
    "hidden_offset": effect(0.3),
    "unseen_wins": effect(1),
    "unseen_qualifier": effect(0.1),
    "unseen_warm_up": effect(0.3),
    # Circumstances that add to strength
    "home": effect(0.2),
    "travelled": effect(0.1),
    "qualifier": effect(0.1),
    "wild_card": effect(0.1),
    "opener": effect(0.1),
    "new_surface": effect(0.1),
    "surface_matches": effect(0.1),
    "recent_matches": effect(0.1),
    "streak": effect(0.02),
    "record": effect(0.01),
    "last_games": effect(0.005),
    "returns": effect(1),
    # The forecast
    "scale": size(1, 1),
    "scale_lower": size(1, 0.1),
    "scale_blind": effect(0.1),
    "scale_rankless": effect(0.1),
    "scale_doubt": size(0.4, 1),
    "scale_opener": effect(0.1),
    "five_sets": effect(0.2, 0.25),
    "big_stage": effect(0.1),
    "servers": effect(1),
    # What a result teaches
    "win_doubt": size(0.4, 1),
    "win_weight": size(1),
    "retired_weight": size(0.5),
    "itf_weight": size(1, 0.2),
    "games_slope": size(0.1),
    "games_offset": effect(0.1, 0.2),
    "games_sd": size(0.25),
    "points_mix": effect(0.3, 0.5),
    "points_slope": size(0.1),
    "points_offset": effect(0.1, 0.2),
    "points_sd": size(0.25),
    "first_set": effect(0.2),
    "five_sets_precision": effect(0.3),
    "length_precision": effect(0.5),
    "length_win": effect(0.5),
    "servers_margin": effect(2),
    "news": effect(0.01),
    "news_days": size(120, 0.3),
}
NEUTRAL = {name: guess.value for name, guess in GUESSES.items()}
PARAMETERS = layout(**dict.fromkeys(GUESSES, "f8"))


def pack(values: Mapping[str, float]) -> Records:
    """An array of the one record that the filter reads."""
    packed = blank(PARAMETERS, 1)
    packed[0] = tuple(values[name] for name in GUESSES)
    return packed

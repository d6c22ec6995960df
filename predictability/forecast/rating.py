"""The rating filter: a Gaussian belief about each player, in logits, moved by time and by results.

Throughout, `p` is a record of `parameters.PARAMETERS`, and `loads` says how much each component of
a rating counts in the match at hand.
"""

from math import exp, log, sqrt

from predictability.forecast import news
from predictability.forecast.context import clip, has_serve_counts
from predictability.forecast.records import (
    CARPET,
    CLAY,
    COMPLETED,
    COMPONENTS,
    FORM,
    GRASS,
    HARD,
    INDOORS,
    ITF,
    NO_RESULT,
    ON_CLAY,
    ON_FAST,
    ON_GRASS,
    ON_STAGE,
    QUALIFIER,
    RETIRED,
    SKILL,
    THIS_EVENT,
    TOUR,
    WALKOVER,
    WILD_CARD,
    Floats,
    Record,
    Records,
)


def set_loads(p: Record, match: Record, loads: Floats) -> None:
    surface = match.surface
    loads[SKILL] = loads[FORM] = loads[THIS_EVENT] = 1.0
    hard = 1.0 if surface == HARD else 0.8 if surface == CARPET else 0.0
    clay = 1.0 if surface == CLAY else 0.0
    grass = 1.0 if surface == GRASS else 0.4 if surface == CARPET else 0.0
    loads[ON_CLAY] = clay + p.hard_clay * hard + p.grass_clay * grass
    loads[ON_GRASS] = grass
    loads[INDOORS] = match.indoors
    loads[ON_FAST] = match.speed + p.grass_fast * grass + p.clay_fast * clay
    loads[ON_STAGE] = match.stage


def skill_by_rank(p: Record, side: Record) -> float:
    height = 5.0 - float(side.log_rank)
    youth = clip(23.0 - float(side.age), 0.0, 7.0) if side.age > 0 else 0.0
    return float(p.rank_slope * height + p.rank_curve * height * height + p.rank_young * youth)


def spreads(p: Record, skill: float) -> tuple[float, ...]:
    """How far each component differs between players."""
    return skill, p.form_sd, p.clay_sd, p.grass_sd, p.indoor_sd, p.fast_sd, p.stage_sd, p.event_sd


def begin(p: Record, match: Record, side: Record, rating: Record) -> None:
    """Rate a newcomer."""
    tiers = (p.new_tour, p.new_qualifying, p.new_challenger, p.new_itf, p.new_tie)
    skill = skill_by_rank(p, side) + tiers[match.tier] + p.new_rank_slope * (7.5 - side.log_rank)
    if side.entry == WILD_CARD:
        skill += p.new_wild_card
    if side.rank == 0:
        skill += p.new_unranked + p.new_rankless * match.rankless
    standing = clip((7.0 - float(side.log_rank)) / 2, 0.0, 1.0)
    skill_sd = p.new_sd + standing * (p.new_sd_ranked - p.new_sd)
    sds = spreads(p, skill_sd)
    for i in range(COMPONENTS):
        rating.means[i] = 0.0
        for j in range(COMPONENTS):
            rating.cov[i][j] = 0.0
        rating.cov[i][i] = sds[i] * sds[i]
    rating.means[SKILL] = rating.peak = skill
    rating.inbox.ready = rating.inbox.held = 0.0
    rating.known = True


def yearly_gain(p: Record, age: float) -> float:
    knots = (p.age_16, p.age_20, p.age_24, p.age_28, p.age_32, p.age_36)
    place = clip((age - 16) / 4, 0.0, 4.999)
    below = int(place)
    return float(knots[below] + (place - below) * (knots[below + 1] - knots[below]))


def drift(p: Record, side: Record, rating: Record) -> None:
    """Carry a rating from the player's last event to this one."""
    mean, cov, arrival = rating.means, rating.cov, side.arrival
    days, age = float(arrival.days), float(side.age)
    years = days / 365
    rating.peak = max(mean[SKILL], rating.peak - 0.1 * years)
    mean[SKILL] += p.recovery * min(years, 1.0) * (rating.peak - mean[SKILL])

    form = exp(-days / p.form_days - arrival.last_played / p.form_matches)
    taste = exp(-days / p.taste_days)
    keep = (1.0, form, taste, taste, taste, taste, taste, 0.0)
    sds = spreads(p, 0.0)
    for i in range(COMPONENTS):
        mean[i] *= keep[i]
        for j in range(COMPONENTS):
            cov[i][j] *= keep[i] * keep[j]
        cov[i][i] += sds[i] * sds[i] * (1 - keep[i] * keep[i])

    youth = max(0.0, 24 - age) / 6 if age > 0 else 0.0
    cov[SKILL][SKILL] += p.year_sd * p.year_sd * years * (1 + p.young_drift * youth)
    if age > 0:
        mean[SKILL] += yearly_gain(p, age) * min(years, 2.0)

    idle = arrival.tour_days + p.away_break * (days - arrival.tour_days) - 7 - arrival.last_played
    away = log(1 + max(0.0, idle) / p.away_days) * max(0.0, 1 - p.hidden_away * arrival.hidden)
    away *= exp(p.away_rank * (side.log_rank - 5) + (p.away_age * (age - 25) if age > 0 else 0.0))
    if arrival.qualified:
        away *= 1 - p.unseen_warm_up
    mean[FORM] -= p.away_form * away + (p.hurt_form if arrival.hurt else 0.0)
    mean[SKILL] -= p.away_skill * away
    cov[FORM][FORM] += p.away_variance * away


def read_ranking(p: Record, side: Record, rating: Record, gain: Floats) -> None:
    """Take the ranking as evidence, above all of results that are not in the data."""
    arrival = side.arrival
    years = min(float(arrival.days) / 365, 1.0)
    climb = float(arrival.old_log_rank) - float(side.log_rank)
    rating.means[SKILL] += p.rank_climb * clip(climb, -1.0, 1.0)
    unseen = p.hidden_climb * max(0.0, climb) + p.hidden_points * max(
        0.0, float(arrival.points_change)
    )
    rating.means[SKILL] += arrival.hidden * unseen * years / (years + 0.1)
    precision = years * (p.rank_precision + p.hidden_precision * arrival.hidden)
    precision *= exp(p.rank_busy * (side.recent - 1.5))
    shift = arrival.hidden * (p.hidden_offset + p.hidden_slope * (5.0 - side.log_rank))
    shift += p.rank_best * (float(side.log_rank) - float(side.best_log_rank))
    error = skill_by_rank(p, side) + shift - rating.means[SKILL]
    for i in range(COMPONENTS):
        gain[i] = rating.cov[SKILL][i]
    absorb(rating, gain, gain[SKILL], precision * error, precision)


def absorb(rating: Record, gain: Floats, variance: float, pull: float, precision: float) -> None:
    """The Kalman update, for evidence of that log-likelihood slope and curvature."""
    mean, cov = rating.means, rating.cov
    damping = 1 / (1 + precision * variance)
    for i in range(COMPONENTS):
        mean[i] += gain[i] * pull * damping
        shrink = gain[i] * precision * damping
        for j in range(COMPONENTS):
            cov[i][j] -= shrink * gain[j]


def project(rating: Record, loads: Floats, gain: Floats) -> tuple[float, float]:
    """The mean and variance of the player's strength. Leaves `cov @ loads` in `gain`."""
    mean, cov = rating.means, rating.cov
    strength = variance = 0.0
    for i in range(COMPONENTS):
        total = 0.0
        for j in range(COMPONENTS):
            total += cov[i][j] * loads[j]
        gain[i] = total
        strength += loads[i] * mean[i]
        variance += loads[i] * total
    return strength, variance


def boost(p: Record, side: Record) -> float:
    """What the player's circumstances add to their strength in this match alone."""
    total = p.home * side.home + p.travelled * side.travelled + p.returns * side.returns
    total += p.qualifier * (side.entry == QUALIFIER) + p.wild_card * (side.entry == WILD_CARD)
    total += p.unseen_qualifier * side.arrival.qualified
    total += p.surface_matches * side.on_surface
    total += p.recent_matches * side.recent * (1 - side.arrival.hidden)
    total += p.streak * side.streak + p.record * side.record
    if side.played == 0:
        total += p.opener + p.new_surface * side.arrival.new_surface
    elif side.last_games > 0:
        total += p.last_games * (side.last_games - 23)
    return float(total)


def assess(
    p: Record, match: Record, side: Record, rating: Record, belief: Record, loads: Floats,
    gain: Floats,
) -> None:  # fmt: skip
    """Bring a rating up to the match, and write down what it says."""
    if side.fresh or not rating.known:
        begin(p, match, side, rating)
    elif side.entering:
        drift(p, side, rating)
        rating.means[SKILL] += p.news * news.collect(match, rating.inbox)
        if side.row_rank > 0:
            read_ranking(p, side, rating, gain)
    if side.entering and side.arrival.qualified:
        variance = project(rating, loads, gain)[1]
        absorb(rating, gain, variance, p.unseen_wins, 0.0)
    belief.boost = boost(p, side)
    belief.strength, belief.variance = project(rating, loads, gain)
    mean = rating.means
    belief.form = mean[FORM]
    belief.surface = loads[ON_CLAY] * mean[ON_CLAY] + loads[ON_GRASS] * mean[ON_GRASS]
    belief.below_peak = max(0.0, rating.peak - mean[SKILL])


def edge(p: Record, match: Record, opinion: Record) -> tuple[float, float, float]:
    """A's lead in strength, its variance, and how far the conditions stretch it."""
    a, b = opinion.a, opinion.b
    stretch = exp(
        p.five_sets * match.five_sets + p.big_stage * match.stage + p.servers * serving(match)
    )
    return (a.strength + a.boost) - (b.strength + b.boost), a.variance + b.variance, stretch


def serving(match: Record) -> float:
    """How far the pair's habits favour the server. Sets between servers are close."""
    return float((match.a.serve - match.a.returns) + (match.b.serve - match.b.returns))


def predict(
    p: Record, match: Record, a: Record, b: Record, opinion: Record, loads: Floats, gain: Floats
) -> None:
    """Fill in `opinion` from the two ratings. Swapping the players negates the logit exactly."""
    set_loads(p, match, loads)
    assess(p, match, match.a, a, opinion.a, loads, gain)
    assess(p, match, match.b, b, opinion.b, loads, gain)
    lead, variance, stretch = edge(p, match, opinion)
    openers = int(match.a.played == 0) + int(match.b.played == 0)
    scale = p.scale * exp(
        p.scale_blind * match.blind + p.scale_rankless * match.rankless + p.scale_opener * openers
    )
    if match.tier != TOUR:
        scale *= p.scale_lower
    opinion.logit = scale * stretch * lead / sqrt(1 + p.scale_doubt * variance)


def evidence(p: Record, match: Record, opinion: Record) -> tuple[float, float]:
    """Slope and curvature of the result's log likelihood in the winner's lead."""
    lead, variance, stretch = edge(p, match, opinion)
    a, b = match.a, match.b
    games = a.games + b.games if match.outcome == COMPLETED else 0.0
    length = clip(games / (36 if match.five_sets else 22) - 1, -0.5, 0.7) if games > 0 else 0.0

    surprise = 1 / (1 + exp(stretch * lead / sqrt(1 + p.win_doubt * variance)))
    weight = p.retired_weight if match.outcome == RETIRED else p.win_weight
    weight *= exp(p.length_win * length)
    pull = weight * stretch * surprise
    precision = weight * stretch * stretch * surprise * (1 - surprise)

    if games > 0:
        margin = (a.games - b.games) / games
        first_set = a.first_set + b.first_set
        fast_start = (a.first_set - b.first_set) / first_set - margin if first_set > 0 else 0.0
        slope, offset, sd = p.games_slope, p.games_offset, p.games_sd
        if has_serve_counts(match):
            points = 2.5 * (a.serve_won / a.serve_points - b.serve_won / b.serve_points)
            margin += p.points_mix * (clip(points, -1.5, 1.5) - margin)
            slope, offset, sd = p.points_slope, p.points_offset, p.points_sd
        margin += p.first_set * fast_start
        width = 1 + p.servers_margin * serving(match)
        slope, offset = slope * width, offset * width
        trust = exp(p.length_precision * length + p.five_sets_precision * match.five_sets)
        trust /= sd * sd
        pull += slope * trust * (margin - slope * lead - offset)
        precision += slope * slope * trust

    weight = p.itf_weight if match.tier == ITF else 1.0
    return pull * weight, precision * weight


def teach(
    rating: Record, own: Record, other: Record, pull: float, precision: float, loads: Floats,
    gain: Floats,
) -> None:  # fmt: skip
    # The evidence was weighed before the batch. Allowing for how far the rating has moved since
    # makes the results of a round robin commute.
    share = 1 / (1 + precision * other.variance)
    strength, variance = project(rating, loads, gain)
    pull -= precision * (strength - own.strength)
    absorb(rating, gain, variance, pull * share, precision * share)


def teaches(match: Record) -> bool:
    return bool(match.outcome != NO_RESULT and match.outcome != WALKOVER)


def learn(
    p: Record, match: Record, ratings: Records, opinion: Record, loads: Floats, gain: Floats
) -> None:
    """Update both ratings, given that A won, and tell their rivals."""
    a, b = ratings[match.a.slot], ratings[match.b.slot]
    set_loads(p, match, loads)
    pull, precision = evidence(p, match, opinion)
    teach(a, opinion.a, opinion.b, pull, precision, loads, gain)
    teach(b, opinion.b, opinion.a, -pull, precision, loads, gain)
    news.send(p, match, a.rivals, pull, ratings)
    news.send(p, match, b.rivals, -pull, ratings)
    opinion.pull = pull

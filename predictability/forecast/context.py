"""The circumstances of a match: rest, ranking, home crowd, court speed, gaps in the data.

`describe` reads only what earlier matches left behind, and `remember` leaves it. Within one batch
of matches the tallies are sums, so their order does not matter. Nothing here is tuned.
"""

from math import exp, log

from predictability.forecast.records import (
    CARPET,
    CHALLENGER,
    COMPLETED,
    HARD,
    ITF,
    QUALIFIER,
    QUALIFYING,
    RETIRED,
    STAGES,
    TIE,
    TIERS,
    TOUR,
    WALKOVER,
    WILD_CARD,
    Record,
    Records,
)
from predictability.forecast.regions import EUROPE, REGION_OF
from predictability.tennis import MAIN_DRAW

UNRANKED = 1800.0
RANK_LASTS_DAYS = 365
USUAL_SERVE = 0.6  # share of serve points won, until the data says otherwise
SPEED_UNIT = 0.015
DAYS_A_YEAR = 365.2425


def clip(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def start_day(world: Record, day: int) -> None:
    """Let the tour-wide tallies of earlier days count."""
    # Seasons overlap by days. A step back of months means that a date was wrong, and is followed.
    if 0 <= world.day - day < 180:
        return
    tour_matches = world.new_seen[TOUR]
    if tour_matches > 0:
        world.clock += min(max(world.day - world.tour_day, 0), 7)
        world.tour_day = world.day
    # Memory is measured in tour matches, so that it outlasts a break in play.
    keep = exp(-tour_matches / 250)
    world.ranked = keep * world.ranked + world.new_ranked
    world.new_ranked = 0
    for index in range(5):
        world.seen[index] = keep * world.seen[index] + world.new_seen[index]
        world.won[index] += world.new_won[index]
        world.served[index] += world.new_served[index]
        world.new_seen[index] = world.new_won[index] = world.new_served[index] = 0
    world.day = day


def missing(world: Record, tier: int) -> float:
    """From 0, where a tier's results have been coming in, to 1, where they have not."""
    return clip(1.25 - 4 * world.seen[tier] / (world.seen[TOUR] + 1), 0.0, 1.0)


def describe(match: Record, world: Record, venue: Record) -> None:
    """Fill in what both players share."""
    match.tier, match.stage = TIERS[match.level], STAGES[match.level]
    if match.tier == TOUR and match.round_order < MAIN_DRAW:
        match.tier = QUALIFYING
        match.stage = -0.3
    start_day(world, match.day)
    surface = match.surface
    excess = venue.speed[surface] / (venue.speed_weight[surface] + 1500)
    match.speed = clip(excess / SPEED_UNIT, -3.0, 3.0)
    match.serve_norm = (world.won[surface] + 100 * USUAL_SERVE) / (world.served[surface] + 100)
    match.region = REGION_OF[venue.host]
    # Most files do not say. In Europe the tour is under a roof in February and from October.
    day_of_year = match.start % DAYS_A_YEAR
    wintry = match.region == EUROPE and (25 < day_of_year < 60 or 275 < day_of_year < 350)
    match.indoors = surface == CARPET or (surface == HARD and wintry)
    match.blind = missing(world, CHALLENGER)
    match.rankless = clip(1 - 1.25 * (world.ranked + 1) / (world.seen[TOUR] + 1), 0.0, 1.0)


def describe_side(
    match: Record, side: Record, career: Record, world: Record, venue: Record, ballot: Record
) -> None:
    """Fill in one player's circumstances, and note their arrival at a new event."""
    side.fresh = career.event == 0
    side.entering = career.event != match.event
    if side.entering:
        arrive(match, side, career, world)
    side.arrival = career.arrival
    if side.entry:
        career.entry = side.entry
    side.entry = career.entry
    if side.country:
        career.country = side.country
    side.rank = career.rank
    side.log_rank = log(career.rank if career.rank > 0 else UNRANKED)
    side.best_log_rank = log(career.best_rank if career.best_rank > 0 else UNRANKED)
    side.age = (match.start - career.born) / 365.25 if career.born > 0 else 0.0
    # A country or two always gets a wild card by exchange; the host gets most.
    side.home = clip((ballot.votes / (venue.votes + 0.5) - 0.15) / 0.3, 0.0, 1.0)
    came_from = side.arrival.from_region
    side.travelled = min(match.region, came_from) > 0 and match.region != came_from
    career.region = match.region
    side.serve = career.serve / (career.serve_weight + 400)
    side.returns = career.returns / (career.return_weight + 400)
    side.streak, side.record = career.streak, career.record
    side.played = career.played
    side.last_games = career.last_games
    side.event_games = career.event_games
    side.recent = log(1.0 + float(career.recent))
    side.career = log(1.0 + float(career.career))
    side.on_tour = log(1.0 + float(career.on_tour))
    side.on_surface = log(1.0 + float(career.on_surface[match.surface]))
    side.clutch = career.clutch / (career.clutch_weight + 60)


def arrive(match: Record, side: Record, career: Record, world: Record) -> None:
    arrival = career.arrival
    # The clock stands still while the whole tour rests.
    clock = world.clock + min(match.start - world.tour_day, 7)
    days = 0.0 if side.fresh else max(0.0, float(match.start - career.start))
    arrival.days = days
    arrival.tour_days = clip(float(clock - career.clock), 0.0, days)
    arrival.from_region = career.region
    arrival.qualified = side.entry == QUALIFIER  # in matches that are not in the data
    arrival.hurt = career.hurt
    arrival.last_played = career.played
    arrival.new_surface = career.surface != match.surface
    old_log_rank = log(career.rank if career.rank > 0 else UNRANKED)
    arrival.old_log_rank = old_log_rank
    # The lower a player's rank, the more of their tennis is in the tiers that are missing.
    arrival.hidden = max(
        match.blind * clip((old_log_rank - 3.5) / 1.5, 0.0, 1.0),
        missing(world, ITF) * clip((old_log_rank - 5.3) / 1.0, 0.0, 1.0),
    )
    arrival.points_change = 0
    if side.row_rank > 0:
        if side.row_points > 0 and career.points > 0:
            arrival.points_change = log((float(side.row_points) + 50) / (float(career.points) + 50))
        career.rank, career.points = side.row_rank, side.row_points
        career.rank_day = match.start
        if career.best_rank == 0 or side.row_rank < career.best_rank:
            career.best_rank = side.row_rank
    elif match.start - career.rank_day > RANK_LASTS_DAYS:
        career.rank = career.points = 0
    if side.row_age > 0:
        career.born = match.start - 365.25 * float(side.row_age)
    career.recent = float(career.recent) * exp(-days / 60)
    career.streak *= exp(-float(career.played) / 6)
    career.record *= exp(-float(career.played) / 45)
    keep = exp(-days / 730)
    career.on_tour = float(career.on_tour) * keep
    for surface in range(5):
        career.on_surface[surface] = float(career.on_surface[surface]) * keep
    career.event, career.start, career.clock = match.event, match.start, clock
    career.place, career.level, career.surface = match.place, match.level, match.surface
    career.hurt = career.beaten = False
    career.played = career.last_games = career.event_games = career.entry = 0


def remember(match: Record, world: Record, venue: Record) -> None:
    world.new_seen[match.tier] += 1
    if match.tier == TOUR and (match.a.row_rank > 0 or match.b.row_rank > 0):
        world.new_ranked += 1
    if has_serve_counts(match):
        for server, returner in ((match.a, match.b), (match.b, match.a)):
            world.new_won[match.surface] += server.serve_won
            world.new_served[match.surface] += server.serve_points
            habit = server.serve - returner.returns
            venue.speed[match.surface] += serve_excess(match, server, habit)
            venue.speed_weight[match.surface] += server.serve_points


def remember_side(
    match: Record, side: Record, other: Record, lost: bool, career: Record, venue: Record,
    ballot: Record,
) -> None:  # fmt: skip
    games = side.games + other.games
    # In a round robin there is no last match, so the longest stands in for it.
    career.last_games = max(career.last_games, games) if career.batch == match.batch else games
    career.batch, career.round_order = match.batch, match.round_order
    career.event_games += games
    if lost:
        career.beaten = True
        career.hurt |= match.outcome == RETIRED or match.outcome == WALKOVER
    if match.outcome != WALKOVER:
        career.streak += -1 if lost else 1
        career.record += -1 if lost else 1
        career.played += 1
        career.recent += 1
        career.career += 1
        career.on_tour += match.tier == TOUR
        career.on_surface[match.surface] += 1
    if match.outcome == COMPLETED and games > 0:
        career.clutch += (not lost) - clip(0.5 + 2.5 * (side.games - other.games) / games, 0.0, 1.0)
        career.clutch_weight += 1
    if side.entering and side.entry == WILD_CARD and side.country and match.tier != TIE:
        ballot.votes += 1
        venue.votes += 1
        if (ballot.votes, side.country) > (venue.host_votes, venue.host):
            venue.host_votes, venue.host = ballot.votes, side.country
    if has_serve_counts(match):
        court = SPEED_UNIT * match.speed
        career.serve += serve_excess(match, side, court - other.returns)
        career.serve_weight += side.serve_points
        career.returns -= serve_excess(match, other, court + other.serve)
        career.return_weight += other.serve_points


def has_serve_counts(match: Record) -> bool:
    return bool(
        match.outcome == COMPLETED and min(match.a.serve_points, match.b.serve_points) >= 20
    )


def serve_excess(match: Record, server: Record, explained: float) -> float:
    """Serve points won beyond the surface's norm and the share already `explained`."""
    return float(server.serve_won - server.serve_points * (match.serve_norm + explained))


def fade(world: Records, careers: Records, venues: Records, ballots: Records) -> None:
    """Between seasons, let old evidence count for less."""
    for field in ("won", "served"):
        world[field] *= 0.5
    for field in ("serve", "serve_weight", "returns", "return_weight", "clutch", "clutch_weight"):
        careers[field] *= 0.5
    for field in ("speed", "speed_weight", "votes", "host_votes"):
        venues[field] *= 0.5
    ballots["votes"] *= 0.5

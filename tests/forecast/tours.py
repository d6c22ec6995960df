"""A small made-up tour, as the rows that the model reads and as stored matches."""

from datetime import date, timedelta
from itertools import combinations, count

import numpy as np
import polars as pl

from predictability.db.bulk import insert_frame
from predictability.forecast.encode import EVENT_COLUMNS, MATCH_COLUMNS, SIDE_COLUMNS
from predictability.forecast.history import History
from predictability.models.matches import Event, Match, Season
from predictability.models.players import Player
from predictability.tennis import MAIN_DRAW, ROUND_ORDER

PLAYERS = 60
COUNTRIES = ("AAA", "BBB", "CCC", "DDD")
TOWNS = ("Alder", "Birch", "Cedar", "Damson", "Elm", "Fir", "Gorse", "Hazel", "Ivy", "Juniper")
EXTRA_COLUMNS = {"season": pl.Int32, "round": pl.String, "p_true": pl.Float64}


class Tour:
    def __init__(self, seed, dated):
        self.random = np.random.default_rng(seed)
        self.skill = self.random.normal(0, 0.8, PLAYERS)
        self.dated = dated
        self.rows = []
        self.event_ids = count(1)

    def week(self, season, week):
        start = date.fromisocalendar(season, 2 + 5 * week, 1)
        self.skill += self.random.normal(0, 0.05, PLAYERS)
        by_rank = np.argsort(-self.skill + self.random.normal(0, 0.4, PLAYERS))
        self.rank = np.argsort(by_rank) + 1
        town, level = TOWNS[week], ("slam", "tour", "masters")[week % 3]
        if week == len(TOWNS) - 1:
            event = self.event(season, start, town, "finals", week)
            for pair in combinations(by_rank[:6], 2):
                self.play(event, "RR", *pair)
            return
        entrants = list(self.random.permutation(PLAYERS))
        event = self.event(season, start, town, level, week)
        qualifiers = self.knock_out(event, entrants[:8], ["Q1", "Q2"])
        self.entry |= dict.fromkeys(qualifiers, "Q") | {entrants[8]: "WC"}
        self.knock_out(event, qualifiers + entrants[8:38], ["R32", "R16", "QF", "SF", "F"])
        event = self.event(season, start, f"Little {town}", "challenger", week)
        self.knock_out(event, entrants[38:54], ["R16", "QF", "SF", "F"])

    def event(self, season, start, name, level, week):
        self.entry = {}
        return {
            "event_id": next(self.event_ids),
            "key": f"{season}-{name}".replace(" ", "-"),
            "name": name,
            "season": season,
            "start": start,
            "level": level,
            "surface": ("hard", "clay", "hard", "grass")[week % 4],
        }

    def knock_out(self, event, players, rounds):
        for code in rounds:
            pairs = zip(players[::2], players[1::2], strict=True)
            players = [self.play(event, code, *pair) for pair in pairs]
        return players

    def play(self, event, code, winner, loser):
        chance = 1 / (1 + np.exp(self.skill[loser] - self.skill[winner]))
        if self.random.random() > chance:
            winner, loser, chance = loser, winner, 1 - chance
        outcome = self.random.choice(["completed", "retired", "walkover"], p=[0.95, 0.04, 0.01])
        order = ROUND_ORDER[code]
        main_draw = order >= MAIN_DRAW and event["level"] != "challenger"
        offset = max(0, order - 16) + int(self.random.integers(2))
        row = event | {
            "id": len(self.rows) + 1,
            "round": code,
            "round_order": order,
            "day": event["start"] + timedelta(offset) if self.dated and main_draw else None,
            "best_of": 5 if main_draw and event["level"] == "slam" else 3,
            "outcome": str(outcome),
            "counted": main_draw and outcome == "completed",
            "p_true": chance,
        }
        dropped = int(self.random.binomial(11, 0.85 - 0.4 * chance))
        row["score"] = f"6-{dropped // 2} 6-{dropped - dropped // 2}"
        for side, player, games in (("winner", winner, 12), ("loser", loser, dropped)):
            row |= {
                f"{side}_id": int(player) + 1,
                f"{side}_games": games,
                f"{side}_serve_points": 70,
                f"{side}_serve_won": 28 + games + int(self.random.integers(8)),
                f"{side}_rank": int(self.rank[player]) * 3,
                f"{side}_rank_points": 9000 // int(self.rank[player]),
                f"{side}_age": (event["start"] - date(1990 + player % 9, 6, 1)).days / 365.25,
                f"{side}_entry": self.entry.get(player, ""),
                f"{side}_country": COUNTRIES[player % len(COUNTRIES)],
            }
        self.rows.append(row)
        return winner


def simulate(seasons=range(2018, 2022), seed=0, dated=False):
    tour = Tour(seed, dated)
    for season in seasons:
        for week in range(len(TOWNS)):
            tour.week(season, week)
    return pl.DataFrame(tour.rows, schema=MATCH_COLUMNS | EVENT_COLUMNS | EXTRA_COLUMNS)


def forecast(rows, tour="atp"):
    """Every forecast for these rows, by match id."""
    seasons = sorted(rows["season"].unique())
    history = History(tour, seasons[0])
    played = [history.play(rows.filter(season=season), season) for season in seasons]
    return pl.concat(played).sort("match_id")


def reversed_results(rows, chosen):
    """The chosen matches won by the other player, by the same score."""
    swaps = []
    for name in SIDE_COLUMNS.keys() - {"games", "serve_points", "serve_won"}:
        for one, other in (("winner", "loser"), ("loser", "winner")):
            swap = pl.when(chosen).then(f"{other}_{name}").otherwise(f"{one}_{name}")
            swaps.append(swap.alias(f"{one}_{name}"))
    return rows.with_columns(swaps)


def store(rows, tour="atp"):
    players = [
        Player(id=id, tour=tour, name=f"Player {id}", slug=f"player-{id}", public_id=id)
        for id in range(1, PLAYERS + 1)
    ]
    Player.objects.bulk_create(players, ignore_conflicts=True)
    events = rows.select("event_id", "season", "key", "name", "start", "level").unique()
    Event.objects.bulk_create(
        [
            Event(id=row.pop("event_id"), tour=tour, slug=row["key"], public_id=row["key"], **row)
            for row in events.to_dicts()
        ],
        ignore_conflicts=True,
    )
    matches = rows.select(*MATCH_COLUMNS, "season", "round", tour=pl.lit(tour))
    defaults = {
        field.column: pl.lit(field.get_default())
        for field in Match._meta.concrete_fields
        if field.column not in matches.columns and not field.has_db_default()
    }
    insert_frame(Match, matches.with_columns(**defaults))
    for season in rows["season"].unique():
        Season.objects.touch(tour, season)

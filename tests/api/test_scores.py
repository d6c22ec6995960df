"""Calibration, the published record and its performance."""

import math
from datetime import date

import numpy as np
import pytest

from predictability.models.matches import Season
from predictability.models.players import Player
from tests import factories
from tests.record.helpers import bring
from tests.seasons import CALM, WILD


def test_calibration_agrees_with_the_matches_it_is_made_of(prices, get):
    prices.season(2023).recompute()
    matches = get("matches/atp/2024/", surface="hard")["results"]
    reply = get("calibration/atp/", season=2024, surface="hard")
    for forecast, column in (("site", "p_winner"), ("elo", "p_elo"), ("rankings", "p_rank")):
        p = np.array([match[column] for match in matches])
        assert reply[forecast]["log_loss"] == pytest.approx(-np.log(p).mean())
        assert reply[forecast]["upsets"] == (p < 0.5).sum()
        assert sum(each["matches"] for each in reply[forecast]["bins"]) == len(p) == 46
    seasons = get("calibration/atp/")["seasons"]
    assert [(s["season"], s["source"], s["matches"]) for s in seasons] == [
        (2023, "backtest", 52),
        (2024, "backtest", 52),
    ]


def test_calibration_of_no_matches_is_null(prices, get):
    for reply in (get("calibration/atp/", surface="grass"), get("calibration/wta/")):
        assert (reply["site"], reply["seasons"]) == (None, [])


def test_findings_are_null_until_there_are_enough_player_seasons(prices, get):
    assert get("findings/atp/")["brier"] is None
    for year in range(2013, 2024):
        prices.season(year)
        prices.play(WILD, CALM, year % 7 / 10 + 0.12, date(year, 9, 4), round="F")
    prices.recompute()
    seasons = get("players/atp/willem-de-wilde/")["seasons"]
    x, y = zip(*((s["extra"] / s["matches"], s["brier_delta"]) for s in seasons), strict=True)
    found = get("findings/atp/")["brier"]
    assert (found["sample"], found["r"]) == (12, pytest.approx(np.corrcoef(x, y)[0, 1]))


def test_the_record_lists_every_entry_with_how_it_fared(record, get):
    entries = get("predictions/")["results"]
    assert [(each["entry"], each["status"]) for each in entries] == [
        (4, "unmatched"),
        (3, "late"),
        (2, "scored"),
        (1, "scored"),
    ]
    assert (entries[0]["player1_id"], entries[0]["starts_at"]) == (None, None)
    miss = get("predictions/2/")
    assert miss == entries[2]
    assert (miss["player1_id"], miss["player1_won"]) == ("willem-de-wilde", False)
    assert (miss["source"], miss["published_at"]) == ("published", "2024-03-04T09:00:00Z")


@pytest.mark.parametrize(
    ("query", "entries"),
    [
        ({}, [4, 3, 2, 1]),
        ({"status": "scored"}, [2, 1]),
        ({"tour": "wta"}, []),
        ({"kind": "published"}, []),
        ({"tour": "atp", "player": "rival-3-0"}, [3, 1]),
        ({"date_from": "2024-05-05", "date_to": "2024-05-05"}, [2]),
        ({"season": 2024, "surface": "clay", "level": "tour", "counted": "true"}, [2]),
    ],
)
def test_the_record_is_filtered(record, get, query, entries):
    page = get("predictions/", **query)
    assert ([each["entry"] for each in page["results"]], page["count"]) == (entries, len(entries))


@pytest.mark.parametrize(
    ("path", "name"), [("predictions/?player=rival-3-0", "tour"), ("performance/?by=day", "month")]
)
def test_a_filter_that_needs_another_names_it(db, get, path, name):
    assert list(get(path, 400)["errors"]) == [name]


def test_performance_scores_only_what_was_published_in_time(record, get):
    reply = get("performance/")
    total = reply["total"]
    assert (total["matches"], total["upsets"], total["accuracy"]) == (2, 1, 0.5)
    assert total["expected"] == pytest.approx(0.2 + 0.4)
    assert total["log_loss"] == pytest.approx(-math.log(0.8 * 0.4) / 2)
    assert reply["source"] == "published"
    assert reply["seasons"] == [
        {"tour": "atp", "season": 2024, "coverage": 2 / 52, "board_source": "backtest"}
    ]


@pytest.mark.parametrize(
    ("query", "upsets"),
    [
        ({}, {"2024": 1}),
        ({"by": "month"}, {"2024-03": 0, "2024-05": 1}),
        ({"by": "day", "month": "2024-05"}, {"2024-05-05": 1}),
        ({"by": "surface"}, {"clay": 1, "hard": 0}),
        ({"by": "level", "surface": "hard"}, {"tour": 0}),
        ({"tour": "wta"}, {}),
    ],
)
def test_performance_is_grouped_and_filtered(record, get, query, upsets):
    groups = get("performance/", **query)["results"]
    assert {each["group"]: each["upsets"] for each in groups} == upsets


def test_a_merged_players_predictions_follow_them(record, get):
    twin = factories.player("Cal Calmer")
    bring({"player1": twin.name, "player2": "Rival 1-0"})
    Player.objects.filter(pk=twin.pk).update(merged_into=factories.player(CALM))
    for key in ("calum-ocalm", twin.slug):
        entries = get("predictions/", tour="atp", player=key)["results"]
        assert [entry["player1"] for entry in entries] == [twin.name, CALM]


def test_a_season_says_how_many_of_its_probabilities_were_imported(record, get):
    assert get("boards/atp/2024/")["imported"] == 0
    Season.objects.update(pinned_source="published")
    record.recompute()
    assert get("boards/atp/2024/")["imported"] == 2

import csv
import io
from datetime import date

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from scipy.stats import poisson_binom

from predictability import caching
from predictability.models.matches import Season
from predictability.models.players import Player
from tests import factories
from tests.seasons import CALM, EVEN, WILD

BOARD, MATCHES = "boards/atp/2024/", "matches/atp/2024/"
WILDE = "players/atp/willem-de-wilde/"


def names(page, key="player"):
    return [row[key] for row in page["results"]]


def objects_in(reply):
    if isinstance(reply, dict):
        yield reply
        reply = list(reply.values())
    if isinstance(reply, list):
        for inner in reply:
            yield from objects_in(inner)


def test_a_board_runs_from_straight_sets_to_wild_card(prices, get):
    board = get(BOARD)
    assert [(row["rank"], row["player"], row["verdict"]) for row in board["results"]] == [
        (1, CALM, "straight_sets"),
        (2, EVEN, "on_serve"),
        (3, WILD, "wild_card"),
    ]
    assert (board["count"], board["flagged"], board["counted"]) == (3, 2, 52)
    assert board["results"][2]["extra"] == pytest.approx(6 - 20 * 0.1)


def test_players_without_a_verdict_are_listed_apart(prices, get):
    rest = get(BOARD, ranked="false")
    assert rest["count"] == 20
    assert {(row["verdict"], row["rank"]) for row in rest["results"]} == {(None, None)}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"verdict": "WILD_CARD"}, [WILD]),
        ({"country": "irl"}, [CALM, EVEN]),
        ({"min_matches": 17}, [WILD]),
        ({"country": "IRL", "verdict": "wild_card"}, []),
        ({"sort": "-extra"}, [WILD, EVEN, CALM]),
        ({"sort": "-matches"}, [WILD, CALM, EVEN]),
        ({"country": "", "format": "json", "_": "123"}, [CALM, EVEN, WILD]),
    ],
)
def test_a_board_is_filtered_and_sorted(prices, get, query, expected):
    board = get(BOARD, **query)
    assert (names(board), board["count"]) == (expected, len(expected))


def test_the_latest_board_is_the_latest_with_verdicts(prices, get):
    prices.play(WILD, CALM, 0.4, date(2025, 1, 4))
    prices.recompute()
    assert get("boards/atp/")["season"] == 2024
    assert get("seasons/atp/2025/")["extremes"] == []


def test_seasons_are_listed_newest_first_and_filtered(prices, get):
    prices.season(2023).season(2023, "wta").recompute()
    listed = [(row["tour"], row["season"]) for row in get("seasons/")["results"]]
    assert listed == [("atp", 2024), ("atp", 2023), ("wta", 2023)]
    assert names(get("seasons/", tour="WTA"), "season") == [2023]
    assert names(get("seasons/", season=2023), "tour") == ["atp", "wta"]
    assert get("seasons/", source="published")["results"] == []


@pytest.mark.parametrize(
    "path",
    [BOARD, "boards/atp/", "seasons/atp/2024/", WILDE, f"{WILDE}2024/", f"{WILDE}2024/series/"],
)
def test_a_verdict_never_travels_without_its_season_sample_band_and_source(prices, get, path):
    verdicts = [each for each in objects_in(get(path)) if "verdict" in each]
    assert verdicts
    for verdict in verdicts:
        assert (verdict["season"], verdict["source"], verdict["coverage"]) == (2024, "backtest", 1)
        assert verdict["band_low"] <= verdict["band_high"] <= verdict["matches"]


def test_an_as_published_season_names_its_source_and_holds_only_covered_matches(record, get):
    Season.objects.update(pinned_source="published")
    record.recompute()
    matches = get(MATCHES)
    assert names(matches, "p_winner") == [0.8, pytest.approx(0.4)]
    for each in (matches, *matches["results"], *get(WILDE)["seasons"]):
        assert (each["source"], each["coverage"]) == ("published", 2 / 52)
    assert matches["count"] == 2


@pytest.mark.parametrize(("what", "path"), [("verdicts", BOARD), ("predictions", MATCHES)])
def test_the_api_gives_the_rows_and_ids_of_the_exports(prices, get, what, path):
    Player.objects.filter(name=WILD).update(public_id="900001")
    out = io.StringIO()
    call_command("export", what, "--tour", "atp", stdout=out)
    exported = list(csv.DictReader(io.StringIO(out.getvalue())))
    served = [
        {name: "" if row[name] is None else str(row[name]) for name in exported[0]}
        for row in get(path, page_size=1000)["results"]
    ]
    assert served == exported


def test_a_player_has_seasons_and_no_career_figure(prices, get):
    prices.season(2023).recompute()
    player = get(WILDE)
    assert [season["season"] for season in player["seasons"]] == [2024, 2023]
    numbers = {name for name, value in player.items() if isinstance(value, int | float)}
    assert numbers == {"first_season", "last_season"}


def test_a_player_is_found_by_id_on_their_own_tour(prices, get):
    prices.season(tour="wta").recompute()
    Player.objects.filter(tour="atp", name=WILD).update(public_id="900001")
    Player.objects.filter(tour="wta", name=CALM).update(public_id="900001")
    assert get("players/atp/900001/")["name"] == WILD
    assert get("players/wta/900001/")["name"] == CALM


def test_an_id_that_two_players_share_is_never_guessed(prices, get):
    Player.objects.filter(name__in=[WILD, EVEN]).update(public_id="7")
    assert "evan-even, willem-de-wilde" in get("players/atp/7/", 404)["detail"]


def test_the_id_of_a_merged_player_leads_to_the_one_who_remains(prices, get):
    factories.player("W. de Wilde", public_id="900002", merged_into=factories.player(WILD))
    assert get("players/atp/900002/2024/")["player"] == WILD


@pytest.mark.parametrize("search", ["wilde willem", "WÍLLEM", "wilem de wilde"])
def test_search_forgives_accents_word_order_and_a_typo(prices, get, search):
    (found,) = get("players/", search=search)["results"]
    assert get(found["url"])["name"] == WILD


def test_players_are_filtered_by_tour_and_country(prices, get):
    assert sorted(names(get("players/", country="irl"), "name")) == [CALM, EVEN]
    assert get("players/", tour="wta")["count"] == 0
    assert get("players/", tour="wta", search="wilde")["count"] == 0


def test_a_players_season_is_split_by_surface(prices, get):
    season = get(f"{WILDE}2024/")
    assert [(s["surface"], s["matches"], s["upsets"]) for s in season["surfaces"]] == [
        ("hard", 14, 0),
        ("clay", 6, 6),
    ]
    assert "6 upsets where the model expected 2.0" in season["summary"]
    assert (season["cluster_month"], season["cluster_upsets"]) == ("2024-05-01", 6)


def test_a_series_follows_scipy_and_ends_on_the_verdict(prices, get):
    prices.play(EVEN, CALM, 0.5, date(2024, 2, 4), round="F")
    prices.recompute()
    series = get("players/atp/evan-even/2024/series/")
    points = series["points"]
    assert len(points) == 16
    for n, point in enumerate(points, 1):
        cdf = poisson_binom([0.3] * n).cdf(range(n + 1))
        assert (point["band_low"], point["band_high"]) == (sum(cdf < 0.05), sum(cdf < 0.95))
        assert point["expected"] == pytest.approx(0.3 * n)
    for name in ("matches", "upsets", "expected", "band_low", "band_high"):
        assert points[-1][name] == pytest.approx(series[name])


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ({}, 52),
        ({"player": "willem-de-wilde"}, 20),
        ({"player": "willem-de-wilde", "upset": "true"}, 6),
        ({"upset": "false"}, 42),
        ({"event": "may-open"}, 10),
        ({"surface": "Clay"}, 6),
        ({"round": "qf"}, 16),
        ({"date_from": "2024-07-04"}, 12),
        ({"date_from": "2024-02-04", "date_to": "2024-02-04"}, 6),
    ],
)
def test_matches_are_filtered(prices, get, query, count):
    page = get(MATCHES, page_size=100, **query)
    assert page["count"] == len(page["results"]) == count


@pytest.mark.parametrize("sort", ["played", "-played", "p_winner", "-date"])
def test_following_next_visits_every_match_once_in_order(prices, get, sort):
    whole = get(MATCHES, sort=sort, page_size=100)["results"]
    page = get(MATCHES, sort=sort, page_size=15)
    walked = page["results"]
    assert page["previous"] is None
    while page["next"]:
        page = get(page["next"])
        walked += page["results"]
    assert walked == whole
    assert get(page["previous"])["results"] == whole[30:45]
    values = [row["p_winner" if sort == "p_winner" else "date"] for row in whole]
    assert values == sorted(values, reverse=sort.startswith("-"))


@pytest.mark.parametrize(
    ("path", "name", "value"),
    [
        (BOARD, "verdict", "wildcard"),
        (BOARD, "min_matches", "9" * 30),
        (BOARD, "country", "I\0L"),
        (BOARD, "min_match", "20"),
        (BOARD, "page", "0"),
        (BOARD, "page_size", "1001"),
        (BOARD, "verdict", ["on_serve", "wild_card"]),
        (MATCHES, "player", "nobody"),
        (MATCHES, "player", "\0"),
        (MATCHES, "event", "nowhere"),
        (MATCHES, "date_from", "2024-02-30"),
        (MATCHES, "upset", "perhaps"),
        ("players/", "search", "a" * 81),
        ("seasons/", "tour", "itf"),
        ("calibration/atp/", "round", "final"),
        ("performance/", "month", "2024-13"),
    ],
)
def test_a_bad_filter_is_a_400_that_names_it(prices, get, path, name, value):
    error = get(path, 400, **{name: value})
    assert list(error["errors"]) == [name]
    assert error["detail"].startswith(f"{name}: ")


def test_dates_the_wrong_way_round_are_refused(prices, get):
    error = get(MATCHES, 400, date_from="2024-05-01", date_to="2024-04-01")
    assert list(error["errors"]) == ["date_to"]


@pytest.mark.parametrize(
    ("path", "says"),
    [
        ("boards/atp/1999/", "It has 2024 to 2024"),
        (f"boards/atp/{'9' * 40}/", "no such season"),
        ("boards/wta/", "no results yet"),
        ("boards/%00/2024/", "The tours are"),
        ("players/atp/%00/", "No ATP player"),
        (f"predictions/{'9' * 40}/", "no prediction"),
        (f"{BOARD}?page=2", "The last is 1"),
        ("verdicts/", "no such endpoint"),
        ("matches/?tour=atp", "Try /api/v1/matches/{tour}/{season}/"),
    ],
)
def test_what_is_missing_is_a_404_that_says_what(prices, get, path, says):
    assert says in get(path, 404)["detail"]


@pytest.mark.parametrize("path", [BOARD + "?ranked=0", MATCHES + "?upset=0", "predictions/?"])
def test_a_longer_page_takes_no_more_queries(record, get, path):
    def queries(size):
        caching.clear()
        with CaptureQueriesContext(connection) as made:
            assert len(get(f"{path}&page_size={size}")["results"]) == size
        return len(made)

    assert queries(1) == queries(4) <= 4

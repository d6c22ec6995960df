import csv
import re
from datetime import date
from io import StringIO

import pytest

from predictability.models.results import Board
from tests.seasons import CALM, EVEN, WILD, Prices

CALM_SLUG, EVEN_SLUG, WILD_SLUG = "calum-ocalm", "evan-even", "willem-de-wilde"


def listed(response):
    table = re.search(r'<table class="tallies standings">.*?</table>', response.text, re.S)
    return re.findall(r'href="/atp/2024/([\w-]+)/"', table[0]) if table else []


def test_the_top_states_both_extremes_and_the_chance_line(prices, client):
    page = client.get("/atp/2024/").text
    assert f"was the most predictable in 2024, {WILD} the least" in page
    assert "0 upsets where the model expected 6.4, in 16 matches" in page
    assert "6 upsets where the model expected 2.0, in 20 matches" in page
    luck = Board.objects.get().flagged_by_chance
    assert f"flags 2 of 3 players. A perfectly calibrated model would flag {luck:.1f}" in page
    assert "within the noise" not in page.split('id="funnel"')[0]


def test_the_source_and_the_datas_date_are_stated(prices, client):
    page = client.get("/atp/").text
    assert "backtest</a> of the current model. Coverage: 100%" in page
    assert "The latest is dated 4 August 2024" in page


def test_a_quiet_board_admits_that_its_extremes_are_noise(db, client):
    prices = Prices()
    for name, upsets in (("Ann Able", 3), ("Bea Baker", 4)):
        for turn in range(10):
            prices.play(name, f"Rival {turn}", 0.3 if turn < upsets else 0.7, tour="wta")
    prices.recompute()
    page = client.get("/wta/").text
    assert "No WTA player stood out from chance in 2024" in page
    assert page.count("Even this player is within the noise") == 2


def test_early_in_a_season_the_board_leads_to_the_last_one(prices, client):
    prices.play(CALM, EVEN, 0.7, date(2025, 1, 4))
    prices.recompute()
    assert 'href="/atp/2025/">2025 has begun' in client.get("/atp/").text
    for season in (2025, 2026):
        assert 'href="/atp/2024/">See the ATP 2024 board' in client.get(f"/atp/{season}/").text


@pytest.mark.parametrize(
    ("query", "slugs"),
    [
        ("", [CALM_SLUG, EVEN_SLUG, WILD_SLUG]),
        ("verdict=wild_card", [WILD_SLUG]),
        ("country=irl", [CALM_SLUG, EVEN_SLUG]),
        ("min_matches=17", [WILD_SLUG]),
        ("country=IRL&sort=-upsets", [EVEN_SLUG, CALM_SLUG]),
        ("sort=expected", [WILD_SLUG, EVEN_SLUG, CALM_SLUG]),
        ("country=ZZZ", []),
    ],
)
def test_filters_and_sorting_have_urls_of_their_own(prices, client, query, slugs):
    assert listed(client.get(f"/atp/2024/?{query}")) == slugs


def test_a_bad_filter_is_named(prices, client):
    response = client.get("/atp/2024/?min_matches=many&verdict=<b>")
    assert response.status_code == 400
    assert "Minimum matches: Enter a whole number" in response.text
    assert "&lt;b&gt; is not one of" in response.text


def test_players_without_a_verdict_are_listed_apart(prices, client):
    ranked, apart = client.get("/atp/2024/").text.split("<details")
    assert "/rival-1-0/" in apart
    assert "/rival-1-0/" not in ranked


def test_the_download_follows_the_filters(prices, client):
    response = client.get("/atp/2024/?country=IRL&sort=-upsets&format=csv")
    rows = list(csv.DictReader(StringIO(response.content.decode("utf-8-sig"))))
    assert [(r["player"], r["season"], r["source"], r["band_low"]) for r in rows] == [
        (EVEN, "2024", "backtest", "2"),
        (CALM, "2024", "backtest", "3"),
    ]


def test_the_season_form_leads_to_that_seasons_url(prices, client):
    assert client.get("/atp/?season=2024")["Location"] == "/atp/2024/"


def test_the_home_page_shows_both_tours_extremes(prices, client):
    prices.season(tour="wta").recompute()
    page = client.get("/").text
    assert all(
        f"/{t}/2024/{slug}/" in page for t in ("atp", "wta") for slug in (CALM_SLUG, WILD_SLUG)
    )


@pytest.mark.parametrize("url", ["/", "/atp/", "/wta/"])
def test_an_empty_site_says_so(db, client, url):
    assert "once results are imported" in client.get(url).text

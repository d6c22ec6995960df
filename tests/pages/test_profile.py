import csv
from datetime import date
from io import StringIO

import pytest

from predictability.models.players import Player
from tests import factories
from tests.seasons import EVEN, WILD, Prices

URL = "/atp/2024/willem-de-wilde/"


def test_the_profile_states_the_verdict_with_all_that_goes_with_it(prices, client):
    page = client.get(URL).text
    assert f"{WILD}: 6 upsets where the model expected 2.0" in page
    assert "above the noise band of 0 to 4, and the Brier delta agrees" in page
    # Six misses at 90% and fourteen hits: (6 × 0.72 − 14 × 0.08) / 20, ± 1.645 × 0.24 / √20.
    assert "<b>+0.160</b>" in page
    assert "90% interval +0.072 to +0.248" in page
    assert "May 2024 had 6 of the season’s 6 upsets" in page
    assert "in 20 matches. Wild card (noise band 0 to 4; backtest)" in page


def test_each_step_names_its_match(prices, client):
    page = client.get(URL).text
    assert page.count('class="step"') == 20
    assert "Upset: lost to Rival 5-0. May Open, round of 32. 4 May 2024, 90% to win" in page


def test_a_disagreeing_brier_delta_is_explained(db, client):
    prices = Prices()
    for turn, p in enumerate([0.499] * 10 + [0.8] * 3):
        prices.play(EVEN, f"Rival {turn}", p)
    prices.recompute()
    assert "but the Brier delta disagrees" in client.get("/atp/2024/evan-even/").text


def test_a_short_season_has_a_chart_but_no_verdict(prices, client):
    page = client.get("/atp/2024/rival-5-5/").text
    assert "A verdict takes 10 counted matches, and this season has 1" in page
    assert page.count('class="step"') == 1


@pytest.mark.parametrize(
    ("show", "count"), [("", 20), ("upsets", 6), ("scored", 0), ("suffered", 6), ("hard", 14)]
)
def test_each_number_leads_to_its_matches(prices, client, show, count):
    assert client.get(f"{URL}?show={show}").text.count('<tr><td class="wide">') == count
    download = client.get(f"{URL}?show={show}&format=csv").text
    assert len(list(csv.DictReader(StringIO(download)))) == count


def test_a_players_page_lists_seasons_and_no_total(prices, client):
    prices.season(2023).recompute()
    page = client.get("/players/atp/willem-de-wilde/").text
    assert page.count('<tr class="wild_card">') == page.count('<th scope="row">') == 2
    assert 'href="/atp/2023/willem-de-wilde/"' in client.get(URL).text


def test_a_merged_players_urls_redirect(prices, client):
    factories.player("Wim de Wilde", merged_into=Player.objects.get(name=WILD))
    assert client.get("/atp/2024/wim-de-wilde/")["Location"] == URL
    assert client.get("/players/atp/wim-de-wilde/")["Location"] == "/players/atp/willem-de-wilde/"


def test_names_stay_text_everywhere(db, client):
    prices, name = Prices(), '<img src=x onerror="a()">'
    at = factories.event(name, date(2024, 3, 4))
    for turn in range(10):
        prices[factories.match(name, f"Rival {turn}", at, score=name).pk] = 0.2
    prices.recompute()
    slug = at.slug
    for url in (
        *("/", "/atp/", f"/atp/2024/{slug}/", f"/atp/2024/{slug}/chart.svg", "/atp/2024/rival-1/"),
        *(
            "/atp/2024/funnel.svg",
            "/shocks/atp/2024/",
            "/events/atp/2024/",
            f"/players/atp/{slug}/",
        ),
        *(f"/events/atp/2024/{slug}/", "/search/?q=img", "/search/suggest/?q=img"),
        f"/compare/?player1=img&player2={name}",
    ):
        page = client.get(url).text
        assert "&lt;img" in page, url
        assert "<img" not in page, url


@pytest.mark.parametrize(
    "url",
    [
        "/atp/1999/",
        "/atp/2999/",
        "/atp/2024/nobody/",
        "/wta/2024/evan-even/",
        "/players/atp/nobody/",
    ],
)
def test_what_does_not_exist_gets_the_sites_own_404(prices, client, url):
    response = client.get(url)
    assert response.status_code == 404
    assert "There is no such page" in response.text


def test_the_500_page_needs_no_database(rf):
    from django.views.defaults import server_error

    assert b"The site could not make this page" in server_error(rf.get("/")).content


def test_the_demo_says_so_on_pages_errors_and_images(prices, client, settings):
    settings.DEMO = True
    for url in ("/", URL, "/nowhere/", f"{URL}chart.svg"):
        assert "Simulated demo" in client.get(url).text

import csv
from itertools import product

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.stats import pearsonr

from predictability.models.results import Board, Prediction, Verdict
from predictability.models.version import SiteVersion
from predictability.pipeline.switch_builds import go_back
from predictability.queries import model
from predictability.queries.model_tables import TABLES


def download(client, table, **query):
    response = client.get("/model/", {"format": "csv", "table": table, **query})
    return list(csv.DictReader(response.content.decode("utf-8-sig").splitlines()))


def test_every_filter_scores_exactly_its_own_matches(client, tour):
    for season, surface, code in product(("", 2023), ("", "clay"), ("", "F")):
        wanted = {"board__season": season, "surface": surface, "round": code}
        matches = Prediction.objects.filter(**{k: v for k, v in wanted.items() if v})
        rows = download(client, "scores", season=season, surface=surface, round=code)
        assert [row["probability"] for row in rows] == ["p_winner", "p_elo", "p_rank"]
        for row in rows:
            p = np.array(matches.values_list(row["probability"], flat=True))
            assert int(row["matches"]) == len(p)
            assert float(row["log_loss"]) == pytest.approx(-np.log(p).mean())
            assert float(row["brier"]) == pytest.approx(((1 - p) ** 2).mean())
            assert float(row["accuracy"]) == pytest.approx((p > 0.5).mean())


def test_each_seasons_totals_are_its_boards(client, tour):
    boards = Board.objects.live().order_by("season")
    for row, board in zip(download(client, "seasons"), boards, strict=True):
        assert (int(row["season"]), int(row["upsets"])) == (board.season, board.upsets)
        assert float(row["expected"]) == pytest.approx(board.expected)
    flagged = Verdict.objects.filter(verdict__in=["wild_card", "straight_sets"]).count()
    assert f"<dt>Flagged</dt><dd>{flagged}</dd>" in client.get("/model/").text


def test_the_findings_are_those_of_the_stored_verdicts(client, tour):
    seasons = list(Verdict.objects.order_by("board__season", "player"))
    extra = [v.extra for v in seasons]
    reference = {
        "brier": pearsonr([v.extra / v.matches for v in seasons], [v.brier_delta for v in seasons]),
        "next_season": pearsonr(extra[:12], extra[12:]),
    }
    found = {row["finding"]: row for row in download(client, "findings")}
    page, explainer = client.get("/model/").text, client.get("/how-to-read/").text
    for name, result in reference.items():
        assert float(found[name]["r"]) == pytest.approx(result.statistic)
        stated = f"r = {result.statistic:.2f}".replace("-", "−")
        assert stated in page
        assert stated in explainer
    assert "from 12 pairs of seasons" in page


def test_it_names_the_source_of_every_season(client, tour):
    Board.objects.filter(season=2024).update(source="published", covered=120)
    SiteVersion.bump()
    assert "2023 backtest; 2024 as published, covering 91% of matches" in client.get("/model/").text


def test_it_follows_a_recompute_and_going_back(client, tour):
    tour.play("Player 1", "Player 2", 0.2)
    tour.recompute()
    assert download(client, "scores")[0]["matches"] == "265"
    go_back("atp")
    assert download(client, "scores")[0]["matches"] == "264"
    assert model.findings_of("atp")["brier"].sample == 24


def test_it_admits_a_gap_that_luck_cannot_explain(client, prices):
    assert "the model was too sure" in client.get("/model/?surface=clay").text
    assert "within what luck produces" in client.get("/model/?round=QF").text


@pytest.mark.parametrize("query", ["tour=wta", "surface=grass", "tour=wta&season=2024&round=f"])
def test_a_selection_with_no_matches_says_so(client, prices, query):
    assert "There are no forecasts to check" in client.get(f"/model/?{query}").text


def test_an_empty_site_still_explains_its_method_and_downloads_empty_tables(client, db):
    assert "No looking ahead" in client.get("/model/").text
    assert [download(client, table) for table in TABLES] == [[]] * len(TABLES)


def test_too_few_players_give_no_finding(client, prices):
    assert client.get("/model/").text.count("There are not enough results yet") == 3


def test_a_season_of_even_matches_can_be_shown(client, prices):
    prices.play("A", "B", 0.5, tour="wta")
    prices.recompute()
    assert "The model expected 0 upsets" in client.get("/model/?tour=wta").text


@pytest.mark.parametrize("query", ["tour=itf", "season=1850", "surface=<b>", "round=9", "table=x"])
def test_an_unknown_filter_is_named(client, prices, query):
    response = client.get(f"/model/?{query}")
    assert response.status_code == 400
    assert f"There is no {query.split('=')[0]} “" in response.text
    assert "“<b>" not in response.text


def test_a_first_view_reads_no_matches_and_no_verdicts(client, tour, django_assert_max_num_queries):
    with django_assert_max_num_queries(7) as queries:
        client.get("/model/?season=2024&surface=clay")
    assert not [q for q in queries if "_prediction" in q["sql"] or "_verdict" in q["sql"]]


@pytest.mark.browser
@pytest.mark.django_db(transaction=True)
def test_in_a_browser_it_filters_in_place_and_the_back_button_works(page, tour):
    page.goto("/model/")
    page.locator("#surface").select_option("clay")
    expect(page.locator(".lede .kicker")).to_contain_text("clay")
    assert "surface=clay" in page.url
    page.go_back()
    expect(page.locator(".lede .kicker")).not_to_contain_text("clay")
    expect(page.locator("#surface")).to_have_value("")

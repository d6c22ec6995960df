from datetime import date
from unittest.mock import patch

import pytest
from django.core.management import CommandError, call_command
from django.db import IntegrityError, transaction

from predictability.errors import UserError
from predictability.forecast.fixtures import FORMAT
from predictability.models.matches import Match, Season
from predictability.models.ratings import RatingSet
from predictability.models.results import Board, Build, BuildBoard, Prediction, Verdict
from predictability.pipeline import recompute
from predictability.pipeline.draft_boards import choose_source
from predictability.pipeline.switch_builds import go_back
from predictability.pipeline.sync import _tours_ahead_of_their_boards
from predictability.queries.matchup import has_ratings
from tests.seasons import CALM, EVEN, WILD, Prices


def live(name, season=2024):
    return Verdict.objects.live().get(player__name=name, board__season=season, board__tour="atp")


def live_board_ids():
    return set(Board.objects.live().values_list("pk", flat=True))


def unsettle_calm(prices):
    for turn in range(4):
        prices.play(f"Giant Killer {turn}", CALM, 0.2, date(2024, turn + 1, 4), round="SF")


def test_the_board_runs_from_straight_sets_to_wild_card(prices):
    ranked = Verdict.objects.live().ranked().order_by("rank")
    assert [(v.rank, v.player.name, v.verdict) for v in ranked] == [
        (1, CALM, "straight_sets"),
        (2, EVEN, "on_serve"),
        (3, WILD, "wild_card"),
    ]
    board = Board.objects.live().get()
    assert (board.ranked, board.flagged, board.outside_band, board.upsets) == (3, 2, 2, 10)
    assert board.flagged_by_chance == pytest.approx(sum(v.chance_outside for v in ranked))


def test_within_a_verdict_a_long_season_does_not_rank_further_out_for_its_raw_gap(db):
    prices = Prices()
    for name, matches, upsets in (("Long Season", 60, 22), ("Short Season", 10, 5)):
        for turn in range(matches):
            prices.play(name, f"Rival {turn}", 0.3 if turn < upsets else 0.7)
    prices.recompute()
    assert live("Long Season").extra > live("Short Season").extra
    assert (live("Long Season").rank, live("Short Season").rank) == (1, 2)


def test_an_upset_counts_for_both_players(prices):
    assert (live(WILD).upsets_scored, live(WILD).upsets_suffered) == (0, 6)
    assert (live("Rival 5-4").upsets_scored, live("Rival 5-4").upsets) == (1, 1)


def test_a_bunched_month_is_stored_as_a_cluster(prices):
    assert (live(WILD).cluster_month, live(WILD).cluster_upsets) == (date(2024, 5, 1), 6)
    assert live(EVEN).cluster_month is None


def test_a_match_is_dated_by_its_day_where_known(prices):
    match = prices.play(EVEN, "Late Rival", 0.7, date(2024, 5, 4), day=date(2024, 6, 1))
    prices.recompute()
    assert Prediction.objects.get(match_id=match.pk).date == date(2024, 6, 1)


def test_coin_flips_and_uncounted_matches_are_left_out_of_verdicts(prices):
    flip = prices.play(EVEN, "Coin Flip", 0.5)
    prices.play(EVEN, "Hurt Rival", 0.1, counted=False, outcome="retired")
    prices.recompute()
    assert live(EVEN).matches == 16
    assert Board.objects.live().get().predictions.filter(match_id__gte=flip.pk).count() == 1


def test_a_recompute_that_changes_nothing_makes_no_build(prices):
    assert prices.recompute() == ["ATP: no board changed."]
    assert Build.objects.count() == 1


def test_the_report_names_the_verdicts_that_flipped(prices):
    unsettle_calm(prices)
    assert prices.recompute()[1:] == [f"  {CALM}: Straight sets → On serve"]


def test_one_season_can_be_recomputed_alone(prices):
    prices.season(2023)
    unsettle_calm(prices)
    prices.recompute(season=2023)
    assert (live(CALM, 2023).matches, live(CALM, 2024).matches) == (16, 16)


def test_changed_matches_do_not_show_until_the_next_recompute(prices):
    Match.objects.all().delete()
    assert Board.objects.live().get().predictions.count() == 52
    assert "ATP 2024: removed, as it has no counted matches." in prices.recompute()
    assert not live_board_ids()


def test_a_failure_on_the_second_tour_leaves_both_as_they_were(prices):
    before = live_board_ids()
    prices.season(tour="wta")
    unsettle_calm(prices)
    switch = recompute.go_live

    def fail_on_wta(tour, boards):
        if tour == "wta":
            raise OSError("disk full")
        return switch(tour, boards)

    with patch.object(recompute, "go_live", fail_on_wta), pytest.raises(OSError, match="disk full"):
        prices.recompute()
    assert live_board_ids() == before == set(Board.objects.values_list("pk", flat=True))


def test_going_back_shows_the_previous_results_once(prices):
    unsettle_calm(prices)
    prices.recompute()
    go_back("atp")
    assert live(CALM).verdict == "straight_sets"
    with pytest.raises(UserError, match="no earlier ATP results"):
        go_back("atp")
    prices.recompute()
    assert live(CALM).verdict == "on_serve"


def test_going_back_drops_the_ratings_of_the_rejected_results(prices):
    unsettle_calm(prices)
    prices.recompute()
    RatingSet.objects.create(tour="atp", format=FORMAT, digest="", state=b"")
    assert has_ratings("atp")
    go_back("atp")
    assert not has_ratings("atp")


def test_a_recompute_that_changes_no_board_still_counts_for_sync(prices):
    prices.play(EVEN, "Hurt Rival", 0.1, counted=False, outcome="retired")
    prices.recompute(season=2024)
    assert _tours_ahead_of_their_boards() == {"atp"}
    prices.recompute()
    assert _tours_ahead_of_their_boards() == set()


def test_only_two_builds_are_kept_and_they_share_unchanged_seasons(prices):
    prices.season(2023)
    for turn in range(3):
        prices.play(EVEN, f"Newcomer {turn}", 0.8)
        prices.recompute()
    assert (Build.objects.count(), Board.objects.count()) == (2, 3)


@pytest.mark.parametrize(
    ("pinned", "published", "source"),
    [
        ("", 90, "published"),
        ("", 89, "backtest"),
        ("backtest", 100, "backtest"),
        ("published", 1, "published"),
    ],
)
def test_a_season_is_as_published_from_90_percent_unless_pinned(pinned, published, source):
    assert choose_source(pinned, 100, published) == source


def test_pinning_an_empty_record_never_falls_back_on_the_backtest(prices, client):
    Season.objects.update(pinned_source="published")
    prices.recompute()
    board = Board.objects.live().get()
    assert (board.source, board.coverage, board.predictions.count()) == ("published", 0, 0)
    assert "Coverage: 0%" in client.get("/atp/2024/").text


@pytest.mark.parametrize(
    "violation",
    [
        lambda: Verdict.objects.filter(verdict="on_serve").update(verdict="wild_card"),
        lambda: Verdict.objects.filter(verdict="").update(verdict="on_serve"),
        lambda: Prediction.objects.update(p_winner=1),
        lambda: Build.objects.create(tour="atp", live=True),
        lambda: BuildBoard.objects.create(
            build=Build.objects.get(), board=Board.objects.get(), season=2024
        ),
    ],
)
def test_the_database_refuses_what_must_never_happen(prices, violation):
    with pytest.raises(IntegrityError), transaction.atomic():
        violation()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--tour", "WTA"], "No WTA results are stored"),
        (["--season", "2011"], "No counted ATP or WTA matches are stored for 2011"),
        (["--season", "1999"], "Boards start in 2000"),
    ],
)
def test_the_command_says_why_it_has_nothing_to_do(prices, arguments, message):
    with pytest.raises(CommandError, match=message):
        call_command("recompute", *arguments)

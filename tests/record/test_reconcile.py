from datetime import UTC, date, datetime

import pytest

from predictability.models.matches import Match, Season
from predictability.models.players import Player
from predictability.models.record import Entry, Grade, Ruling
from predictability.models.results import Board
from predictability.pipeline.recompute import recompute
from predictability.pipeline.reconcile import published_forecasts, reconcile
from tests import factories
from tests.factories import event, match
from tests.record.helpers import ANA, BEA, CAT, DEE, announce, bring, statuses

pytestmark = pytest.mark.usefixtures("players")


def only_grade():
    reconcile("atp")
    return Grade.objects.get()


@pytest.mark.parametrize(("winner", "loser", "p_winner"), [(ANA, BEA, 0.7), (BEA, ANA, 0.3)])
def test_an_entry_joins_whichever_way_round(winner, loser, p_winner):
    bring()
    played = match(winner, loser)
    reconcile("atp")
    assert published_forecasts("atp").rows() == [
        (played.pk, pytest.approx(p_winner), "imported", True)
    ]


@pytest.mark.parametrize(
    "row",
    [
        {"event": "Sponsor Classic"},
        {"event": "Sponsor Classic", "round": "1st round"},
        {"event": "Sponsor Classic", "starts_at": "2024-03-03", "published_at": "2024-03-01"},
        {"event": "ATP 250 Harbour International", "round": "R64"},
        {"starts_at": "2024-03-13T12:00Z"},
    ],
)
def test_other_names_rounds_and_dates_still_join(row):
    played = match(ANA, BEA)
    bring(row)
    assert only_grade().match_id == played.pk


@pytest.mark.parametrize(
    "row",
    [
        {"event": "Sponsor Classic", "starts_at": "2024-03-11T12:00Z"},
        {"event": "Sponsor Classic", "starts_at": "2024-02-27T12:00Z"},
        {"event": "Sponsor Classic", "round": "R16"},
        {"event": "Sponsor Classic", "surface": "clay"},
        {"event": "Lake Open"},
        {"round": "Q2"},
        {"starts_at": "2025-03-04T12:00Z"},
    ],
)
def test_another_meeting_of_the_pair_is_never_taken_for_it(row):
    match(ANA, BEA)
    match(CAT, DEE, event("Lake Open"))
    bring(row | {"published_at": "2024-02-01"})
    assert only_grade().match_id is None


def test_two_meetings_in_one_event_each_get_their_own():
    group, final = match(ANA, BEA, round="RR"), match(BEA, ANA, round="F")
    late_on = {"starts_at": "2024-03-10T12:00Z", "published_at": "2024-03-09"}
    bring({"round": "RR"}, {"round": "Final", **late_on})
    assert list(Grade.objects.scored().order_by("pk").values_list("match_id")) == [
        (group.pk,),
        (final.pk,),
    ]


def test_an_entry_that_fits_two_matches_goes_to_staff_who_choose():
    group, _ = match(ANA, BEA, round="RR"), match(BEA, ANA, round="F")
    bring({"round": ""})
    assert (only_grade().status, only_grade().reason) == ("unmatched", "More than one match fits")
    Ruling.objects.create(entry_id=1, season=2024, event_key=group.event.key, round="RR")
    assert only_grade().match_id == group.pk


def test_staff_cannot_void_an_entry_that_joins():
    match(BEA, ANA)
    bring()
    Ruling.objects.create(entry_id=1, void_reason="We would rather not")
    assert only_grade().status == "scored"


@pytest.mark.parametrize(
    ("outcome", "reason"),
    [("walkover", "Walkover"), ("retired", "Retirement"), ("defaulted", "Default")],
)
def test_an_unfinished_match_voids_with_its_reason(outcome, reason):
    bring()
    match(ANA, BEA, outcome=outcome, counted=False)
    assert (only_grade().status, only_grade().reason) == ("void", reason)


def test_a_replaced_opponent_voids():
    bring()
    match(ANA, CAT)
    assert (only_grade().status, only_grade().reason) == ("void", "The opponent was replaced")


def test_a_replacement_of_a_like_name_goes_to_staff():
    bring()
    match(ANA, "Beatrice Dravholm")
    assert only_grade().status == "unmatched"
    assert "Beatrice Dravholm" in only_grade().reason


def test_a_withdrawal_voids_only_once_the_event_is_over(clock):
    bring()
    match(CAT, DEE)
    assert only_grade().status == "pending"
    match(CAT, "Eve Gorvani", round="F")
    assert (only_grade().status, only_grade().reason) == ("void", "A player withdrew")


def test_an_event_known_only_through_its_other_fixtures_still_shows_a_replacement():
    pairs = [(f"Ida Orv{n}", f"Joy Selv{n}") for n in "abc"]
    for pair in pairs:
        match(*pair)
    match(ANA, CAT)
    rows = [{"event": "Sponsor Classic", "player1": a, "player2": b} for a, b in pairs]
    bring(*rows, {"event": "Sponsor Classic"})
    assert statuses() == ["scored", "scored", "scored", "void"]


def test_an_entry_with_no_result_goes_to_staff_after_three_weeks(clock):
    bring()
    assert only_grade().status == "pending"
    clock("2024-03-27T09:00Z")
    assert only_grade().status == "unmatched"


def test_a_corrected_result_regrades_and_leaves_the_entry_alone():
    played = match(ANA, BEA)
    bring()
    before = list(Entry.objects.values())
    Match.objects.filter(pk=played.pk).update(winner=played.loser, loser=played.winner)
    Season.objects.touch("atp", 2024)
    assert only_grade().p_winner == pytest.approx(0.3)
    played.delete()
    Season.objects.touch("atp", 2024)
    assert only_grade().p_winner is None
    assert list(Entry.objects.values()) == before


def test_only_what_may_have_changed_is_graded_again():
    def predict(year):
        match(ANA, BEA, event(start=date(year, 3, 4)))
        bring({"starts_at": f"{year}-03-05T12:00Z", "published_at": f"{year}-03-04"})

    predict(2022)
    Grade.objects.update(score="untouched")
    predict(2024)
    assert statuses() == ["scored", "scored"]
    assert Grade.objects.get(pk=1).score == "untouched"
    Season.objects.touch("atp", 2022)
    reconcile("atp")
    assert Grade.objects.get(pk=1).score == "6-4 6-4"


def test_a_merge_and_its_undoing_are_followed():
    bring()
    match("Annie Corvetti", BEA)
    ana = Player.objects.filter(name=ANA)
    ana.update(merged_into=factories.player("Annie Corvetti"))
    assert only_grade().status == "scored"
    ana.update(merged_into=None)
    assert only_grade().status == "unmatched"


def test_a_later_namesake_does_not_loosen_a_link():
    match(ANA, BEA)
    bring({"player1": "A. Corvetti"})
    match("Alba Corvetti", CAT)
    assert only_grade().status == "scored"


FALSE_START = {"published_at": "2024-03-07T09:00Z", "starts_at": "2024-03-07T12:00Z"}


def test_a_false_start_is_exposed_by_the_day_in_the_results():
    match(ANA, BEA, day=date(2024, 3, 5))
    bring(FALSE_START)
    assert statuses() == ["late"]


def test_a_false_start_is_exposed_by_the_next_round():
    match(ANA, BEA)
    match(ANA, CAT, round="R16")
    bring(FALSE_START, {"round": "R16", "player2": CAT, "starts_at": "2024-03-06T12:00Z"})
    assert statuses() == ["late", "scored"]


def test_a_false_start_is_exposed_by_the_end_of_the_event():
    match(ANA, BEA)
    bring({"published_at": "2024-03-12T09:00Z", "starts_at": "2024-03-12T12:00Z"})
    assert statuses() == ["late"]


def test_a_false_start_is_exposed_by_when_the_site_had_the_result_even_after_a_new_import():
    played = match(ANA, BEA, first_seen=datetime(2024, 3, 6, tzinfo=UTC))
    bring(FALSE_START)
    assert statuses() == ["late"]
    played.delete()
    match(ANA, BEA)
    assert only_grade().status == "late"


@pytest.mark.parametrize("start", ["2024-03-05T12:00Z", "2024-03-04T08:00Z"])
def test_an_import_cannot_displace_what_the_site_published(ratings, clock, start):
    announce()
    match(BEA, ANA)
    clock("2024-03-20T09:00Z")
    bring({"published_at": "2024-03-05T11:00Z", "starts_at": start, "p_player1": "0.01"})
    assert Grade.objects.scored().get().entry.kind == "published"


def test_a_season_turns_as_published_at_ninety_percent_and_never_mixes():
    pairs = [(f"Ida Orv{n}", f"Joy Selv{n}") for n in "abcdefghij"]
    for pair in pairs:
        match(*pair, event(start=date(2023, 3, 6)))
    when = {"starts_at": "2023-03-07T12:00Z", "published_at": "2023-03-06"}
    rows = [{"player1": a, "player2": b, **when} for a, b in pairs]

    def board():
        recompute(["atp"])
        found = Board.objects.live().get(season=2023)
        from_record = {p.p_winner == 0.7 for p in found.predictions.all()}
        return found.source, found.covered, from_record

    bring(*rows[:8])
    assert board() == ("backtest", 10, {False})
    bring(rows[8])
    assert board() == ("published", 9, {True})
    Season.objects.update(pinned_source="backtest")
    assert board() == ("backtest", 10, {False})

"""The identity of a match, its place in time, and whether it counts."""

from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from predictability.models.matches import Event, Match, Season
from predictability.pipeline.importing import choose_matches as why
from tests.importing.cast import IVO, LUCA, NOEL, OMAR, REMY, SAM
from tests.importing.rows import LATER, draw, group, live, load, reasons, results, row

pytestmark = pytest.mark.django_db


def test_a_row_becomes_a_match():
    load([row()])
    match = Match.objects.get()
    assert (match.winner.public_id, match.loser.slug) == ("100001", "luca-ferri")
    assert (match.event.public_id, match.event.start) == ("2024-0301", date(2024, 3, 4))
    assert (match.surface, match.day, match.counted) == ("hard", None, True)
    assert (match.winner_games, match.winner_serve_won, match.winner_rank_points) == (12, 42, 1250)


def test_renumbered_matches_keep_their_ids_and_change_nothing():
    load(draw())
    before = list(Match.objects.order_by("id").values()), Season.objects.get().revision
    report = load(draw(match_num="")[::-1])
    assert (list(Match.objects.order_by("id").values()), Season.objects.get().revision) == before
    assert (report.files[0].counts, report.changed_tours) == ({"unchanged": 5}, [])


def test_duplicate_rows_are_one_match_and_the_fuller_one_stays():
    report = load([row(score="7-6 6-3"), row(score="7-6(2) 6-3"), row(score="7-6(2) 6-3")])
    assert results() == [(IVO, LUCA, "R32", "7-6(2) 6-3")]
    assert reasons(report) == {why.DUPLICATE: [2, 4]}


def test_a_pair_can_meet_twice_in_one_event():
    load([row(round="RR"), row(round="RR", score="6-0 6-0"), row(round="F")])
    assert Match.objects.count() == 3


def test_rows_that_disagree_about_the_winner_are_both_set_aside():
    assert reasons(load([row(IVO, LUCA), row(LUCA, IVO)])) == {why.CONTRADICTED: [2, 3]}
    assert results() == []


def test_one_match_under_two_event_ids_is_one_match():
    assert reasons(load([row(), row(tourney_id="2024-777")])) == {why.COPIED: [3]}


def test_an_event_copied_under_another_date_is_one_event():
    load(group() + group(**LATER))
    assert (Match.objects.count(), Event.objects.count()) == (15, 1)


def test_a_few_equal_scores_a_week_later_are_other_matches():
    load(draw() + draw(tourney_id="2024-777", date="20240311"))
    load(draw(live, tourney_id="2024-778", date="20240318"))
    assert Match.objects.count() == 15


@pytest.mark.parametrize("name", ["2024.csv", "ongoing_tourneys.csv"])
def test_an_id_that_is_used_again_after_its_final_is_a_second_event(name):
    again = [*draw(live, date="20241014")[:2], live(OMAR, LUCA, "Q1", date="20241012")]
    load(draw(live) + again * (name == "2024.csv"))
    load(again, "ongoing_tourneys.csv")
    events = [(event.start.month, event.matches.count()) for event in Event.objects.all()]
    assert sorted(events) == [(3, 5), (10, 3)]


def test_a_match_for_third_place_after_the_final_stays_in_its_event():
    days = {"R32": "20260720", "F": "20260801", "BR": "20260802"}
    load([live(round=round, date=day) for round, day in days.items()], "2026.csv")
    assert Event.objects.count() == 1


def test_a_player_cannot_beat_themselves():
    assert reasons(load([row(IVO, IVO), row()])) == {why.ONE_PLAYER: [2]}


def test_only_completed_main_draw_matches_on_the_tour_are_counted():
    events = [("G", "Big"), ("F", "Tour Finals"), ("A", "Olympics"), ("A", "United Cup")]
    events += [("D", "Tie"), ("A", "Laver Cup"), ("F", "Next Gen Finals"), ("C", "Small")]
    events += [("CC", "Smaller"), ("E", "Show"), ("J", "Young")]
    rows = [
        row(tourney_id=f"2024-{n}", tourney_level=code, tourney_name=name, date=f"2024{n:02}04")
        for n, (code, name) in enumerate(events, 1)
    ]
    rows += [row(NOEL, OMAR, "Q1"), row(NOEL, SAM, score="W/O"), row(OMAR, REMY, score="6-1 2-0")]
    load([*rows, row(REMY, SAM, "F", "2-6 2-6")])
    counted = Match.objects.filter(counted=True).values_list("event__name", flat=True)
    assert sorted(counted) == ["Big", "Olympics", "Tour Finals", "United Cup"]
    assert Match.objects.count() == 15


@pytest.mark.parametrize(("tour", "counted"), [("wta", False), ("atp", True)])
def test_a_wta_125_event_coded_as_a_tour_event_is_not_counted(tour, counted):
    bol = row(tourney_id="2016-1090", tourney_level="I", date="20160530")
    load([bol], f"{tour}_matches_2016.csv")
    assert Match.objects.get().counted is counted


def test_an_event_whose_name_spilled_into_its_id_gets_the_name_back():
    spilled = {"tourney_id": "Port", "tourney_name": " GA", "surface": "", "tourney_level": "C"}
    load([live(**spilled), live(**spilled, date="20240708")], "2024_challenger.csv")
    assert [event.name for event in Event.objects.all()] == ["Port, GA"] * 2


def test_the_score_overrules_best_of_and_impossible_values_become_unknown():
    load([row(score="6-1 6-1 6-1", winner_age="2808", w_svpt="5", surface="clay")])
    match = Match.objects.get()
    assert (match.best_of, match.counted, match.surface) == (5, True, "clay")
    assert (match.winner_age, match.winner_serve_points) == (None, None)


def test_qualifying_shares_its_main_draws_event_even_when_dated_later():
    load([live(NOEL, OMAR, "Q1", date="20240306")], "2024_atp_quali.csv")
    load([live()])
    assert Event.objects.get().start == date(2024, 3, 4)
    assert [m.round for m in Match.objects.order_by("round_order")] == ["Q1", "R32"]


def test_the_season_is_the_files_and_rows_from_another_decade_are_set_aside():
    report = load([row(date="20231231"), row(NOEL, OMAR, date="20071231")])
    assert Match.objects.get().season == 2024
    assert reasons(report) == {"dated outside its season": [3]}


def test_from_2026_the_live_source_dates_each_atp_tour_match():
    load([live(date="20260303"), live(IVO, NOEL, "R16", date="20260305")], "2026.csv")
    load([live(date="20260302")], "2026_wta.csv")
    days = Match.objects.order_by("tour", "round_order").values_list("day", "event__start")
    assert list(days) == [
        (date(2026, 3, 3), date(2026, 3, 3)),
        (date(2026, 3, 5), date(2026, 3, 3)),
        (None, date(2026, 3, 2)),
    ]


def test_both_sources_give_one_set_of_matches_in_either_order(outcome_of):
    archive = [*draw(), row(REMY, SAM, "R16", "W/O")]
    other = [*draw(live), live(SAM, REMY, "R16", "W/O"), live(OMAR, LUCA, "Q1")]
    first = outcome_of(lambda: load(archive), lambda: load(other))
    assert first == outcome_of(lambda: load(other), lambda: load(archive))
    load(other)
    ids = set(Match.objects.values_list("id", flat=True))
    load(archive)
    assert set(Match.objects.values_list("id", flat=True)) == ids
    assert (REMY, SAM, "R16", "W/O") in results()
    assert (len(first[0]), len(first[1])) == (7, 6)
    assert Event.objects.values_list("public_id", "indoor").get() == ("2024-0301", True)


def test_an_event_is_known_by_its_results_under_another_id_name_and_date():
    load(group(tourney_id="2024-M020"))
    load([*group(live, tourney_name="Port 1", date="20240108"), live(OMAR, LUCA, "Q1")])
    assert Match.objects.count() == 16
    assert Event.objects.values_list("name", "start").get() == ("Harbour Open", date(2024, 3, 4))


def test_qualifying_that_one_source_files_as_an_event_of_its_own_is_not_doubled():
    def qualifying(make, **fields):
        return [r | {"round": f"Q{n % 5 + 1}"} for n, r in enumerate(group(make, **fields))]

    load(draw() + qualifying(row, tourney_id="2024-302", date="20240205"))
    load(draw(live) + qualifying(live))
    assert Match.objects.count() == 20


def test_sources_that_name_another_opponent_in_a_tie_still_mean_one_match():
    load([row(IVO, LUCA, "RR", tourney_level="D")])
    load(
        [
            live(IVO, NOEL, "RR", tourney_level="D"),
            live(LUCA, OMAR, "RR", "6-0 6-0", tourney_level="D"),
        ]
    )
    assert [loser for winner, loser, *_ in results() if winner == IVO] == [LUCA]


def test_a_team_match_with_another_round_and_score_in_each_source_is_one_match():
    load([row(round="QF", score="6-1 6-4", tourney_name="ATP Cup")])
    load([live(round="RR", score="6-4 6-1", tourney_name="ATP Cup")])
    assert results() == [(IVO, LUCA, "QF", "6-1 6-4")]


def test_a_group_match_that_the_season_file_dates_a_day_later_is_one_match():
    load([live(round="RR", date="20261116")], "ongoing_tourneys.csv")
    load([live(round="RR", date="20261117")], "2026.csv")
    assert Match.objects.get().day == date(2026, 11, 17)


def test_a_lower_source_cannot_give_a_player_a_second_opponent_in_a_round():
    load(draw())
    report = load([*draw(live)[:4], live(NOEL, SAM, "F", "6-3 6-3")])
    assert reasons(report) == {why.OUTRANKED: [2, 3, 4, 5, 6]}


def test_a_revision_removes_only_its_own_sources_rows():
    load(draw())
    load(draw(live))
    load(draw()[1:])
    assert Match.objects.count() == 5
    load(draw(live)[1:])
    assert Match.objects.count() == 4


players = st.sampled_from([IVO, LUCA, NOEL])
any_row = st.builds(
    row,
    players,
    players,
    st.sampled_from(["RR", "F"]),
    st.sampled_from(["6-4 6-3", "7-6(1) 6-0", "7-6 6-0", "W/O"]),
    tourney_id=st.sampled_from(["2024-1", "2024-01", "2024-2"]),
    tourney_name=st.sampled_from(["Harbour", "Port"]),
    date=st.sampled_from(["20240304", "20240311"]),
    winner_ioc=st.sampled_from(["AAA", "BBB"]),
    winner_as=players,
)


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(any_row, min_size=4, max_size=12), st.data())
def test_row_order_and_duplicates_never_change_the_outcome(outcome_of, rows, data):
    again = data.draw(st.lists(st.sampled_from(rows), max_size=6))
    shuffled = data.draw(st.permutations(rows + again))

    def load_and_count():
        assert load(shuffled).files[0].rows == len(shuffled)

    assert outcome_of(load_and_count) == outcome_of(lambda: load(rows))

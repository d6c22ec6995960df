"""Which stored file a new one revises, and what a revision may take away."""

import pytest

from predictability.models.imports import ResultsFile
from predictability.models.matches import Event, Match
from predictability.pipeline.import_results import import_results
from tests.importing.cast import IVO, LUCA, NOEL, OMAR, REMY, SAM
from tests.importing.rows import LATER, draw, live, load, results, row, table

pytestmark = pytest.mark.django_db
ONGOING = "ongoing_tourneys.csv"


def club(*days):
    lines = [f"2024-{day},Club Night,Ann Alm,Bea Borg,6-{n} 6-0" for n, day in enumerate(days)]
    return "\n".join(["Date,Event,Winner,Loser,Score", *lines, ""])


def test_a_revision_corrects_a_winner_drops_a_row_and_says_so():
    load(draw())
    final = Match.objects.get(round="F")
    report = load([*draw()[1:4], row(IVO, NOEL, "F", "6-3 6-3")])
    now = Match.objects.get(round="F")
    assert (now.pk, now.first_seen, now.winner.name) == (final.pk, final.first_seen, IVO)
    assert report.changes == [
        f"Changed: Harbour Open 2024 F, {IVO} d. {NOEL} 6-3 6-3 (was {NOEL} d. {IVO} 6-3 6-3)",
        f"Removed: Harbour Open 2024 QF, {IVO} d. {REMY} 6-1 6-1",
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("<!DOCTYPE html><html><body>Bad gateway</body></html>", "is a web page"),
        ('{"error": "try later"}', "has no column for"),
        ("", "is empty"),
        (table([]), "lacks 5 of the 5 matches"),
        (table(draw(live)[:2]), "lacks 3 of the 5 matches"),
        (table(draw(live))[:-25], "is cut short"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_download_never_replaces_good_data(data, cause):
    load(draw(live))
    report = load(data, "2024.csv")
    assert cause in report.refused[0]
    assert (report.refused_names, Match.objects.count()) == ({"2024.csv"}, 5)


def test_a_small_file_may_correct_its_only_match():
    load([row()])
    load([row(IVO, NOEL)])
    assert results() == [(IVO, NOEL, "R32", "6-4 6-3")]


def test_a_person_can_force_a_revision_that_lost_its_content():
    load(draw(live))
    assert load(table([]), "2024.csv", force=True).changed_tours == ["atp"]
    assert (Match.objects.count(), Event.objects.count()) == (0, 0)


@pytest.mark.parametrize("next_download", [table([]), "", table([live(**LATER)])], ids=len)
def test_matches_are_neither_lost_nor_doubled_on_their_way_to_the_season_file(next_download):
    load(draw(live), ONGOING)
    ids = set(Match.objects.values_list("id", flat=True))
    harbour = Match.objects.filter(event__name="Harbour Open").values_list("id", flat=True)
    assert not load(next_download, ONGOING).refused
    assert set(harbour.all()) == ids
    load(draw(live)[:1])
    assert set(harbour.all()) == ids
    load(draw(live))
    assert set(harbour.all()) == ids


def test_an_ongoing_file_can_withdraw_a_row_and_the_season_file_has_the_last_word():
    load([*draw(live), live(OMAR, SAM, "R16"), live(LUCA, REMY, "R16")], ONGOING)
    load([*draw(live), live(OMAR, SAM, "R16")], ONGOING)
    assert Match.objects.count() == 6
    load(table([]), ONGOING)
    load([*draw(live)[:4], live(IVO, NOEL, "F")])
    assert Match.objects.count() == 5
    assert (IVO, NOEL, "F", "6-4 6-3") in results()


def test_a_final_still_ongoing_is_not_taken_for_the_group_match_with_the_same_score():
    load([live(round="RR")])
    load([live(round="F")], ONGOING)
    assert Match.objects.count() == 2


def test_an_ongoing_event_that_starts_in_december_opens_the_next_season():
    load([live(date="20261228", tourney_id="2027-301")], ONGOING)
    assert Match.objects.get().season == 2027


@pytest.mark.parametrize(
    "name", ["old/atp_matches_2024.csv", "ATP Matches 2024 (1).CSV", "atp.csv"]
)
def test_the_same_results_under_another_name_are_not_stored_twice(name):
    load(draw())
    assert load(draw()[::-1], name).files[0].counts == {"unchanged": 5}
    assert (Match.objects.count(), ResultsFile.objects.count()) == (5, 1)


def test_an_excerpt_under_another_name_takes_nothing_away():
    load(draw())
    load([*draw()[:1], row(**LATER)], "atp_picks.csv")
    assert Match.objects.count() == 6


def test_two_files_that_only_share_a_name_both_stand():
    load(club("01-15", "02-15"), "results.csv", tour="wta")
    load(club("07-15", "08-15"), "results.csv", tour="wta")
    assert Match.objects.count() == 4
    load(club("01-15"), "results.csv", tour="wta")
    assert sorted(event.start.month for event in Event.objects.all()) == [1, 7, 8]


def test_a_file_that_covers_a_moving_period_keeps_what_fell_off_its_start():
    for days in (("01-15", "02-15"), ("02-15", "03-15"), ("02-15", "03-15", "04-15")):
        load(club(*days), "results.csv", tour="wta")
    assert sorted(match.event.start.month for match in Match.objects.all()) == [1, 2, 3, 4]


def test_of_two_versions_in_one_import_the_later_stands_and_both_are_counted():
    versions = [("a/2024.csv", draw(live)), ("b/2024.csv", draw(live)[1:])]
    for _ in range(2):
        report = import_results((name, table(rows).encode()) for name, rows in versions)
        assert [file.rows for file in report.files] == [5, 4]
        assert Match.objects.count() == 4

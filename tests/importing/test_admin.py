"""Staff's corrections and identity decisions, made in the admin and applied by a run."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from predictability.models.imports import Correction, IdentityQuestion, ImportReport, ResultsFile
from predictability.models.matches import Event, Match
from predictability.models.players import Player
from predictability.models.runs import Run
from predictability.models.sync import SyncedFile
from predictability.pipeline.import_results import apply_corrections
from tests.importing.cast import IVO, LUCA, NOEL, SAM
from tests.importing.rows import LATER, draw, live, load, results, row, state

TWO_IDS = [*draw(), row(IVO, SAM, winner_id="100099", **LATER)]


def url(model, view, *args):
    return reverse(f"admin:predictability_{model._meta.model_name}_{view}", args=args)


def run_queued():
    for run in Run.objects.filter(kind="apply_corrections"):
        apply_corrections(**run.params)
        run.delete()


@pytest.fixture
def edit(admin_client):
    def post(subject, **changes):
        address = url(type(subject), "change", subject.pk)
        form = admin_client.get(address).context["adminform"].form
        shown = {field.name: field.value() for field in form if field.value() is not None}
        reply = admin_client.post(address, shown | changes)
        run_queued()
        return reply

    return post


@pytest.fixture
def act(admin_client):
    def post(action, rows):
        data = {"action": action, "_selected_action": [r.pk for r in rows], "post": "yes"}
        reply = admin_client.post(url(rows.model, "changelist"), data, follow=True)
        run_queued()
        return reply

    return post


def test_a_correction_outlives_revisions_and_other_sources_until_it_is_deleted(edit, act):
    load(draw(live))
    edit(Match.objects.get(round="F"), swap="on", score="7-5 7-5")
    corrected = (IVO, NOEL, "F", "7-5 7-5")
    assert corrected in results()
    final = Match.objects.get(round="F")
    assert (final.winner_country, final.loser_serve_points) == ("GER", 60)
    load(draw(live, surface="Clay"))
    load(draw(tourney_id="2024-M020"))
    assert corrected in results()
    edit(Match.objects.get(round="F"), surface="grass", day="2024-03-10", round="BR")
    assert (Match.objects.get(surface="grass").pk, Correction.objects.count()) == (final.pk, 1)
    act("delete_selected", Correction.objects.all())
    assert (NOEL, IVO, "F", "6-3 6-3") in results()


def test_a_removed_match_stays_removed(edit):
    load(draw())
    edit(Match.objects.get(round="F"), removed="on")
    report = load(draw(surface="Clay"))
    assert (Match.objects.count(), report.files[0].skipped) == (4, {"removed by staff": [6]})


def test_a_correction_whose_match_left_the_files_says_so(edit):
    load(draw())
    edit(Match.objects.get(round="F"), score="6-3 2-0 RET")
    assert not Match.objects.get(round="F").counted
    load(draw()[:4])
    assert Correction.objects.get().applied is False


def test_a_correction_that_makes_no_sense_is_refused(edit):
    load(draw())
    final = Match.objects.get(round="F")
    assert "favours the loser" in edit(final, score="3-6 3-6").text
    assert "two different players" in edit(final, loser=final.winner_id).text
    assert not Correction.objects.exists()


@pytest.mark.parametrize(
    ("start", "fits"),
    [("2023-10-31", False), ("2023-11-01", True), ("2025-02-28", True), ("2025-03-01", False)],
)
def test_an_event_can_be_moved_only_to_where_an_import_would_accept_it(edit, start, fits):
    load(draw())
    reply = edit(Event.objects.get(), start=start)
    assert ("outside the 2024 season" not in reply.text) == fits
    assert (str(Event.objects.get().start) == start) == fits
    load([row(**LATER | {"date": start.replace("-", "")}), *draw()])
    assert Event.objects.filter(name="Lakeside").exists() == fits


def test_a_day_near_its_event_must_be_in_the_season_too(edit):
    load(draw(date="20250224"))
    assert "outside the 2024 season" in edit(Match.objects.get(round="F"), day="2025-03-20").text
    assert not Correction.objects.exists()


def test_a_note_alone_is_kept_on_a_correction_and_otherwise_said_to_be_lost(edit, admin_client):
    load(draw())
    final = Match.objects.get(round="F")
    assert "note was not saved" in admin_client.get(edit(final, note="Odd").url).text
    edit(final, score="7-5 7-5")
    edit(final, note="From the draw sheet")
    kept = Correction.objects.values_list("note", "changes", "applied").get()
    assert kept == ("From the draw sheet", {"score": "7-5 7-5"}, True)


def test_corrected_events_and_names_survive_an_import(edit):
    load(draw())
    edit(Event.objects.get(), level="challenger", start="2024-03-05")
    edit(Player.objects.get(name=IVO), name="Ivo Brandt Kuhn", country="aut")
    load(draw(surface="Clay"))
    assert (Match.objects.filter(counted=True).count(), Event.objects.get().start.day) == (0, 5)
    player = Player.objects.at_slug("atp", "ivo-brandt")
    assert (player.slug, player.country) == ("ivo-brandt-kuhn", "AUT")


def test_a_merge_survives_an_import_and_can_be_undone(act):
    load(TWO_IDS)
    before, ids = state(), set(Match.objects.values_list("id", flat=True))
    act("merge", IdentityQuestion.objects.all())
    load(TWO_IDS[::-1])
    merged = Player.objects.at_slug("atp", "ivo-brandt-2")
    assert (merged.slug, merged.wins.count()) == ("ivo-brandt", 3)
    act("undo", IdentityQuestion.objects.all())
    assert (state(), set(Match.objects.values_list("id", flat=True))) == (before, ids)


def test_a_question_answered_as_separate_is_not_asked_again(act):
    load(TWO_IDS)
    act("separate", IdentityQuestion.objects.all())
    load(TWO_IDS[::-1])
    assert IdentityQuestion.objects.get().answer == "separate"


def test_staff_can_merge_any_two_players_who_never_met(act):
    load(draw())
    assert "played each other" in act("merge", Player.objects.filter(name__in=[IVO, LUCA])).text
    act("merge", Player.objects.filter(name__in=[SAM, LUCA]))
    assert Player.objects.standing().count() == 5


def test_staff_can_split_ids_that_an_import_joined(edit):
    load([row()])
    load([live(date="20250303")], "2025.csv")
    edit(Player.objects.get(name=IVO), separate=["tennismylife:B001"])
    assert Match.objects.get(season=2025).winner.public_id == "B001"


def test_answering_for_an_ambiguous_name_brings_its_rows_in(act):
    load([*TWO_IDS, row(IVO, NOEL, "R16", winner_id="", **LATER)])
    act("merge", IdentityQuestion.objects.filter(first="archive:100099", second__startswith="name"))
    assert Match.objects.get(round="R16").winner.public_id == "100099"


def test_deleting_a_file_takes_its_matches_away(act):
    load(draw())
    act("delete_selected", ResultsFile.objects.all())
    assert not any(model.objects.exists() for model in (Match, Event, Player))


def test_deleting_a_synced_file_lets_sync_fetch_it_again(act):
    load(draw(live), "2024 (1).csv")
    for name in ("2024.csv", "2024_wta.csv"):
        SyncedFile.objects.create(url=f"http://127.0.0.1:9/data/{name}", version="1")
    act("delete_selected", ResultsFile.objects.all())
    assert SyncedFile.objects.get().url.endswith("/2024_wta.csv")


def test_matches_are_searched_by_names_and_year_without_a_full_count(admin_client):
    load(TWO_IDS)
    with CaptureQueriesContext(connection) as queries:
        reply = admin_client.get(url(Match, "changelist"), {"q": "okoro lakeside 2024"})
    assert [match.round for match in reply.context["cl"].result_list] == ["R32"]
    counts = [query["sql"] for query in queries if "COUNT(" in query["sql"]]
    assert ["LIMIT" in sql for sql in counts] == [True]


def test_the_links_from_a_player_and_an_event_list_their_matches(admin_client):
    load(TWO_IDS)
    noel, lakeside = Player.objects.get(name=NOEL), Event.objects.get(name="Lakeside")
    for query, count in (({"winner": noel.pk}, 3), ({"event": lakeside.pk}, 1)):
        assert admin_client.get(url(Match, "changelist"), query).context["cl"].result_count == count


def test_a_report_is_shown_in_the_admin_as_text(admin_client):
    load([row(IVO, IVO)], "atp<b>.csv")
    page = admin_client.get(url(ImportReport, "change", ImportReport.objects.get().pk)).text
    assert "atp&lt;b&gt;.csv: 1 row, 1 set aside" in page


@pytest.mark.browser
def test_staff_correct_a_match_in_a_browser(page, admin_client, live_server):
    load(draw())
    session = admin_client.cookies["sessionid"].value
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
    page.goto(url(Match, "changelist") + "?q=okoro")
    page.get_by_role("link", name="Harbour Open 2024").click()
    page.locator(".field-loser .select2-selection").click()
    page.keyboard.type("ferri")
    page.get_by_role("option", name=LUCA).click()
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_text("A run now updates the ATP results").wait_for()
    run_queued()
    assert (NOEL, LUCA, "QF", "7-6(4) 6-2") in results()

from datetime import timedelta
from unittest.mock import Mock

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.contrib.auth.models import Group
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.utils import timezone
from playwright.sync_api import expect

from predictability.models.matches import Season
from predictability.models.results import Board, Prediction, Verdict
from predictability.models.runs import Run
from predictability.models.sync import SyncState
from predictability.runs import broker, pulse
from predictability.runs.execution import execute
from tests.ops.results import LATEST, tiny_files, with_winners_swapped
from tests.ops.stack import OPERATIONS


@pytest.fixture
def operator(client, django_user_model):
    user = django_user_model.objects.create_user("olive", password="tennis", is_staff=True)
    user.groups.add(Group.objects.get(name="Operators"))
    client.force_login(user)
    return client


def press(client, button, **fields):
    return client.post(f"{OPERATIONS}{button}/", fields, follow=True).text


def work():
    while run := Run.objects.unfinished().first():
        execute(run.pk)


def revision(name=LATEST):
    return SimpleUploadedFile(name, with_winners_swapped(tiny_files()[LATEST]))


def live_boards():
    return set(Board.objects.live().values_list("digest", flat=True))


def test_an_upload_is_imported_and_recomputed_and_staff_can_go_back(operator, tiny_site):
    before = live_boards()
    press(operator, "upload", results=revision())
    assert live_boards() == before
    work()
    assert live_boards() != before
    assert "→" in operator.get(OPERATIONS).text
    press(operator, "go_back", tour="atp")
    assert live_boards() == before
    assert "no earlier ATP results" in press(operator, "go_back", tour="atp")
    assert live_boards() == before


def test_a_dry_run_changes_nothing(operator, tiny_site):
    revisions = set(Season.objects.values_list("revision"))
    press(operator, "upload", results=revision(), dry_run="on")
    work()
    assert Run.objects.get().status == "done"
    assert set(Season.objects.values_list("revision")) == revisions


def test_a_bad_upload_is_explained_and_its_name_stays_text(operator):
    press(operator, "upload", results=SimpleUploadedFile("<img src=x>.csv", b"Dear diary\n"))
    work()
    run = Run.objects.get()
    assert run.status == "failed"
    for path in (OPERATIONS, f"/admin/predictability/run/{run.pk}/change/"):
        page = operator.get(path).text
        assert "&lt;img src=x&gt;.csv" in page
        assert "<img src=x>" not in page


def test_uploads_past_the_limits_are_refused_before_any_run(operator, settings, monkeypatch):
    monkeypatch.setattr("predictability.admin.operations_forms.MAX_FILE_BYTES", 100)
    assert "past the limit" in press(operator, "upload", results=revision())
    settings.MAX_UPLOAD_BYTES = 1000
    assert operator.post(f"{OPERATIONS}upload/", {"results": revision()}).status_code == 413
    assert not Run.objects.exists()


@pytest.mark.parametrize(
    ("button", "fields", "words"),
    [
        ("upload", {}, "Choose at least one file"),
        ("recompute", {"season": "soon"}, "whole number"),
        ("recompute", {"tour": "itf"}, "valid choice"),
        ("pin", {"tour": "atp", "season": 2020}, "No counted ATP matches are stored for 2020"),
        ("recompute", {}, "No ATP or WTA results are stored"),
        ("go_back", {"tour": "wta"}, "no earlier WTA results"),
    ],
)
def test_bad_input_gets_a_message_and_queues_nothing(operator, button, fields, words):
    assert words in press(operator, button, **fields)
    assert not Run.objects.exists()


def test_pinning_a_source_recomputes_that_season(operator, tiny_site):
    press(operator, "pin", tour="atp", season=2023, source="backtest")
    assert Season.objects.get(tour="atp", year=2023).pinned_source == "backtest"
    assert [str(run) for run in Run.objects.all()] == ["Recompute: ATP 2023"]


def test_a_season_without_a_record_cannot_be_pinned_to_it(operator, tiny_site):
    assert "no published" in press(operator, "pin", tour="atp", season=2023, source="published")
    assert not Season.objects.exclude(pinned_source="").exists()


def test_staff_switch_sync_and_start_it(operator):
    assert "Sync is off" in press(operator, "sync", do="off")
    assert SyncState.current().chosen_by_staff
    assert "Sync is on" in press(operator, "sync", do="on")
    press(operator, "sync", do="now")
    assert Run.objects.get().kind == "sync"


def test_old_results_and_failing_syncs_show_as_stale(operator, tiny_site):
    assert "Stale data: The latest ATP result is of" in operator.get(OPERATIONS).text
    Board.objects.update(data_through=timezone.now().date())
    assert "Stale data" not in operator.get(OPERATIONS).text
    SyncState.change(succeeded_at=timezone.now() - timedelta(days=2))
    assert "No sync has succeeded since" in operator.get(OPERATIONS).text


def test_a_missing_worker_or_broker_is_named(operator):
    assert "No worker has reported" in operator.get(OPERATIONS).text
    pulse.note_broker(reachable=False)
    assert "broker cannot be reached" in operator.get(OPERATIONS).text
    broker.wake_worker(0)
    pulse.note_worker()
    assert "No worker has reported" not in (page := operator.get(OPERATIONS).text)
    assert "broker cannot be reached" not in page


def test_a_full_disk_is_named_and_a_button_says_that_nothing_was_queued(operator, monkeypatch):
    full = Mock(side_effect=OperationalError("database or disk is full"))
    monkeypatch.setattr(Run, "save", full)
    monkeypatch.setattr("shutil.disk_usage", lambda folder: Mock(free=0))
    page = press(operator, "upload", results=revision())
    assert "Nothing was queued or saved. The database failed: database or disk is full" in page
    assert "disk is full, so nothing can be saved" in page
    assert "No worker has reported" not in page


def test_a_sync_counts_as_the_last_run_of_each_season(operator, tiny_site):
    Run.objects.create(kind="sync", status="done", finished_at=timezone.now())
    assert operator.get(OPERATIONS).text.count("Sync done, ") == Season.objects.count()


@pytest.mark.parametrize("model", [Board, Prediction, Verdict])
def test_computed_rows_can_be_read_but_not_changed_even_by_a_superuser(
    admin_client, tiny_site, model, django_assert_max_num_queries
):
    rows = f"/admin/predictability/{model._meta.model_name}/"
    row = model.objects.first()
    with django_assert_max_num_queries(12):
        assert admin_client.get(rows).status_code == 200
    assert "<select" not in admin_client.get(f"{rows}{row.pk}/change/").text
    for action in ("add/", f"{row.pk}/change/", f"{row.pk}/delete/"):
        assert admin_client.post(rows + action, {"post": "yes"}).status_code == 403


def test_predictions_are_found_by_their_players_and_event(admin_client, tiny_site):
    row = Prediction.objects.last()
    query = f"{row.loser.name.split()[-1].lower()} {row.winner} {row.event.name.split()[0]}"
    found = admin_client.get("/admin/predictability/prediction/", {"q": query}).context["cl"]
    assert row in found.result_list
    assert found.result_count < 20


@pytest.mark.browser
def test_an_operator_watches_a_run_from_its_button_to_its_report(
    transactional_db, operator, tiny_site, page, tmp_path
):
    page.goto("/admin/")
    page.get_by_label("Username").fill("olive")
    page.get_by_label("Password").fill("tennis")
    page.get_by_role("button", name="Log in").click()
    page.get_by_role("link", name="Operations").click()

    page.get_by_role("button", name="Recompute ATP 2023").dblclick()
    expect(page.locator(".run.queued")).to_have_count(1)
    run = Run.objects.get()
    Run.objects.update(status="running")
    with pulse.beating(run.pk) as progress:
        progress("Scoring ATP seasons", 0.8)
        expect(page.locator(".run.running")).to_contain_text("Scoring ATP seasons")
        expect(page.get_by_role("progressbar")).to_have_attribute("value", "0.800")
    Run.objects.update(status="queued")
    work()
    expect(page.locator(".run.done")).to_contain_text("no board changed")

    (tmp_path / LATEST).write_bytes(revision().read())
    page.get_by_label("Files").set_input_files(tmp_path / LATEST)
    page.get_by_role("button", name="Upload and import").click()
    expect(page.locator(".run.queued")).to_contain_text(LATEST)
    work()
    expect(page.locator(".run").first).to_contain_text("→")
    assert Axe().run(page, context=".operations").violations_count == 0

    page.get_by_role("button", name="Go back to the previous ATP results").click()
    expect(page.get_by_text("Visitors now see the ATP results of")).to_be_visible()
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

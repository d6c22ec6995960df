import sqlite3
from contextlib import closing
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import OperationalError, transaction
from django.utils import timezone

from predictability import runs, tasks
from predictability.errors import UserError
from predictability.models.matches import Season
from predictability.models.runs import Run, RunFile
from predictability.models.sync import SyncState
from predictability.runs import broker, execution, pulse, sweep
from predictability.runs.execution import execute
from tennis_site.celery import app
from tests import factories
from tests.ops.servers import wait_for

pytestmark = pytest.mark.django_db(transaction=True)
HOUR = timedelta(hours=1)


@pytest.fixture
def handle_with(monkeypatch):
    return lambda handler: monkeypatch.setattr(execution, "import_string", lambda name: handler)


def report(*lines, **extra):
    return SimpleNamespace(lines=lambda: list(lines), **extra)


def raising(error):
    def handler(progress):
        raise error

    return handler


def executed(kind="poll_feed", **options):
    run = runs.queue(kind, **options)
    execute(run.pk)
    run.refresh_from_db()
    return run


def abandon(run, attempts=1):
    Run.objects.filter(pk=run.pk).update(
        status="running", attempts=attempts, started_at=timezone.now() - HOUR
    )


def test_the_same_request_joins_a_waiting_or_running_run():
    first = runs.request("recompute", {"tour": "atp", "season": None})
    assert runs.request("recompute", {"tour": "atp"}) == first
    abandon(first)
    assert runs.request("recompute", {"tour": "atp"}) == first
    assert runs.request("recompute", {"tour": "wta"}) != first


def test_a_change_made_during_a_run_gets_a_run_of_its_own():
    first = runs.queue("recompute", {"tour": "atp"})
    assert runs.queue("recompute", {"tour": "atp"}) == first
    abandon(first)
    assert runs.queue("recompute", {"tour": "atp"}) != first


def test_uploads_are_the_same_run_only_when_their_content_is_the_same():
    first, again, other = (
        runs.request("import_results", files=[("2024.csv", content)])
        for content in (b"a", b"a", b"b")
    )
    assert first == again != other


def test_an_upload_that_undoes_another_runs_after_it():
    first, _, undoing = (
        runs.request("import_results", files=[("2024.csv", content)])
        for content in (b"a", b"b", b"a")
    )
    assert undoing != first


def test_everything_means_one_run_for_each_tour_that_has_results():
    Season.objects.touch("wta", 2024)
    assert [str(run) for run in runs.request_recompute(None, None, None)] == ["Recompute: WTA"]


def test_a_handler_gets_its_parameters_and_files_which_are_then_dropped(handle_with):
    handle_with(lambda progress, tour, files: report(tour, repr(files)))
    run = executed("import_results", params={"tour": "wta"}, files=[("a.csv", b"\0\xff")])
    assert (run.status, run.report) == ("done", ["wta", repr([("a.csv", b"\0\xff")])])
    assert not RunFile.objects.exists()


def test_a_second_delivery_does_nothing(handle_with):
    calls = []
    handle_with(lambda progress: calls.append(1) or report())
    execute(executed().pk)
    assert calls == [1]


@pytest.mark.parametrize(
    ("error", "words"),
    [(UserError("No such file."), "No such file."), (KeyError("x"), "A fault in the site")],
)
def test_a_failure_is_recorded_in_plain_words(handle_with, error, words):
    handle_with(raising(error))
    run = executed()
    assert run.status == "failed"
    assert run.error.startswith(words)


def test_a_partly_refused_import_fails_but_still_recomputes_what_it_changed(handle_with):
    handle_with(lambda progress: report("Bad file", refused=["Bad file"], changed_tours=["wta"]))
    assert executed().status == "failed"
    assert [str(run) for run in Run.objects.unfinished()] == ["Recompute: WTA"]


def test_seasons_changed_before_a_failure_are_recomputed(handle_with):
    def handler(progress):
        factories.match("Ann Ash", "Bea Birch")
        raise UserError("Then it broke.")

    handle_with(handler)
    executed()
    assert [str(run) for run in Run.objects.unfinished()] == ["Recompute: ATP"]


def test_progress_is_visible_while_the_run_holds_a_write_transaction(handle_with):
    run = runs.queue("sync")

    @transaction.atomic
    def handler(progress):
        Season.objects.touch("atp", 2024)
        progress("Halfway", 0.5)
        wait_for(lambda: pulse.progress_of(run.pk) == ("Halfway", 0.5), "the heartbeat")
        return report()

    handle_with(handler)
    execute(run.pk)
    assert Run.objects.get(pk=run.pk).status == "done"
    assert pulse.progress_of(run.pk) is None


def test_the_sweep_requeues_a_run_only_once_its_heartbeat_has_stopped():
    run = runs.queue("sync")
    abandon(run)
    with pulse.beating(run.pk):
        wait_for(lambda: pulse.progress_of(run.pk), "the heartbeat")
        sweep.requeue_abandoned()
        assert Run.objects.get().status == "running"
    sweep.requeue_abandoned()
    assert Run.objects.get().status == "queued"


def test_a_run_that_keeps_failing_is_given_up_with_its_cause(handle_with):
    handle_with(raising(OperationalError("database or disk is full")))
    run = runs.queue("sync")
    for _ in range(sweep.MAX_ATTEMPTS):
        execute(run.pk)
        Run.objects.update(started_at=timezone.now() - HOUR)
        sweep.requeue_abandoned()
    run.refresh_from_db()
    assert (run.status, run.attempts) == ("failed", sweep.MAX_ATTEMPTS)
    assert "disk is full" in run.error


def test_a_worker_that_was_given_up_for_dead_cannot_end_the_next_attempt():
    run = runs.queue("sync")
    abandon(run, attempts=2)
    run.attempts = 1
    execution.finish(run, ["Late"])
    assert Run.objects.get().status == "running"


def test_beat_syncs_when_due_and_only_while_sync_is_on(settings):
    def queued_after_sweep(**state):
        Run.objects.all().delete()
        SyncState.change(**state)
        sweep.queue_what_is_due()
        return list(Run.objects.values_list("kind", flat=True))

    assert queued_after_sweep(enabled=False) == []
    assert queued_after_sweep(enabled=True) == ["sync"]
    assert queued_after_sweep(succeeded_at=timezone.now() - HOUR) == []
    assert queued_after_sweep(succeeded_at=timezone.now() - 7 * HOUR) == ["sync"]
    settings.LIVETENNISAPI_KEY = "test-key"
    assert queued_after_sweep(succeeded_at=timezone.now()) == ["poll_feed"]
    assert queued_after_sweep(enabled=False) == []
    SyncState.change(enabled=True)
    settings.DEMO = True
    assert queued_after_sweep() == []


def test_a_failed_sync_is_not_tried_again_at_once(handle_with):
    handle_with(raising(UserError("Unreachable.")))
    executed("sync")
    for age, expected in ((HOUR / 2, 1), (HOUR * 2, 2)):
        Run.objects.update(created_at=timezone.now() - age)
        sweep.queue_what_is_due()
        assert Run.objects.count() == expected


def test_a_year_of_runs_leaves_a_bounded_table_and_an_empty_broker(settings):
    SyncState.change(enabled=False)
    Run.objects.bulk_create(
        Run(kind="sync", status="done", finished_at=timezone.now()) for _ in range(365)
    )
    for run_id in range(20):
        broker.wake_worker(run_id)
    with app.connection_for_read() as connection:
        while connection.default_channel.basic_get("celery", no_ack=True):
            pass
    with closing(sqlite3.connect(settings.EMBEDDED_BROKER_FILE)) as store:
        assert store.execute("SELECT count(*) FROM kombu_message").fetchone()[0] >= 20
        tasks.tick()
        assert store.execute("SELECT count(*) FROM kombu_message").fetchone() == (0,)
    assert Run.objects.count() == sweep.RUNS_KEPT

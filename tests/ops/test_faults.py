"""Faults, on real processes. With the suite on PostgreSQL they run on PostgreSQL and Redis."""

import os
import resource
import signal
import sqlite3
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psycopg
import pytest
from django.db import connection

from tests.ops.results import (
    BOARD,
    LATEST,
    rows_of,
    tiny_files,
    with_winners_swapped,
    write_tiny_files,
)
from tests.ops.servers import PATIENCE, wait_for
from tests.ops.stack import MANAGE, ROOT, Stack, Staff
from tests.ops.visitors import fingerprint, read_while_switching
from tests.record.helpers import FIXTURE, table

pytestmark = pytest.mark.slow
SERVICES = connection.vendor == "postgresql"
DOOMED_WORKER = [sys.executable, Path(__file__).with_name("doomed_worker.py")]
RUN_ENDS = r'UPDATE "predictability_run" .*"finished_at"'
GOING_LIVE = r'INSERT INTO "predictability_buildboard"'
# For workers that must never take each other for dead, however long the machine stalls them.
PATIENT = {"TENNIS_RUN_LEASE_SECONDS": str(PATIENCE)}


class Site:
    """A running site whose latest ATP season has two revisions, each with known verdicts."""

    def __init__(self, stack):
        self.stack = stack
        self.data = write_tiny_files(stack.folder / "data")
        self.revisions = [tiny_files()[LATEST], with_winners_swapped(tiny_files()[LATEST])]
        self.web = stack.start_site("web")
        self.staff = Staff(stack, self.web)
        stack.stay_offline()
        self.verdicts, self.pages = [], []
        for content in self.revisions:
            (self.data / LATEST).write_bytes(content)
            stack.run("import_results", self.data)
            stack.run("recompute")
            self.verdicts.append(stack.verdicts())
            self.pages.append(stack.get(BOARD).raise_for_status().content)
        assert self.verdicts[0] != self.verdicts[1]
        assert self.pages[0] != self.pages[1]
        stack.start("beat")

    def showing(self):
        """Which revision visitors see. Anything but the whole of one of them fails."""
        revision = self.verdicts.index(self.stack.verdicts())
        assert self.stack.get(BOARD).content == self.pages[revision]
        return revision

    def upload_the_other_revision(self):
        other = 1 - self.showing()
        self.staff.upload(LATEST, self.revisions[other])
        return other

    def kill_a_worker_at(self, statement):
        worker = self.stack.start("worker", statement, program=DOOMED_WORKER, PYTHONPATH=str(ROOT))
        assert worker.wait(PATIENCE) == -signal.SIGKILL, worker.output()

    def start_worker(self):
        self.staff.recompute(tour="wta")
        worker = self.stack.start("worker")
        self.stack.wait_until_idle()
        self.forget_runs()
        return worker

    def finish_with_a_worker(self):
        self.stack.start("worker")
        self.stack.wait_until_idle()

    def forget_runs(self):
        self.stack.sql("DELETE FROM predictability_runfile")
        self.stack.sql("DELETE FROM predictability_run")


@pytest.fixture(scope="module")
def running_site(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("faults"), services=SERVICES) as stack:
        yield Site(stack)


@pytest.fixture
def site(running_site):
    running_site.forget_runs()
    before = len(running_site.stack.processes)
    yield running_site
    for process in running_site.stack.processes[before:]:
        running_site.stack.kill(process)


def test_an_import_outlives_workers_killed_before_during_and_after_its_writes(site):
    new = site.upload_the_other_revision()
    for point in (r'FROM "predictability_runfile"', r'UPDATE "predictability_season"', RUN_ENDS):
        site.kill_a_worker_at(point)
        assert site.showing() != new
    site.finish_with_a_worker()
    # The last attempt found nothing to change, and the recompute still followed.
    assert site.stack.runs() == [("import_results", "done", 4), ("recompute", "done", 1)]
    assert site.showing() == new


def test_a_recompute_outlives_workers_killed_before_during_and_after_its_switch(site):
    new = site.upload_the_other_revision()
    for point in (r'FROM "predictability_checkpoint"', GOING_LIVE, "predictability_siteversion"):
        site.kill_a_worker_at(point)
        assert site.showing() != new
    site.kill_a_worker_at(RUN_ENDS)
    assert site.showing() == new
    site.finish_with_a_worker()
    assert site.stack.runs() == [("import_results", "done", 1), ("recompute", "done", 5)]
    assert site.showing() == new


def test_a_publish_outlives_workers_killed_before_during_and_after_its_append(site):
    names = sorted({row["winner_name"] for row in rows_of(site.revisions[0])})
    tomorrow = datetime.now(UTC) + timedelta(days=1)
    # Whatever the year is, these names must not have passed to another generation.
    site.stack.sql(f"UPDATE predictability_player SET last_season = {tomorrow.year}")
    pairs = [{"player1": names[at], "player2": names[at + 1]} for at in (0, 2, 4)]
    name, content = table(FIXTURE | {"starts_at": tomorrow.isoformat()}, *pairs)
    queue = f"runs.queue('import_fixtures', files=[({name!r}, {content!r})])"
    site.stack.run("shell", "-c", f"from predictability import runs; {queue}")
    for point, entries in (
        ('FROM "predictability_rating"', 0),
        ('INSERT INTO "predictability_seal"', 0),
        (RUN_ENDS, 3),
    ):
        site.kill_a_worker_at(point)
        assert site.stack.sql("SELECT count(*) FROM predictability_entry") == [(entries,)]
    site.finish_with_a_worker()
    assert site.stack.runs()[0] == ("import_fixtures", "done", 4)
    assert site.stack.sql("SELECT count(*) FROM predictability_entry") == [(3,)]
    site.stack.run("verify_record")


def test_a_task_delivered_many_times_to_two_workers_runs_once(site):
    new = site.upload_the_other_revision()
    ((run_id,),) = site.stack.sql("SELECT id FROM predictability_run")
    send = f"from predictability.runs.broker import *; [wake_worker({run_id}) for _ in range(5)]"
    site.stack.run("shell", "-c", send)
    for _ in range(2):
        site.stack.start("worker", **PATIENT)
    site.stack.wait_until_idle()
    assert site.stack.runs() == [("import_results", "done", 1), ("recompute", "done", 1)]
    assert site.showing() == new


def test_two_recomputes_and_an_import_that_start_together_all_succeed(site):
    new = 1 - site.showing()
    (site.data / LATEST).write_bytes(site.revisions[new])
    site.staff.recompute()
    commands = [
        site.stack.start("recompute", "--full"),
        site.stack.start("import_results", site.data),
        site.stack.start("recompute", "--full"),
    ]
    site.stack.start("worker")
    while any(command.poll() is None for command in commands):
        assert site.stack.verdicts() in site.verdicts
    assert [c.returncode for c in commands] == [0, 0, 0], [c.output() for c in commands]
    site.stack.wait_until_idle()
    assert {status for _, status, _ in site.stack.runs()} == {"done"}
    assert site.showing() == new


def test_with_the_broker_down_pages_serve_and_staff_are_told_and_the_upload_waits(site):
    stack = site.stack
    site.start_worker()
    if SERVICES:
        stack.redis.crash()
        mend = stack.redis.start
    else:
        blocker = sqlite3.connect(stack.folder / "home/broker.sqlite3", timeout=60)
        blocker.execute("BEGIN EXCLUSIVE")
        mend = blocker.close
    try:
        new = site.upload_the_other_revision()
        wait_for(lambda: "broker cannot be reached" in site.staff.operations(), "the warning")
        assert site.showing() != new
    finally:
        mend()
    stack.wait_until_idle()
    assert site.showing() == new
    wait_for(lambda: "broker cannot be reached" not in site.staff.operations(), "the all-clear")


@pytest.mark.skipif(SERVICES, reason="Needs the embedded broker")
def test_a_worker_outlasts_a_broker_file_that_can_be_read_but_not_written(site):
    """As on a full disk. The overflow makes SQLite fail with the same class of error."""
    # A collection would free the failed connections, at a moment of its own choosing.
    code = "import gc; gc.disable(); from tennis_site.cli import main; main()"
    worker = site.stack.start("worker", program=[sys.executable, "-c", code], PYTHONPATH=str(ROOT))
    with closing(sqlite3.connect(site.stack.folder / "home/broker.sqlite3", PATIENCE)) as store:
        store.execute(
            "CREATE TRIGGER sabotage BEFORE UPDATE ON kombu_message "
            "BEGIN SELECT abs(-9223372036854775808); END"
        )
        try:
            wait_for(
                lambda: worker.output().count("Connection to broker lost") > 30 or worker.poll(),
                "many reconnections",
            )
        finally:
            store.execute("DROP TRIGGER sabotage")
    assert worker.poll() is None, worker.output()[-500:]
    new = site.upload_the_other_revision()
    site.stack.wait_until_idle()
    assert site.showing() == new


@pytest.mark.skipif(not SERVICES, reason="SQLite has no server to restart")
def test_a_database_crash_in_mid_switch_loses_nothing_and_needs_no_restart_of_the_site(site):
    stack = site.stack
    site.start_worker()
    # Only until the crash, as the second attempt may start before the trigger is dropped.
    ((started,),) = stack.sql("SELECT pg_postmaster_start_time()")
    sleep = f"PERFORM pg_sleep({PATIENCE}) WHERE pg_postmaster_start_time() = '{started}'"
    sabotage_the_switch(stack, sleep)
    new = site.upload_the_other_revision()
    asleep = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
    wait_for(lambda: stack.sql(asleep), "the switch")
    stack.postgres.crash()
    try:
        assert stack.get("/healthz").status_code == 200
        assert stack.get("/readyz").json()["database"] == "It cannot be reached."
        assert "Our fault" in stack.get(BOARD).text
    finally:
        stack.postgres.start()
        stack.sql("DROP FUNCTION sabotage CASCADE")
    assert {stack.get(BOARD).status_code for _ in range(30)} == {200}
    stack.wait_until_idle()
    assert stack.runs() == [("import_results", "done", 1), ("recompute", "done", 2)]
    assert site.showing() == new


def sabotage_the_switch(stack, statement):
    stack.sql(
        "CREATE FUNCTION sabotage() RETURNS trigger LANGUAGE plpgsql AS "
        f"$$ BEGIN {statement}; RETURN NEW; END $$;"
        "CREATE TRIGGER sabotage BEFORE INSERT ON predictability_buildboard "
        "FOR EACH ROW EXECUTE FUNCTION sabotage()"
    )


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Needs Linux")
def test_a_disk_that_fills_during_a_recompute_leaves_the_old_results_until_there_is_room(site):
    stack = site.stack
    new = 1 - site.showing()
    (site.data / LATEST).write_bytes(site.revisions[new])
    stack.run("import_results", site.data)
    if SERVICES:
        sabotage_the_switch(stack, "RAISE disk_full USING MESSAGE = 'No space left on device'")
        worker = stack.start("worker", **PATIENT)
    else:
        # The worker's writes really fail, once the write-ahead log has grown by a few pages.
        stack.sql("PRAGMA wal_checkpoint(TRUNCATE)")
        limited = ["bash", "-c", 'ulimit -S -f 128 && exec "$@"', "bash", sys.executable, MANAGE]
        worker = stack.start("worker", program=limited, **PATIENT)
    wait_for(lambda: "The database or the disk failed" in worker.output(), "the disk to fill")
    assert site.showing() != new
    if SERVICES:
        stack.sql("DROP FUNCTION sabotage CASCADE")
    else:
        resource.prlimit(worker.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    # The lease ends only now, so that the attempts cannot run out before there is room.
    stack.sql("UPDATE predictability_run SET started_at = '2000-01-01 00:00:00'")
    stack.wait_until_idle()
    assert site.showing() == new


def test_visitors_under_load_get_whole_pages_and_no_error_while_recomputes_go_live(site):
    requests = int(os.environ.get("TENNIS_LOAD_REQUESTS", 2000))
    worker = site.start_worker()
    earlier_log = site.web.output()

    def switch():
        new = site.upload_the_other_revision()
        site.stack.wait_until_idle()
        assert site.showing() == new
        site.forget_runs()

    profile = "/{}/{}/{}/".format(*site.verdicts[0][0])
    paths = [BOARD, "/", profile, "/wta/", "/model/"]
    seen = read_while_switching(site.stack.port, paths, requests, switch)
    assert set(seen.statuses) == {200}
    assert seen.statuses[200] >= requests
    assert seen.versions[BOARD] == set(map(fingerprint, site.pages))
    assert "is locked" not in site.web.output().removeprefix(earlier_log) + worker.output()


@pytest.mark.skipif(not SERVICES, reason="The embedded stack has one worker")
def test_the_tours_recompute_at_the_same_time_on_separate_workers(site):
    with psycopg.connect(site.stack.postgres.url) as blocker:
        blocker.execute("LOCK TABLE predictability_checkpoint")
        workers = [site.stack.start("worker", **PATIENT) for _ in range(2)]
        site.staff.recompute()
        wait_for(lambda: site.stack.runs() == [("recompute", "running", 1)] * 2, "both to start")
    site.stack.wait_until_idle()
    assert site.stack.runs() == [("recompute", "done", 1)] * 2
    assert [worker.output().count("started") for worker in workers] == [1, 1]


@pytest.mark.skipif(not SERVICES, reason="Needs PostgreSQL")
def test_sqlite_and_postgresql_give_the_same_verdicts(site, tmp_path):
    with Stack(tmp_path) as embedded:
        embedded.run("import_results", write_tiny_files(tmp_path / "data"))
        embedded.run("recompute")
        assert embedded.verdicts() == site.verdicts[0]

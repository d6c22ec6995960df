"""`serve`, from start to stop, as a user runs it."""

import os
import re
import signal
import socket
import subprocess

import pytest
from django.db import connection

from tests.ops.results import BOARD, write_tiny_files
from tests.ops.servers import PATIENCE, is_listening, wait_for
from tests.ops.stack import Stack, Staff

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(connection.vendor != "sqlite", reason="Runs with the suite on SQLite"),
]


@pytest.fixture
def stack(tmp_path):
    with Stack(tmp_path) as stack:
        yield stack


def children_of(process):
    # Without -ww, ps cuts each command at the terminal's width.
    table = subprocess.check_output(["ps", "-ww", "-Ao", "pid=,ppid=,args="], text=True)
    rows = [line.split(None, 2) for line in table.splitlines()]
    return {int(pid): command for pid, parent, command in rows if int(parent) == process.pid}


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def stop(process, how):
    children = children_of(process)
    assert len(children) == 2
    process.send_signal(how)
    process.wait(PATIENCE)
    wait_for(lambda: not any(map(is_running, children)), "the children to end")


def test_a_site_started_on_files_works_offline_stops_cleanly_and_starts_again(stack, source):
    stack.settings["TENNIS_RESULTS_URL"] = source.url
    data = write_tiny_files(stack.folder / "data")
    first = stack.start_site("serve", "--data", data)
    page = stack.get(BOARD).raise_for_status()
    assert "Simulated demo" not in page.text

    stylesheet = stack.get(re.search(r'"(/static/site\.\w{12}\.css)"', page.text)[1])
    assert stylesheet.headers["Content-Encoding"] == "gzip"
    assert "immutable" in stylesheet.headers["Cache-Control"]

    staff = Staff(stack, first)
    (worker,) = (pid for pid, command in children_of(first).items() if command.endswith("--beat"))
    os.kill(worker, signal.SIGKILL)
    staff.recompute()
    stack.wait_until_idle()
    assert [status for _, status, _ in stack.runs()] == ["done", "done"]
    wait_for(lambda: stack.get("/readyz").json()["worker"] == "ok", "beat")
    stop(first, signal.SIGINT)
    assert first.returncode == 0
    assert "Traceback" not in first.output()

    second = stack.start_site("serve")
    assert stack.get(BOARD).content == page.content
    assert "Sync is off" in staff.operations()
    assert "Password" not in second.output()
    assert source.requests == []
    stop(second, signal.SIGKILL)
    wait_for(lambda: not is_listening(stack.port), "the port to close")


def test_an_empty_site_downloads_both_tours_and_keeps_syncing(stack, source):
    site = stack.start_site("serve", TENNIS_RESULTS_URL=source.url)
    assert {row[0] for row in stack.verdicts()} == {"atp", "wta"}
    assert "Sync is on" in Staff(stack, site).operations()
    stop(site, signal.SIGTERM)


def test_an_unreachable_source_leads_to_the_demo_which_keeps_off_the_real_database(stack):
    real = stack.folder / "real.sqlite3"
    # Nothing listens on this broker's port, so only the demo's own broker can do its run.
    elsewhere = {"DATABASE_URL": f"sqlite:///{real}", "CELERY_BROKER_URL": "redis://127.0.0.1:9/0"}
    site = stack.start_site("serve", **elsewhere)
    assert "unreachable" in site.output()
    for path in ("/", "/atp/", "/admin/login/", "/no/such/page/here/"):
        assert "Simulated demo" in stack.get(path).text
    staff = Staff(stack, site)
    staff.recompute(tour="wta")
    wait_for(lambda: "run done" in staff.operations(), "the demo's worker")
    stop(site, signal.SIGTERM)
    count = "from predictability.models.matches import *; print(Match.objects.count())"
    assert stack.run("shell", "-v0", "-c", count, **elsewhere).strip() == "0"

    real.unlink()
    again = stack.start_site("serve", "--demo", **elsewhere)
    assert "Simulated demo" in stack.get("/wta/").text
    assert not real.exists()
    stop(again, signal.SIGTERM)


def test_bad_starts_end_with_a_message(stack):
    def refusal(*arguments, **settings):
        process = stack.start("serve", "--port", stack.port, *arguments, **settings)
        assert process.wait(PATIENCE) != 0
        assert "Traceback" not in process.output()
        return process.output()

    (stack.folder / "notes.csv").write_text("Dear diary\n")
    assert "does not exist" in refusal("--data", stack.folder / "nowhere")
    assert "holds no results" in refusal("--data", stack.folder / "notes.csv")
    assert "DATABASE_URL must start with" in refusal(DATABASE_URL="mysql://127.0.0.1:9/tennis")
    assert "database failed" in refusal(DATABASE_URL="postgres://127.0.0.1:9/tennis")
    with socket.create_server(("127.0.0.1", stack.port), reuse_port=True):
        assert "Choose another with --port" in refusal()

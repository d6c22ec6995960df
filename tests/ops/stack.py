"""The site as real processes: embedded, or on PostgreSQL and Redis with no disk in common."""

import os
import re
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

import httpx
import psycopg

from tests.ops.servers import PATIENCE, Postgres, Redis, free_port, is_listening, wait_for

ROOT = Path(__file__).resolve().parents[2]
MANAGE = ROOT / "manage.py"
OPERATIONS = "/admin/predictability/run/operations/"
LIVE_VERDICTS = """
    SELECT board.tour, board.season, player.slug, upsets, verdict, expected FROM (
        SELECT board_id, player_id, upsets, verdict, expected FROM predictability_verdict
    ) AS verdict
    JOIN (SELECT id, tour, season FROM predictability_board) AS board ON board.id = board_id
    JOIN predictability_player AS player ON player.id = player_id
    WHERE board_id IN (
        SELECT board_id FROM predictability_buildboard
        JOIN predictability_build AS build ON build.id = build_id AND live
    )
"""


class Stack:
    def __init__(self, folder, *, services=False):
        self.folder = folder
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.postgres = Postgres() if services else None
        self.redis = Redis() if services else None
        self.processes = []
        self.numbers = count(1)
        self.settings = {
            "TENNIS_HOME": str(folder / "home"),
            "TENNIS_RESULTS_URL": "http://127.0.0.1:9",
            "LIVETENNISAPI_URL": "http://127.0.0.1:9",
            "LIVETENNISAPI_KEY": "",
            "TENNIS_RUN_LEASE_SECONDS": "3",
            "DATABASE_URL": self.postgres.url if services else "",
            "CELERY_BROKER_URL": self.redis.url if services else "",
            "SECRET_KEY": "a key that only this test's processes use" * 2 if services else "",
        }

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        for process in self.processes:
            self.kill(process)
        for server in filter(None, (self.postgres, self.redis)):
            server.remove()

    def start(self, *arguments, program=(sys.executable, MANAGE), **settings):
        number = next(self.numbers)
        own_disk = {"TENNIS_HOME": str(self.folder / f"home-{number}")} if self.postgres else {}
        log = self.folder / f"{number}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [*program, *map(str, arguments)],
                env=os.environ | self.settings | own_disk | settings,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        process.output = lambda: log.read_text("utf-8", errors="replace")
        self.processes.append(process)
        return process

    def run(self, *arguments, **settings):
        process = self.start(*arguments, **settings)
        assert process.wait() == 0, process.output()
        return process.output()

    def kill(self, process):
        if process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def start_site(self, command, *arguments, **settings):
        process = self.start(command, "--port", self.port, *arguments, **settings)
        wait_for(lambda: is_listening(self.port) or process.poll() is not None, "the web server")
        assert process.poll() is None, process.output()
        return process

    def get(self, path, **options):
        return httpx.get(self.url + path, timeout=PATIENCE, trust_env=False, **options)

    def sql(self, statement):
        connection = (
            psycopg.connect(self.postgres.url, autocommit=True)
            if self.postgres
            else sqlite3.connect(self.folder / "home/site.sqlite3", PATIENCE, isolation_level=None)
        )
        with closing(connection):
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def stay_offline(self):
        self.sql("INSERT INTO predictability_syncstate VALUES (1, false, true, NULL)")

    def verdicts(self):
        return sorted((*row[:-1], round(row[-1], 8)) for row in self.sql(LIVE_VERDICTS))

    def runs(self):
        return self.sql("SELECT kind, status, attempts FROM predictability_run ORDER BY id")

    def wait_until_idle(self, seconds=PATIENCE):
        def idle():
            return all(status in ("done", "failed") for _, status, _ in self.runs())

        wait_for(idle, "the runs to finish", seconds)


class Staff:
    """The first administrator, signed in with the password that the site printed."""

    def __init__(self, stack, site):
        password = re.search(r"Password: (\S+)", site.output())[1]
        self.client = httpx.Client(
            base_url=stack.url, follow_redirects=True, timeout=PATIENCE, trust_env=False
        )
        self.client.get("/admin/login/")
        self.post("/admin/login/?next=/admin/", username="admin", password=password)

    def post(self, path, files=None, **fields):
        token = {"csrfmiddlewaretoken": self.client.cookies["csrftoken"]}
        return self.client.post(path, data=fields | token, files=files).raise_for_status().text

    def operations(self):
        return self.client.get(OPERATIONS).raise_for_status().text

    def recompute(self, **scope):
        return self.post(f"{OPERATIONS}recompute/", **scope)

    def upload(self, name, content):
        return self.post(f"{OPERATIONS}upload/", files={"results": (name, content)})

"""A PostgreSQL cluster and a Redis server of a test's own, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

# Only a failing test waits this long, and a busy machine must not make one.
PATIENCE = 600


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, what, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.1)
    return result


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def program(name):
    """Debian keeps PostgreSQL's server programs off PATH."""
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default="")
    assert found, f"{name} is not installed"
    return str(found)


class Postgres:
    def __init__(self):
        self.port = free_port()
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"
        self.folder = tempfile.mkdtemp(prefix="tennis-postgres-")
        self.user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        if self.user:
            shutil.chown(self.folder, self.user)
        self._call("initdb", "-N", "-A", "trust", "-U", "postgres", "-E", "UTF8", "--locale=C")
        self.start()

    def start(self):
        # No socket file, whose path may be only 107 bytes long.
        options = f"-p {self.port} -h 127.0.0.1 -k '' -c fsync=off"
        self._call("pg_ctl", "start", "-w", "-l", f"{self.folder}/log", "-o", options)

    def crash(self):
        self._call("pg_ctl", "stop", "-m", "immediate")

    def remove(self):
        if is_listening(self.port):
            self.crash()
        shutil.rmtree(self.folder)

    def _call(self, name, *arguments):
        subprocess.run(
            [program(name), "-D", self.folder, *arguments],
            user=self.user,
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            check=True,
        )


class Redis:
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        options = ["--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen(
            [program("redis-server"), *options], stdout=subprocess.DEVNULL
        )
        wait_for(lambda: is_listening(self.port), "Redis")

    def crash(self):
        self.process.kill()
        self.process.wait()

    remove = crash

"""Running the site's own commands as child processes, and ending them."""

import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import NoReturn

from django.db import connections

from predictability.errors import UserError

SUPERVISED = "TENNIS_SUPERVISED"
STOP_SECONDS = 8
RESTART_SECONDS = 3

logger = logging.getLogger(__name__)


def command_line(*arguments: str) -> list[str]:
    """This program again, whether it was started as manage.py, tennis-site or a module."""
    program = sys.orig_argv[1 : len(sys.orig_argv) - len(sys.argv) + 1]
    return [sys.executable, *program, *arguments]


def become(*arguments: str) -> NoReturn:
    connections.close_all()
    sys.stdout.flush()
    os.execv(sys.executable, command_line(*arguments))


def require_free_port(host: str, port: int) -> None:
    """granian would share a port with another copy of the site, and say nothing."""
    try:
        socket.create_server((host, port), family=_family(host)).close()
    except (OSError, OverflowError) as error:
        raise UserError(
            f"Cannot listen on {host}, port {port} ({error}). Choose another with --port."
        ) from error


def stop_with_supervisor() -> None:
    """The supervisor holds our standard input, which closes even when it is killed outright."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os.kill(os.getpid(), signal.SIGTERM)

    if os.environ.get(SUPERVISED):
        threading.Thread(target=watch, daemon=True).start()


def supervise(host: str, port: int, on_ready: Callable[[], None]) -> None:
    """Run the web server and a worker with beat until told to stop. A dead worker is replaced."""
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN or number != signal.SIGHUP:  # nohup
            signal.signal(number, lambda *_: stop.set())
    children = {"web": _start("web", "--host", host, "--port", str(port))}
    try:
        children["worker"] = _start("worker", "--beat")
        ready = False
        while not stop.is_set():
            if children["web"].poll() is not None:
                raise UserError("The web server stopped, for the reason above.")
            if (code := children["worker"].poll()) is not None:
                logger.error("The worker stopped with code %s. Starting another.", code)
                if not stop.wait(RESTART_SECONDS):
                    children["worker"] = _start("worker", "--beat")
            if not ready and (ready := _is_listening(host, port)):
                on_ready()
            time.sleep(0.2 if ready else 0.05)
    finally:
        _end(list(children.values()))


def _start(*arguments: str) -> "subprocess.Popen[bytes]":
    # In its own session, so that Ctrl-C reaches only the supervisor, which stops it in order.
    return subprocess.Popen(
        command_line(*arguments),
        stdin=subprocess.PIPE,
        env=os.environ | {SUPERVISED: "1"},
        start_new_session=True,
    )


def _end(children: "list[subprocess.Popen[bytes]]") -> None:
    for child in children:
        child.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    for child in children:
        try:
            child.wait(max(deadline - time.monotonic(), 0.1))
        except subprocess.TimeoutExpired:
            logger.warning(
                "Ended a busy process. Any unfinished run is repeated on the next start."
            )
            os.killpg(child.pid, signal.SIGKILL)
            child.wait()


def _is_listening(host: str, port: int) -> bool:
    with socket.socket(_family(host)) as probe:
        return probe.connect_ex((host, port)) == 0


def _family(host: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in host else socket.AF_INET

"""Reading settings from the environment. A bad value is refused by name."""

import os
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

SQLITE = "django.db.backends.sqlite3"
POSTGRESQL = "django.db.backends.postgresql"


def text(name: str, default: str = "") -> str:
    """An empty variable counts as unset, which is how compose files pass one on."""
    return os.environ.get(name, "").strip() or default


def choice(name: str, default: str, allowed: tuple[str, ...]) -> str:
    value = text(name, default).lower()
    if value not in allowed:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(allowed)}, not {value!r}.")
    return value


def flag(name: str) -> bool:
    return choice(name, "0", ("0", "1", "false", "true")) in ("1", "true")


def number(name: str, default: int, *, least: int = 1, most: int = 10**9) -> int:
    value = text(name, str(default))
    if not (value.isdecimal() and least <= int(value) <= most):
        raise ImproperlyConfigured(
            f"{name} must be a whole number from {least} to {most}, not {value!r}."
        )
    return int(value)


def url(name: str, default: str = "", schemes: tuple[str, ...] = ("http", "https")) -> str:
    value = text(name, default)
    # The value stays out of the message, because it may hold a password.
    if value and not value.startswith(tuple(f"{scheme}://" for scheme in schemes)):
        raise ImproperlyConfigured(f"{name} must start with {':// or '.join(schemes)}://.")
    try:
        urlsplit(value).port  # noqa: B018
    except ValueError:
        raise ImproperlyConfigured(f"{name} has an invalid host or port.") from None
    return value.rstrip("/")


def folder(path: Path) -> Path:
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"TENNIS_HOME cannot be used: {error}") from error
    return path


def stored_secret(path: Path) -> str:
    """A random key, made by whichever process starts first."""
    try:
        with FileLock(path.parent / "locks" / "secret_key.lock"):
            path.touch(mode=0o600)
            if not path.read_text():
                path.write_text(secrets.token_urlsafe(50))
            return path.read_text()
    except OSError as error:
        raise ImproperlyConfigured(f"TENNIS_HOME cannot be used: {error}") from error


def database(address: str, default: Path) -> dict[str, Any]:
    config: dict[str, Any] = (
        environ.Env.db_url_config(address) if address else {"ENGINE": SQLITE, "NAME": str(default)}
    )
    options: dict[str, Any]
    if config["ENGINE"] == SQLITE:
        if config["NAME"] == ":memory:":
            raise ImproperlyConfigured("DATABASE_URL must name a file: several processes share it.")
        options = {
            # A writer queues at the start of its transaction, so it never fails halfway.
            "transaction_mode": "IMMEDIATE",
            "timeout": 120,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
            " PRAGMA journal_size_limit=67108864; PRAGMA cache_size=-65536",
        }
    else:
        # Keep-alives make the server free the locks of a machine that has vanished.
        options = {"connect_timeout": 5, "options": "-c tcp_keepalives_idle=30"}
    return config | {
        "OPTIONS": options | config.get("OPTIONS", {}),
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": config["ENGINE"] == POSTGRESQL,
    }

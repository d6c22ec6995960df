"""Secure defaults, the settings of a public site, and the two health checks."""

import os
import subprocess
import sys

import pytest
from django.contrib.auth import authenticate
from django.core.exceptions import ImproperlyConfigured
from django.utils import timezone

from predictability.models.results import Board
from predictability.runs import pulse
from predictability.serving.administrator import create_first_administrator
from tennis_site import environment
from tennis_site.middleware import client_address
from tests.ops.stack import MANAGE


def manage(tmp_path, *arguments, **settings):
    env = os.environ | {"TENNIS_HOME": str(tmp_path), "SECRET_KEY": ""} | settings
    return subprocess.run(
        [sys.executable, MANAGE, *arguments], env=env, capture_output=True, encoding="utf-8"
    )


def log_in(client, password, address="127.0.0.1"):
    form = {"username": "admin", "password": password}
    return client.post("/admin/login/", form, REMOTE_ADDR=address).status_code


def test_the_first_administrator_gets_a_random_password_once(db, rf, django_user_model):
    password = create_first_administrator()[-1].split()[-1]
    assert authenticate(rf.post("/"), username="admin", password=password).is_superuser
    assert create_first_administrator() == []
    django_user_model.objects.all().delete()
    assert create_first_administrator()[-1].split()[-1] != password


def test_five_wrong_passwords_lock_that_address_out_of_the_account(admin_user, client):
    assert [log_in(client, "wrong") for _ in range(5)] == [200, 200, 200, 200, 429]
    assert log_in(client, "password") == 429
    assert log_in(client, "password", address="127.0.0.2") == 302


@pytest.mark.parametrize(
    ("proxies", "forwarded", "expected"),
    [(0, "192.0.2.1", "127.0.0.1"), (1, "claimed, 192.0.2.1", "192.0.2.1"), (1, "", "127.0.0.1")],
)
def test_only_our_own_proxies_are_believed(rf, settings, proxies, forwarded, expected):
    settings.PROXY_COUNT = proxies
    assert client_address(rf.get("/", HTTP_X_FORWARDED_FOR=forwarded)) == expected


def test_each_installation_makes_a_private_key_of_its_own_and_keeps_it(tmp_path):
    one, other = tmp_path / "one", tmp_path / "other"
    one.touch(mode=0o600)  # As a start that was killed would leave it.
    key = environment.stored_secret(one)
    assert len(key) >= 50
    assert environment.stored_secret(one) == key != environment.stored_secret(other)
    assert other.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "value", ["-1", "9" * 14, "soon", "1.5", "tennis.example", "https://host:port"]
)
@pytest.mark.parametrize(
    "read", [environment.flag, environment.url, lambda name: environment.number(name, 1)]
)
def test_a_bad_value_is_refused_by_name(monkeypatch, read, value):
    monkeypatch.setenv("TENNIS_EXAMPLE", value)
    with pytest.raises(ImproperlyConfigured, match="TENNIS_EXAMPLE"):
        read("TENNIS_EXAMPLE")


@pytest.mark.parametrize("path", ["/", "/admin/login/"])
def test_pages_forbid_inline_script_and_framing(db, client, path):
    policy = client.get(path)["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.slow
def test_the_deployment_check_is_clean_behind_an_https_proxy(tmp_path):
    public = {"TENNIS_PUBLIC_URL": "https://tennis.example", "DATABASE_URL": ""}
    public["DJANGO_ALLOW_ASYNC_UNSAFE"] = ""  # The browser tests set it in this process.
    checked = manage(tmp_path, "check", "--deploy", "--fail-level", "WARNING", **public)
    assert "no issues (0 silenced)" in checked.stdout, checked.stderr


@pytest.mark.slow
def test_a_public_site_on_several_machines_needs_one_secret_key(tmp_path):
    public = {"TENNIS_PUBLIC_URL": "https://tennis.example", "DATABASE_URL": "postgres:///tennis"}
    assert manage(tmp_path, "check", **public).stderr.startswith("Bad setting: Set SECRET_KEY")


@pytest.mark.slow
def test_output_is_utf8_whatever_the_locale(tmp_path):
    shown = manage(tmp_path, "shell", "-v0", "-c", r"print('\u2192')", PYTHONIOENCODING="ascii")
    assert shown.stdout == "→\n"


def test_healthz_needs_no_database_https_or_known_host(client, settings):
    settings.SECURE_SSL_REDIRECT = True
    assert client.get("/healthz", HTTP_HOST="192.0.2.7").status_code == 200


def test_readiness_needs_a_worker_and_fresh_data(client, tiny_site, caplog):
    caplog.clear()
    unready = client.get("/readyz")
    assert unready.status_code == 503
    assert [name for name, state in unready.json().items() if state == "ok"] == ["database"]
    (logged,) = caplog.messages
    assert "No worker has reported" in logged
    pulse.note_worker()
    assert client.get("/readyz").status_code == 503
    Board.objects.update(data_through=timezone.now().date())
    assert client.get("/readyz").status_code == 200

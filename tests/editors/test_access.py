"""Every admin URL and action, for a visitor, an editor and an operator.

The URLs are read from the admin site itself, so a new page is covered as soon as it exists.
"""

import re

import pytest
from django.contrib import admin
from django.contrib.admindocs.views import simplify_regex
from django.contrib.auth.models import Group, User
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver
from django.views.generic import RedirectView

from predictability.models.copy import Page, SeasonNote
from tests import factories
from tests.seasons import WILD

EDITORS_MODELS = {"text", "page", "seasonnote"}
ANY_STAFF = {"index", "logout", "password_change", "password_change_done", "jsi18n"}
# These serve every model, and have tests of their own below.
SHARED = {"login", "app_list", "autocomplete", "view_on_site"}


def owner_of(url):
    _, _, app, model, *_ = [*url.split("/"), "", ""]
    if app != "predictability":
        return "administrator"
    return "editor" if model in EDITORS_MODELS else "operator"


def changelist(model):
    return f"/admin/{model._meta.app_label}/{model._meta.model_name}/"


def routes(patterns, prefix="/admin/"):
    for pattern in patterns:
        route = prefix + simplify_regex(str(pattern.pattern)).lstrip("/")
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, route)
        elif pattern.callback.__name__ != "catch_all_view" and (
            getattr(pattern.callback, "view_class", None) is not RedirectView
        ):
            yield route, pattern.name


def admin_urls():
    """(URL, name), each with a stored row's key wherever there is one."""
    keys = {
        changelist(m): m.objects.values_list("pk", flat=True).first() for m in admin.site._registry
    }
    for route, name in routes(admin.site.get_urls()):
        key = next((key for start, key in keys.items() if route.startswith(start)), None)
        if name not in SHARED:
            yield re.sub("<[^>]+>", str(key or 1), route), name


@pytest.fixture
def people(prices, editor, operator):
    Page.objects.create(slug="about", title="About")
    SeasonNote.objects.create(player=factories.player(WILD), season=2024)
    return {"visitor": Client(), "editor": editor, "operator": operator}


@pytest.fixture
def rows_for_all(monkeypatch):
    """Django says that a row is missing before it refuses that row's history."""
    for model, model_admin in admin.site._registry.items():
        if not model.objects.exists():
            monkeypatch.setattr(model_admin, "get_object", lambda *_, model=model: model(pk=1))


def refused(response, role):
    if role == "visitor":
        return response.status_code == 302 and response.url.startswith("/admin/login/")
    return response.status_code == 403


def writes(queries):
    return [q["sql"] for q in queries if q["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]


def test_the_walk_finds_custom_pages_of_both_roles_and_the_accounts(people):
    urls = {url for url, _ in admin_urls()}
    assert {
        "/admin/predictability/run/operations/recompute/",
        "/admin/predictability/text/preview/",
        "/admin/auth/user/add/",
    } <= urls


@pytest.mark.parametrize("role", ["visitor", "editor", "operator"])
def test_every_url_that_is_not_theirs_refuses_them_and_writes_nothing(people, rows_for_all, role):
    urls = [
        url
        for url, name in admin_urls()
        if owner_of(url) != role
        and name != "logout"
        and (role == "visitor" or name not in ANY_STAFF)
    ]
    with CaptureQueriesContext(connection) as queries:
        let_in = [
            (method, url)
            for url in urls
            for method in ("GET", "POST")
            if not refused(people[role].generic(method, url), role)
        ]
    assert let_in == []
    assert writes(queries) == []


@pytest.mark.parametrize("role", ["editor", "operator"])
def test_every_url_that_is_theirs_lets_them_in(people, role):
    failed = {}
    for url, name in admin_urls():
        if owner_of(url) == role or name in ANY_STAFF - {"logout"}:
            response = people[role].get(url)
            # Some rows can be neither added nor deleted, whoever asks.
            closed = response.status_code == 403 and (name or "").endswith(("_add", "_delete"))
            if not closed and (
                response.status_code not in (200, 302, 404, 405) or refused(response, "visitor")
            ):
                failed[url] = response.status_code
    assert failed == {}


def test_every_action_is_refused_to_all_but_its_owner(people, rf):
    request = rf.get("/")
    request.user = User.objects.create_superuser("root")
    tried = 0
    for model, model_admin in admin.site._registry.items():
        url = changelist(model)
        chosen = list(model.objects.values_list("pk", flat=True)[:2]) or [1]
        for action in model_admin.get_actions(request):
            data = {"action": action, "_selected_action": chosen, "index": 0, "post": "yes"}
            for role in people.keys() - {owner_of(url)}:
                with CaptureQueriesContext(connection) as queries:
                    assert refused(people[role].post(url, data), role), (role, url, action)
                assert writes(queries) == []
                tried += 1
            if action != "delete_selected" and (owner := people.get(owner_of(url))):
                assert action in model_admin.get_actions(owner.get(url).wsgi_request)
    assert tried


@pytest.mark.parametrize("role", ["editor", "operator"])
def test_the_admin_lists_only_their_own_pages(people, role):
    for url in ("/admin/", "/admin/predictability/"):
        apps = people[role].get(url).context["app_list"]
        assert {owner_of(m["admin_url"]) for app in apps for m in app["models"]} == {role}
    assert people[role].get("/admin/auth/").status_code == 404


def test_the_shared_search_box_shows_nobody_the_rows_of_another_role(people):
    tried = 0
    for model in admin.site._registry:
        for field in model._meta.fields:
            if field.related_model in admin.site._registry:
                query = {
                    "app_label": model._meta.app_label,
                    "model_name": model._meta.model_name,
                    "field_name": field.name,
                }
                for role in people.keys() - {owner_of(changelist(field.related_model))}:
                    response = people[role].get("/admin/autocomplete/", query)
                    assert refused(response, role) or response.status_code == 404, (role, query)
                    tried += 1
    assert tried


def test_visitors_reach_only_the_login_form(people):
    assert people["visitor"].get("/admin/login/").status_code == 200
    for url in ("/admin/predictability/", "/admin/r/1/1/", "/admin/no-such-page/"):
        assert refused(people["visitor"].get(url), "visitor")


def test_the_groups_share_no_permission_and_have_none_over_accounts(db):
    editors, operators = (
        set(
            Group.objects.get(name=name).permissions.values_list(
                "content_type__app_label", "codename"
            )
        )
        for name in ("Editors", "Operators")
    )
    assert ("predictability", "change_text") in editors
    assert ("predictability", "operate") in operators
    assert not editors & operators
    assert {app for app, _ in editors | operators} == {"predictability"}

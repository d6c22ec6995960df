from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Barrier

import pytest
from django.core.management import call_command
from django.db import connection

from predictability.copy import install
from predictability.models.copy import MAX_LENGTH, Page, SeasonNote, Text
from predictability.models.version import SiteVersion
from tests import factories
from tests.editors.staff import change_url, save, shown_fields
from tests.seasons import WILD

EXPLAINER = "/how-to-read/"
ADD_PAGE, ADD_NOTE = "/admin/predictability/page/add/", "/admin/predictability/seasonnote/add/"
PROFILE = "/atp/2024/willem-de-wilde/"


def add_page(editor, button="_publish", **fields):
    defaults = {"slug": "about", "title": "About us", "menu_label": "About", "body": "Who we are"}
    assert save(editor, ADD_PAGE, button, **defaults | fields).status_code == 302
    return Page.objects.latest("pk")


def test_a_published_edit_shows_at_once_on_a_page_that_was_cached(client, editor, intro):
    assert "Favourites lose" in client.get(EXPLAINER).text
    save(editor, change_url(intro), body="New **words**")
    assert "New <strong>words</strong>" in client.get(EXPLAINER).text


def test_a_draft_is_seen_only_by_an_editor_who_asks_for_the_preview(
    client, editor, operator, intro
):
    response = save(editor, change_url(intro), "_preview", body="Secret words")
    assert response.url == f"{EXPLAINER}?preview"
    preview = editor.get(response.url)
    assert "Secret words" in preview.text
    assert "private" in preview["Cache-Control"]
    for reader, url in ((client, response.url), (operator, response.url), (editor, EXPLAINER)):
        text = reader.get(url).text
        assert "Secret words" not in text
        assert "Favourites lose" in text


def test_an_unknown_placeholder_is_refused_and_the_words_come_back(editor, intro):
    response = save(editor, change_url(intro), "_draft", body="Long work {{ nonsense }}")
    assert "{{ nonsense }}: There is no such placeholder" in response.text
    assert shown_fields(response)["body"] == "Long work {{ nonsense }}"
    assert Text.objects.get(pk=intro.pk).body == intro.body


def test_too_long_a_text_is_refused_by_the_form_and_the_preview(editor, intro):
    body = "a" * (MAX_LENGTH + 1)
    assert "at most 50000 characters" in save(editor, change_url(intro), body=body).text
    reply = editor.post("/admin/predictability/text/preview/", {"body": body}).json()
    assert reply == {"html": "", "problems": ["A text can be at most 50,000 characters long."]}


def test_the_second_of_two_editors_is_told_and_loses_nothing(client, editor, colleague, intro):
    url = change_url(intro)
    opened = shown_fields(colleague.get(url))
    save(editor, url, body="Words by Edith")

    told = colleague.post(url, {**opened, "body": "Words by Colin", "_publish": "1"})
    assert "While you were editing, edith saved this" in told.text
    assert "<del>Edith</del><ins>Colin</ins>" in told.text
    assert shown_fields(told)["body"] == "Words by Colin"
    assert "Words by Edith" in client.get(EXPLAINER).text

    colleague.post(url, {**shown_fields(told), "_publish": "1"})
    assert "Words by Colin" in client.get(EXPLAINER).text
    assert intro.history.filter(body="Words by Edith").exists()


@pytest.mark.django_db(transaction=True)
def test_of_two_saves_at_the_same_moment_exactly_one_stands(editor, colleague, intro):
    url, together = change_url(intro), Barrier(2)

    def send(client, form):
        together.wait()
        try:
            return client.post(url, form).status_code
        finally:
            connection.close()

    for attempt in range(4):
        opened = shown_fields(editor.get(url))
        forms = [{**opened, "body": f"{name} {attempt}", "_publish": "1"} for name in "AB"]
        with ThreadPoolExecutor(2) as pool:
            assert sorted(pool.map(send, (editor, colleague), forms)) == [200, 302]


def test_a_double_click_is_not_a_conflict(editor, intro):
    form = {**shown_fields(editor.get(change_url(intro))), "body": "One\r\ntwo", "_publish": "1"}
    assert [editor.post(change_url(intro), form).status_code for _ in range(2)] == [302, 302]


def test_words_survive_their_page_being_deleted_by_a_colleague(editor, colleague):
    url = change_url(add_page(editor, "_draft"))
    opened = shown_fields(editor.get(url))
    colleague.post(url.replace("change", "delete"), {"post": "yes"})
    told = editor.post(url, {**opened, "body": "An hour of work", "_draft": "1"})
    assert "deleted while you were editing" in told.text
    editor.post(url, {**shown_fields(told), "_draft": "1"})
    assert Page.objects.get().body == "An hour of work"


def test_history_shows_who_changed_what_and_restores_it(client, editor, colleague, intro):
    url = change_url(intro)
    save(editor, url, body="A fine start")
    save(colleague, url, body="A poor start")
    history = editor.get(url.replace("change", "history")).text
    assert "Published, by colin" in history
    assert "<del>fine </del><ins>poor </ins>" in history

    restore = f"?restore={intro.history.get(body='A fine start').pk}"
    assert restore in history
    assert shown_fields(editor.get(url + restore))["body"] == "A fine start"
    assert "A poor start" in client.get(EXPLAINER).text
    save(editor, url + restore)
    assert "A fine start" in client.get(EXPLAINER).text
    assert intro.history.latest().history_change_reason.startswith("Published, from the version")


def test_the_last_version_on_a_page_of_history_is_compared_with_the_one_before(editor, intro):
    for number in range(25):
        intro.body = f"take {number}"
        intro.save_draft()
    url = change_url(intro).replace("change", "history")
    assert "<del>4</del><ins>5</ins>" in editor.get(url).text
    assert "Installed the default, by the site" in editor.get(url, {"page": 2}).text


def test_an_upgrade_keeps_edits_and_drafts_and_renews_only_untouched_defaults(
    editor, intro, monkeypatch
):
    save(editor, change_url(intro), body="Ours")
    save(editor, change_url(Text.objects.get(key="model-intro")), "_draft", body="Our draft")
    newer = {key: replace(old, body="Newer") for key, old in install.defaults().items()}
    monkeypatch.setattr(install, "defaults", lambda: newer)
    call_command("migrate", verbosity=0)
    bodies = dict(Text.objects.values_list("key", "body"))
    assert (bodies[intro.key], bodies["model-intro"]) == ("Ours", "Our draft")
    assert Text.objects.get(key="home-intro").live == {"body": "Newer"}


def test_installing_again_changes_nothing(db):
    before = Text.history.count(), SiteVersion.objects.get().token
    install.install_default_copy()
    assert (Text.history.count(), SiteVersion.objects.get().token) == before


def test_a_new_page_is_hidden_until_published_and_after_it_is_unpublished(client, editor):
    page = add_page(editor, "_draft")
    assert client.get("/pages/about/?preview").status_code == 404
    assert "/pages/about/" not in client.get(EXPLAINER).text
    assert "Who we are" in editor.get("/pages/about/?preview").text

    save(editor, change_url(page))
    assert "Who we are" in client.get("/pages/about/").text
    assert '<a href="/pages/about/">About</a>' in client.get(EXPLAINER).text

    save(editor, change_url(page), "_unpublish")
    assert client.get("/pages/about/").status_code == 404
    assert "/pages/about/" not in client.get(EXPLAINER).text


def test_a_pages_title_and_menu_label_are_drafted_too_and_stay_text(client, editor):
    page = add_page(editor, title="<b>Old</b>", menu_label="<i>Old</i>")
    save(editor, change_url(page), "_draft", title="Secret", menu_label="Secret")
    shown = client.get("/pages/about/").text
    assert "Secret" not in shown
    assert "<h1>&lt;b&gt;Old&lt;/b&gt;</h1>" in shown
    assert ">&lt;i&gt;Old&lt;/i&gt;</a>" in shown


def test_pages_join_the_navigation_in_their_order_and_only_with_a_label(client, editor):
    add_page(editor, slug="a", menu_label="Later", menu_order=2)
    add_page(editor, slug="b", menu_label="Sooner")
    add_page(editor, slug="c", menu_label="")
    shown = client.get(EXPLAINER).text
    assert shown.index(">Sooner<") < shown.index(">Later<")
    assert "/pages/c/" not in shown


@pytest.mark.parametrize("slug", ["model", "atp", "admin"])
def test_a_page_may_share_its_name_with_a_part_of_the_site(client, editor, slug):
    add_page(editor, slug=slug)
    assert "Who we are" in client.get(f"/pages/{slug}/").text
    assert "Who we are" not in client.get(f"/{slug}/", follow=True).text


def test_a_published_page_keeps_its_address_and_cannot_be_deleted(editor):
    page = add_page(editor)
    save(editor, change_url(page), slug="elsewhere")
    response = editor.post(change_url(page).replace("change", "delete"), {"post": "yes"})
    assert response.status_code == 403
    assert Page.objects.get().slug == "about"


def test_a_note_shows_on_its_season_only_once_published(client, editor, prices):
    prices.season(2023).recompute()
    save(editor, ADD_NOTE, "_draft", player=factories.player(WILD).pk, season=2024, body="A wrist")
    assert "A wrist" not in client.get(PROFILE, {"preview": ""}).text
    assert "A wrist" in editor.get(PROFILE, {"preview": ""}).text
    save(editor, change_url(SeasonNote.objects.get()))
    assert "A wrist" in client.get(PROFILE).text
    assert "A wrist" not in client.get(PROFILE.replace("2024", "2023")).text


def test_a_note_needs_a_season_that_has_a_page_and_no_note_yet(editor, prices):
    note = {"player": factories.player(WILD).pk, "body": "A wrist"}
    assert "no page for 2019. Seasons: 2024" in save(editor, ADD_NOTE, season=2019, **note).text
    save(editor, ADD_NOTE, season=2024, **note)
    assert "has a note already" in save(editor, ADD_NOTE, season=2024, **note).text


def test_a_note_follows_its_player_through_a_merge_and_back(client, prices):
    double = factories.player("W Wilde", merged_into=factories.player(WILD))
    SeasonNote(player=double, season=2024, body="A wrist").publish()
    SeasonNote(player=factories.player(WILD), season=2024, body="A new coach").publish()
    assert all(note in client.get(PROFILE).text for note in ("A wrist", "A new coach"))
    double.merged_into = None
    double.save()
    SiteVersion.bump()
    assert "A wrist" not in client.get(PROFILE).text

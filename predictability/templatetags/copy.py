"""Places editors' words on a page.

What these tags return depends on who asks, so it must never be kept with `per_version`.
"""

import re

from django import template
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from predictability.copy.install import defaults
from predictability.copy.markdown import parse
from predictability.copy.rendering import parse_published, render
from predictability.models.copy import Copy, Page, SeasonNote, Text
from predictability.queries import copy as queries

register = template.Library()
FIRST_PARAGRAPH = re.compile(r"\A<p>(.*?)</p>", re.DOTALL)


def may_edit(request: HttpRequest | None, model: type[Copy]) -> bool:
    if request is None or settings.SESSION_COOKIE_NAME not in request.COOKIES:
        return False
    user = getattr(request, "user", None)
    return bool(user and user.has_perm(f"predictability.change_{model._meta.model_name}"))


def previewing(request: HttpRequest | None, model: type[Copy]) -> bool:
    return request is not None and may_edit(request, model) and "preview" in request.GET


def _edit_link(url: str, label: str) -> SafeString:
    return format_html('<p class="edit"><a href="{}" hx-boost="false">{}</a></p>', url, label)


def for_editor(request: HttpRequest, item: Copy) -> SafeString:
    """The words with a link to edit them. In a preview they are the draft, marked as one."""
    address = reverse(f"admin:predictability_{item._meta.model_name}_change", args=[item.pk])
    link = _edit_link(address, f"Edit “{item}”")
    if previewing(request, type(item)) and item.live != item.draft:
        return format_html(
            '<div class="draft"><p class="kicker">Draft: only editors see this</p>{}{}</div>',
            render(parse(item.body), request.GET),
            link,
        )
    return render(parse_published(item.live["body"] if item.live else ""), request.GET) + link


def _text(request: HttpRequest | None, key: str) -> SafeString:
    if request and may_edit(request, Text) and (text := Text.objects.filter(key=key).first()):
        return for_editor(request, text)
    body = queries.published_texts().get(key)
    document = parse_published(defaults()[key].body if body is None else body)
    return render(document, request.GET if request else None)


@register.simple_tag(takes_context=True)
def copy(context: template.Context, key: str, inline: bool = False) -> SafeString:
    """With `inline`, the first paragraph runs on from the words before the tag.

    More blocks may follow it, so the tag still belongs in an element that can hold them.
    """
    html = _text(context.get("request"), key)
    return mark_safe(FIRST_PARAGRAPH.sub(r"\1", html)) if inline else html


@register.simple_tag(takes_context=True)
def verdict_copy(context: template.Context, verdict: str) -> SafeString:
    """The description of a verdict, or of having none."""
    return copy(context, f"verdict-{verdict.replace('_', '-') or 'none'}")


@register.simple_tag(takes_context=True)
def season_note(context: template.Context, tour: str, season: int, player_id: int) -> SafeString:
    request, key = context.get("request"), (tour, season, player_id)
    if request and may_edit(request, SeasonNote):
        bodies = [for_editor(request, note) for note in queries.drafted_notes(season).get(key, ())]
        if not bodies:
            address = reverse("admin:predictability_seasonnote_add")
            return _edit_link(f"{address}?player={player_id}&season={season}", "Add a note")
    else:
        notes = queries.published_notes().get(key, ())
        query = request.GET if request else None
        bodies = [render(parse_published(note.live["body"]), query) for note in notes if note.live]
    return format_html_join(
        "",
        '<div class="notice season-note"><p class="kicker">Editor’s note</p>{}</div>',
        ([body] for body in bodies),
    )


@register.simple_tag(takes_context=True)
def nav_pages(context: template.Context) -> SafeString:
    preview = previewing(context.get("request"), Page)
    pages = queries.drafted_pages() if preview else queries.published_pages()
    listed = sorted(
        (page["menu_order"], page["menu_label"], slug)
        for slug, page in pages.items()
        if page["menu_label"]
    )
    return format_html_join(
        "\n",
        '<a href="/pages/{}/{}">{}</a>',
        ((slug, "?preview" if preview else "", label) for _, label, slug in listed),
    )

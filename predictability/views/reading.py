"""Pages that are mostly editors' words: the explainer, and the pages that they add."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from predictability.caching import public_page
from predictability.copy import rendering
from predictability.models.copy import Page
from predictability.queries.copy import published_pages
from predictability.templatetags.copy import for_editor, may_edit, previewing


@public_page
def how_to_read(request: HttpRequest) -> HttpResponse:
    context = {
        "title": "How to read this site",
        "description": "What a win probability promises, and how to tell a story from luck.",
        "canonical": "/how-to-read/",
    }
    return render(request, "copy/how_to_read.html", context)


@public_page
def page(request: HttpRequest, slug: str) -> HttpResponse:
    shown = published_pages().get(slug)
    stored = get_object_or_404(Page, slug=slug) if may_edit(request, Page) else None
    if stored and previewing(request, Page):
        shown = stored.draft
    if shown is None:
        raise Http404
    if stored:
        body = for_editor(request, stored)
    else:
        body = rendering.render(rendering.parse_published(shown["body"]), request.GET)
    context = {
        "title": shown["title"],
        "description": shown["summary"],
        "canonical": request.path,
        "body": body,
    }
    return render(request, "copy/page.html", context)

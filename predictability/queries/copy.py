"""Editors' words, as published or, for a preview, as drafted. Drafts are never kept."""

from collections import defaultdict
from typing import Any

from django.db.models import QuerySet

from predictability.caching import per_version
from predictability.models.copy import Page, SeasonNote, Text

Notes = dict[tuple[str, int, int], list[SeasonNote]]


@per_version
def published_texts() -> dict[str, str]:
    return {key: live["body"] for key, live in Text.objects.values_list("key", "live") if live}


@per_version
def published_pages() -> dict[str, dict[str, Any]]:
    """By address, the published fields of each page."""
    return {slug: live for slug, live in Page.objects.values_list("slug", "live") if live}


def drafted_pages() -> dict[str, dict[str, Any]]:
    return {page.slug: page.draft for page in Page.objects.all()}


def _by_season(notes: QuerySet[SeasonNote]) -> Notes:
    found = defaultdict(list)
    for note in notes.select_related("player__merged_into").order_by("pk"):
        # Boards name the old player until the recompute that follows a merge.
        for player in {note.player, note.player.current}:
            found[player.tour, note.season, player.pk].append(note)
    return dict(found)


@per_version
def published_notes() -> Notes:
    """By tour, season and player. Merged players may have a note each."""
    return _by_season(SeasonNote.objects.filter(live__isnull=False).defer("body"))


def drafted_notes(season: int) -> Notes:
    return _by_season(SeasonNote.objects.filter(season=season))

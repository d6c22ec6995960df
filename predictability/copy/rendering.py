"""Copy as HTML, with its placeholders filled in."""

from collections.abc import Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from predictability.caching import per_version
from predictability.copy.embeds import CHARTS
from predictability.copy.figures import FIGURES
from predictability.copy.markdown import Document, Slot, parse
from predictability.copy.placeholders import Missing, Placeholder
from predictability.errors import UserError

MAX_PLACEHOLDERS = 200
PLACEHOLDERS = {placeholder.name: placeholder for placeholder in (*FIGURES, *CHARTS)}

# Published words seldom change with the site's version, so their parse outlives it.
parse_published = lru_cache(maxsize=500)(parse)


def _resolve(slot: Slot) -> tuple[Placeholder, tuple[Any, ...]]:
    name, *given = slot.words or [""]
    placeholder = PLACEHOLDERS.get(name)
    if placeholder is None:
        near = get_close_matches(name, PLACEHOLDERS, n=1)
        advice = f"Did you mean {near[0]}?" if near else "See the list of placeholders."
        raise UserError(f"There is no such placeholder. {advice}")
    if placeholder.chart and not slot.alone:
        raise UserError("A chart needs a line of its own, with an empty line above and below.")
    return placeholder, placeholder.arguments(given)


def problems(document: Document) -> list[str]:
    """Why this copy cannot be saved, if it cannot."""
    if len(document.slots) > MAX_PLACEHOLDERS:
        return [f"A text can hold at most {MAX_PLACEHOLDERS} placeholders."]
    found = list(document.problems)
    for slot in dict.fromkeys(document.slots):
        try:
            placeholder, arguments = _resolve(slot)
            if placeholder.needs_data:
                placeholder.fill(*arguments)
        except (UserError, Missing) as error:
            found.append(f"{slot}: {error}")
    return found


def fill(slot: Slot, query: Mapping[str, Any] | None = None) -> str:
    try:
        placeholder, arguments = _resolve(slot)
    except UserError:
        return escape(str(slot))
    try:
        value = placeholder.fill(query) if placeholder.reads_query else placeholder.fill(*arguments)
    except Missing as gap:
        if placeholder.chart:
            return format_html('<p class="notice">No chart here: {}.</p>', gap)
        value = str(gap)
    return format_html("<p>{}</p>" if slot.alone and not placeholder.chart else "{}", value)


_fill_shared = per_version(fill)


def render(document: Document, query: Mapping[str, Any] | None = None) -> SafeString:
    """`query` is the page's query string, which only the calculator reads."""
    html = []
    for part in document.parts:
        if isinstance(part, str):
            html.append(part)
        elif query and part.words == ("calculator",):
            html.append(fill(part, query))
        else:
            html.append(_fill_shared(part))
    return mark_safe("".join(html))

from collections.abc import Iterable
from functools import cache
from html import escape

from django import template
from django.conf import settings
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from predictability import wording
from predictability.views.rows import BADGES
from tennis_site.middleware import origin

register = template.Library()
register.filter("signed", wording.signed)
register.filter("percent", wording.percent)
register.filter("day", wording.day)
register.filter("reason", wording.reason)
register.filter("source", wording.source)
register.filter("chance_line", wording.chance_line)
register.simple_tag(wording.counted)
register.simple_tag(wording.finding)
register.simple_tag(origin)


@register.filter
def number(value: float, digits: int = 0) -> str:
    """As `floatformat`, which takes twenty times as long."""
    return f"{value:,.{digits}f}"


@register.filter
def badge(verdict: str) -> SafeString:
    return mark_safe(BADGES[verdict])


@register.filter
def verdict_name(verdict: str) -> str:
    return wording.VERDICT_NAMES[verdict]


@register.simple_tag
def options(choices: Iterable[object], selected: object) -> SafeString:
    """A select's options, from values or (value, label) pairs."""
    pairs = (choice if isinstance(choice, tuple) else (choice, choice) for choice in choices)
    return mark_safe(
        "".join(
            f'<option value="{escape(str(value))}"{" selected" * (value == selected)}>'
            f"{escape(str(label))}</option>"
            for value, label in pairs
        )
    )


@register.simple_tag(name="assets")
@cache
def asset_tags() -> str:
    """The same on every page, and their hashed names are slow to look up."""
    return render_to_string("assets.html")


@register.simple_tag
def is_demo() -> bool:
    return bool(settings.DEMO)

from django import template
from django.conf import settings
from django.utils.html import format_html
from django.utils.safestring import SafeString

from predictability import wording

register = template.Library()
register.filter("signed", wording.signed)
register.filter("percent", wording.percent)
register.filter("day", wording.day)
register.simple_tag(wording.counted)
register.simple_tag(wording.finding)


@register.filter
def round_name(code: str) -> str:
    return wording.ROUND_NAMES.get(code, code)


@register.filter
def badge(verdict: str) -> SafeString:
    return format_html('<span class="badge {}">{}</span>', verdict, wording.VERDICT_NAMES[verdict])


@register.simple_tag
def is_demo() -> bool:
    return bool(settings.DEMO)

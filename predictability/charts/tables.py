"""The rows of a table of figures, such as a chart's text equivalent."""

from collections.abc import Iterable, Sequence
from html import escape

from django.utils.safestring import SafeString, mark_safe


def link(url: str, text: object) -> SafeString:
    return SafeString(f'<a href="{escape(url)}">{escape(str(text))}</a>')


def number_rows(rows: Iterable[Sequence[str]]) -> SafeString:
    """Each row is a heading and then figures. Many times quicker than a loop in a template."""
    lines = []
    for row in rows:
        heading, *figures = [cell if isinstance(cell, SafeString) else escape(cell) for cell in row]
        cells = '</td><td class="num">'.join(figures)
        lines.append(f'<tr><th scope="row">{heading}</th><td class="num">{cells}</td></tr>')
    return mark_safe("".join(lines))

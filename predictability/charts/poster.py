"""A chart that stands alone, with its finding and credit: for downloads and link previews."""

import re
from functools import cache
from html import escape
from pathlib import Path
from textwrap import wrap

import font_source_sans_pro
import resvg_py
from django.conf import settings
from django.http import HttpResponse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from predictability.charts.plot import WIDTH, Plot
from predictability.downloads import attachment

POSTER_WIDTH, POSTER_HEIGHT = 1200, 630
PLOT_HEIGHT = 320
FONT = "Source Sans Pro"
# What fits a line, in characters of average width.
TITLE_LINE, TEXT_LINE = 66, 118
CREDIT = "Results: Jeff Sackmann / Tennis Abstract (CC BY-NC-SA 4.0) and TennisMyLife"
SIMULATED = "Simulated demo: every player and result is fictional"


@cache
def _style() -> str:
    """The pages' own chart styles in the light theme, with no variables, which editors lack."""
    folder = Path(settings.BASE_DIR) / "static"
    colours = re.findall(
        r"--([\w-]+): light-dark\((#\w+)", (folder / "site.css").read_text("utf-8")
    )
    values = {**dict(colours), "sans": f"'{FONT}', sans-serif"}
    rules = re.findall(r"^\.plot .*", (folder / "charts.css").read_text("utf-8"), re.MULTILINE)
    own = (folder / "poster.css").read_text("utf-8")
    return re.sub(r"var\(--([\w-]+)\)", lambda name: values[name[1]], "\n".join([*rules, own]))


def poster_svg(title: str, text: str, plot: Plot | None) -> str:
    title_size = min(38, 38 * TITLE_LINE * 0.95 / len(title))
    lines = "".join(
        f'<text class="text" x="50" y="{108 + 27 * index}">{escape(line)}</text>'
        for index, line in enumerate(wrap(text, TEXT_LINE, max_lines=3, placeholder="…"))
    )
    chart = (
        f'<svg x="84" y="212" width="{WIDTH}" height="{plot.height}" overflow="visible">'
        f"{plot.markup}</svg>"
        if plot
        else ""
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="plot" width="{POSTER_WIDTH}" '
        f'height="{POSTER_HEIGHT}" viewBox="0 0 {POSTER_WIDTH} {POSTER_HEIGHT}" role="img">'
        f"<title>{escape(title)}</title><desc>{escape(text)}</desc>"
        f"<style>{escape(_style(), quote=False)}</style>"
        '<rect class="paper" width="100%" height="100%"/>'
        f'<text class="title" x="50" y="68"><tspan font-size="{title_size:.1f}">{escape(title)}'
        f'</tspan></text>{lines}{chart}<text class="strong" x="50" y="608">Upsets Expected</text>'
        f'<text class="note end" x="1150" y="608">{SIMULATED if settings.DEMO else CREDIT}</text>'
        "</svg>"
    )


def poster_links(path: str, query: str) -> SafeString:
    """`path` has no extension."""
    return format_html(
        'Download the chart as <a href="{0}.svg{1}">SVG</a> or <a href="{0}.png{1}">PNG</a>.',
        path,
        f"?{query}" if query else "",
    )


def poster_png(svg: str) -> bytes:
    # The font comes from a package, because servers often have none.
    fonts = font_source_sans_pro.font_files_ttf
    files = [fonts[name] for name in ("SourceSansPro", "SourceSansProBold")]
    return resvg_py.svg_to_bytes(svg, skip_system_fonts=True, font_files=files)


def poster_response(svg: str, name: str, kind: str) -> HttpResponse:
    """A download, where `kind` is `svg` or `png`."""
    if kind == "png":
        return attachment(f"{name}.png", "image/png", poster_png(svg))
    return attachment(f"{name}.svg", "image/svg+xml; charset=utf-8", svg)

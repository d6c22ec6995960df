"""Markdown to safe HTML, with gaps where the placeholders go. Nothing here is a template."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

import nh3
from django.utils.text import slugify
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

PLACEHOLDER = re.compile(r"\{\{([^{}\n]{0,250})\}\}")
# Editors' "<" is escaped in text and their '"' in attributes, so they cannot forge a gap.
GAP = re.compile(r'<var id="(\d+)"></var>')
OWN_PATH = re.compile(r"/(?![/\\])")


@dataclass(frozen=True)
class Slot:
    """A placeholder as written: its words, and whether it has a line to itself."""

    words: tuple[str, ...]
    alone: bool

    def __str__(self) -> str:
        return " ".join(["{{", *self.words, "}}"])


@dataclass(frozen=True)
class Document:
    """Safe HTML between slots, and what an editor must put right before it can be saved."""

    parts: tuple[str | Slot, ...]
    problems: tuple[str, ...]

    @property
    def slots(self) -> list[Slot]:
        return [part for part in self.parts if isinstance(part, Slot)]


def _inline_slot(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith("{{", state.pos):
        return False
    found = PLACEHOLDER.match(state.src, state.pos, state.posMax)
    if found is None:
        if not silent:
            start = state.src[state.pos : state.pos + 30].partition("\n")[0]
            state.env["problems"].append(f"“{start}” opens a placeholder with no closing }}}}.")
        return False
    if not silent:
        state.push("slot", "", 0).content = found[1]
    state.pos = found.end()
    return True


def _lone_slot(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    text = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]
    found = PLACEHOLDER.fullmatch(text.rstrip())
    if found is None or not (line + 1 == end or state.isEmpty(line + 1)):
        return False
    if not silent:
        state.push("slot", "", 0).content = found[1]
        state.line = line + 1
    return True


_parser = MarkdownIt("js-default", {"typographer": True, "maxNesting": 20}).disable("replacements")
_parser.inline.ruler.before("escape", "slot", _inline_slot)
_parser.block.ruler.before("paragraph", "slot", _lone_slot)
_cleaner = nh3.Cleaner(
    attributes={
        "a": {"href", "title"},
        "img": {"src", "alt", "title"},
        "ol": {"start"},
        "div": {"class", "tabindex"},
        **{tag: {"class"} for tag in ("th", "td")},
        **{tag: {"id"} for tag in ("var", "h2", "h3")},
    },
    url_schemes={"http", "https", "mailto"},
)


def _walk(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from token.children or ()


def _replace(token: Token, html: str) -> None:
    token.type, token.content = "html_inline", html


def _name_headings(tokens: list[Token]) -> None:
    """Give headings addresses. The page has its own h1, so an editor's becomes an h2."""
    taken = set()
    for index, token in enumerate(tokens):
        if token.tag == "h1":
            token.tag = "h2"
        if token.type == "heading_open":
            anchor = f"section-{slugify(tokens[index + 1].content)}"
            token.attrSet("id", f"{anchor}-{index}" if anchor in taken else anchor)
            taken.add(anchor)


def parse(source: str) -> Document:
    problems: list[str] = []
    slots: list[Slot] = []
    tokens = _parser.parse(source, {"problems": problems})
    _name_headings(tokens)
    for token in _walk(tokens):
        if token.tag in ("a", "img") and "{{" in unquote(f"{token.attrs}{token.content}"):
            problems.append("A placeholder cannot go in a link’s address or title, or in an image.")
        if token.type == "slot":
            slots.append(Slot(tuple(token.content.lower().split()), alone=token.block))
            _replace(token, f'<var id="{len(slots) - 1}"></var>')
        elif token.type == "image" and not OWN_PATH.match(address := str(token.attrs["src"])):
            problems.append(f"The image {address[:80]} is not on this site. Link to it instead.")
            _replace(token, "")
        elif token.type == "table_open":
            _replace(token, '<div class="scroll" tabindex="0"><table>')
        elif token.type == "table_close":
            _replace(token, "</table></div>")
        elif token.attrs.get("style") == "text-align:right":
            token.attrs = {"class": "num"}
    pieces = GAP.split(_cleaner.clean(_parser.renderer.render(tokens, _parser.options, {})))
    parts = [slots[int(piece)] if index % 2 else piece for index, piece in enumerate(pieces)]
    return Document(tuple(parts), tuple(dict.fromkeys(problems)))

"""What changed between two versions of a text, word by word."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from html import escape

from django.utils.safestring import SafeString, mark_safe


def _marked_words(old: str, new: str) -> Iterator[str]:
    before, after = (re.findall(r"\S+\s*|\s+", text) for text in (old, new))
    for change, start, end, new_start, new_end in SequenceMatcher(
        None, before, after
    ).get_opcodes():
        removed, added = (
            escape("".join(before[start:end])),
            escape("".join(after[new_start:new_end])),
        )
        if change == "equal":
            yield added
        else:
            yield f"<del>{removed}</del>" * bool(removed) + f"<ins>{added}</ins>" * bool(added)


def marked_changes(old: str, new: str) -> SafeString:
    """The lines that differ, with <del> and <ins> around the words. Empty if none does."""
    before, after = old.splitlines(), new.splitlines()
    passages = [
        "".join(_marked_words("\n".join(before[start:end]), "\n".join(after[new_start:new_end])))
        for change, start, end, new_start, new_end in SequenceMatcher(
            None, before, after
        ).get_opcodes()
        if change != "equal"
    ]
    return mark_safe("".join(f'<p class="changes">{passage}</p>' for passage in passages))

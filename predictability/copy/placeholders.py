"""The list of placeholders, and how their words are read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from predictability.errors import UserError


@dataclass(frozen=True)
class Word:
    """One of the words after a placeholder's name. `read` raises ValueError on a wrong one."""

    name: str
    wanted: str
    read: Callable[[str], Any]
    optional: bool = False

    def __str__(self) -> str:
        return f"[{self.name}]" if self.optional else self.name


@dataclass(frozen=True)
class Placeholder:
    """`fill` returns text, or a chart's safe HTML. It raises Missing where there is no data."""

    example: str
    about: str
    fill: Callable[..., str]
    words: Sequence[Word] = ()
    chart: bool = False
    reads_query: bool = False
    needs_data: bool = False  # Missing is then most likely a typing mistake, and stops a save.

    @property
    def name(self) -> str:
        return self.example.split()[0]

    @property
    def usage(self) -> str:
        return " ".join(["{{", self.name, *map(str, self.words), "}}"])

    def arguments(self, given: Sequence[str]) -> tuple[Any, ...]:
        if not sum(not word.optional for word in self.words) <= len(given) <= len(self.words):
            raise UserError(f"Write it as {self.usage}, for example {{{{ {self.example} }}}}.")
        values = []
        for word, text in zip(self.words, given, strict=False):
            try:
                values.append(word.read(text))
            except ValueError:
                raise UserError(f"“{text}” should be {word.wanted}.") from None
        return tuple(values)


class Missing(Exception):
    """The site has no data for a placeholder. The message stands in its place."""


def one_of(name: str, choices: Sequence[str], *, optional: bool = False) -> Word:
    wanted = f"{', '.join(choices[:-1])} or {choices[-1]}"
    return Word(name, wanted, lambda text: choices[choices.index(text)], optional)

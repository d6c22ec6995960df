"""Players' names: when two spellings are one name, and whom a name means."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from anyascii import anyascii
from rapidfuzz import fuzz, process

WORD = re.compile("[a-z0-9]+")
PLACEHOLDER_WORD = re.compile(r"(unknown|qualifier|bye|tb[acd]|lucky|loser|alternate|[uxq])?\d*")
SEEDING = re.compile(r"[(\[](\d{1,2}|Q|WC|LL|PR|SE|ALT)[)\]]")
CAREER_GAP = 8
"""Seasons without a match after which a name is taken to be somebody else's."""


@lru_cache(maxsize=2**19)
def name_words(name: str) -> tuple[str, ...]:
    letters = (name if name.isascii() else anyascii(name)).lower()
    return tuple(WORD.findall(letters.replace("'", "").replace("`", "")))


@lru_cache(maxsize=2**19)
def name_key(name: str) -> str:
    """The same for any accents, letter case, hyphens or spacing, and with the surname first.

    It reads the letters as a ring, so `Soonwoo Kwon` and `Kwon Soon-Woo` need no word breaks.
    """
    letters = "".join(name_words(name))
    key, lowest, at = letters, min(letters, default=" "), 0
    while (at := letters.find(lowest, at + 1)) > 0:
        key = min(key, letters[at:] + letters[:at])
    return key


def plain_name(name: str) -> str:
    """`Sinner, Jannik [1]` is `Jannik Sinner`, and `Martin Damm, Jr.` stays."""
    name = SEEDING.sub("", name).strip()
    surname, _, given = (part.strip() for part in name.partition(","))
    if name_words(given) in ((), ("jr",), ("sr",)) or "," in given:
        return name
    return f"{given} {surname}".strip()[: len(name)]


@lru_cache(maxsize=2**19)
def is_placeholder(name: str) -> bool:
    """A slot in a draw, such as `U Unknown` or `Qualifier 1`, rather than a person."""
    words = name_words(name)
    return words in (("n", "a"), ("na",)) or all(map(PLACEHOLDER_WORD.fullmatch, words))


def contains(one: str, other: str) -> bool:
    """One name is the other with more words: `Albert Ramos` and `Albert Ramos-Vinolas`."""
    shorter, longer = sorted((set(name_words(one)), set(name_words(other))), key=len)
    return len(shorter) >= 2 and shorter <= longer


def share_a_word(one: str, other: str) -> bool:
    return any(len(word) > 1 for word in set(name_words(one)) & set(name_words(other)))


def spelled_alike(one: str, other: str) -> bool:
    return fuzz.token_sort_ratio(" ".join(name_words(one)), " ".join(name_words(other))) >= 80


def resemble(one: str, other: str) -> bool:
    """The names could be one person's. That alone never shows that they are."""
    first, second = name_words(one), name_words(other)
    return (
        name_key(one) == name_key(other)
        or bool(set(first[-1:]) & set(second) or set(second[-1:]) & set(first))
        or spelled_alike(one, other)
    )


class Person(NamedTuple):
    id: int
    spellings: tuple[str, ...]
    country: str = ""
    first_season: int | None = None
    last_season: int | None = None

    def could_play_in(self, season: int) -> bool:
        first, last = self.first_season or season, self.last_season or season
        return first - CAREER_GAP <= season <= last + CAREER_GAP


class Resolution(NamedTuple):
    player: int | None
    """Set only when exactly one person fits."""
    candidates: tuple[int, ...]
    """Those who fit or, when nobody does, who bore the name in another era."""


class NameResolver:
    """Finds whom a name means, for every importer. It never picks the likelier of two."""

    def __init__(self, people: Iterable[Person]) -> None:
        self.people = list(people)
        self._by_key: defaultdict[str, set[Person]] = defaultdict(set)
        for person in self.people:
            for spelling in person.spellings:
                self._by_key[name_key(spelling)].add(person)

    def resolve(self, name: str, season: int | None = None, country: str = "") -> Resolution:
        if is_placeholder(name):
            return Resolution(None, ())
        named = self._by_key.get(name_key(name)) or self._abbreviated(name)
        fitting = {p for p in named if season is None or p.could_play_in(season)}
        if len(fitting) > 1 and country:
            fitting = {p for p in fitting if p.country in (country.upper(), "")} or fitting
        ids = tuple(sorted(person.id for person in fitting or named))
        return Resolution(ids[0] if len(fitting) == 1 else None, ids)

    def suggest(self, name: str, limit: int = 5) -> list[int]:
        """People with a similar name, closest first, for staff to choose from."""
        close = process.extract(
            " ".join(name_words(name)),
            [spelling for spelling, _ in self._spellings],
            scorer=fuzz.token_set_ratio,
            score_cutoff=75,
            limit=limit * 2,
        )
        return list(dict.fromkeys(self._spellings[at][1].id for _, _, at in close))[:limit]

    @cached_property
    def _spellings(self) -> list[tuple[str, Person]]:
        return [(" ".join(name_words(s)), p) for p in self.people for s in p.spellings]

    @cached_property
    def _by_surname(self) -> dict[str, list[tuple[str, Person]]]:
        """Each way to end a name in a surname, with the initials of what precedes it."""
        index = defaultdict(list)
        for spelling, person in self._spellings:
            words = spelling.split()
            for split in range(1, len(words)):
                initials = "".join(word[0] for word in words[:split])
                index["".join(words[split:])].append((initials, person))
        return index

    def _abbreviated(self, name: str) -> set[Person]:
        """Those whom `J. Sinner` or `Cerundolo J.M.` could mean."""
        words = name_words(name)
        initials = "".join(word for word in words if len(word) == 1)
        if not initials:
            return set()
        surname = "".join(word for word in words if len(word) > 1)
        bearers = self._by_surname.get(surname, [])
        return {person for theirs, person in bearers if theirs.startswith(initials)}

"""Finding a player who is on some board, forgiving accents, word order and a typo."""

import heapq
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db.models import Max, Min, Sum
from rapidfuzz import process
from rapidfuzz.distance import OSA

from predictability.caching import per_version
from predictability.models.players import Player
from predictability.models.results import Verdict
from predictability.sources.names import name_words

MAX_QUERY_LENGTH = 80
MAX_WORDS = 6
SHORTEST_WORD_WITH_TYPO = 4
# What one word of the query costs, by how it matches a word of the name.
PREFIX, TYPO, PREFIX_WITH_TYPO = 0, 2, 3


class Found(NamedTuple):
    id: int
    tour: str
    slug: str
    name: str
    country: str
    public_id: str
    first_season: int
    last_season: int

    @property
    def key(self) -> str:
        return f"{self.tour}/{self.slug}"

    @property
    def details(self) -> str:
        """Enough to tell namesakes apart."""
        seasons = "–".join(map(str, sorted({self.first_season, self.last_season})))
        return " · ".join(filter(None, [self.tour.upper(), self.country, seasons]))

    @property
    def url(self) -> str:
        return f"/players/{self.key}/"


class Directory:
    def __init__(self, players: Iterable[Found]) -> None:
        """Among equal matches, players keep the order in which they are given."""
        self.players = list(players)
        self.by_key = {player.key: player for player in self.players}
        self._owners: dict[str, list[int]] = defaultdict(list)
        for index, player in enumerate(self.players):
            for word in name_words(player.name):
                self._owners[word].append(index)
        self._words = sorted(self._owners)
        self._beginnings: dict[int, list[str]] = {}

    def search(self, text: str, tour: str = "", limit: int = 8) -> list[Found]:
        words = name_words(text[:MAX_QUERY_LENGTH])[:MAX_WORDS]
        costs = self._costs(words, tour, typos=False) or self._costs(words, tour, typos=True)
        best = heapq.nsmallest(limit, costs, key=lambda index: (costs[index], index))
        return [self.players[index] for index in best]

    def pick(self, text: str) -> list[Found]:
        """The one player whom a name or a key means, or else everyone it could mean."""
        if player := self.by_key.get(text):
            return [player]
        found = self.search(text)
        words = sorted(name_words(text[:MAX_QUERY_LENGTH]))
        return [player for player in found if sorted(name_words(player.name)) == words] or found

    def _costs(self, words: Sequence[str], tour: str, *, typos: bool) -> dict[int, int]:
        if not words:
            return {}
        first, *others = (self._word_costs(word, typos=typos) for word in words)
        return {
            index: cost + sum(other[index] for other in others)
            for index, cost in first.items()
            if tour in ("", self.players[index].tour) and all(index in other for other in others)
        }

    def _word_costs(self, word: str, *, typos: bool) -> dict[int, int]:
        start, end = (bisect_left(self._words, bound) for bound in (word, word + "~"))
        matched = [(index, PREFIX) for index in range(start, end)]
        if typos and len(word) >= SHORTEST_WORD_WITH_TYPO:
            if len(word) not in self._beginnings:
                self._beginnings[len(word)] = [each[: len(word)] for each in self._words]
            for choices, cost in (
                (self._words, TYPO),
                (self._beginnings[len(word)], PREFIX_WITH_TYPO),
            ):
                near = process.extract(
                    word, choices, scorer=OSA.distance, score_cutoff=1, limit=None
                )
                matched += [(index, cost) for _, _, index in near]
        # Cheapest last, so that it is the one kept.
        return {
            owner: cost
            for index, cost in reversed(matched)
            for owner in self._owners[self._words[index]]
        }


@per_version
def directory() -> Directory:
    rows = list(
        Verdict.objects.live()
        .values_list(*(f"player__{field}" for field in Found._fields[:-2]))
        .annotate(first=Min("board__season"), last=Max("board__season"), played=Sum("matches"))
    )
    players = {Found._make(fields): played for *fields, played in rows}
    newest = max((player.last_season for player in players), default=0)
    # People mostly look for those who play a lot, and played lately.
    return Directory(
        sorted(players, key=lambda p: (-players[p] * 0.8 ** (newest - p.last_season), p.key))
    )


@per_version
def keys_with_pages() -> set[str]:
    """Of everyone on some board, and of those merged into them, whose addresses lead on."""
    listed = directory()
    ids = {player.id for player in listed.players}
    merged = Player.objects.exclude(merged_into=None).values_list("tour", "slug", "merged_into")
    return {*listed.by_key, *(f"{tour}/{slug}" for tour, slug, into in merged if into in ids)}

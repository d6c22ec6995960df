"""The two name fields that the comparison and the match-up share."""

from typing import NamedTuple

from django.http import HttpRequest

from predictability.queries.search import MAX_QUERY_LENGTH, Found, directory


class Picker(NamedTuple):
    number: int
    text: str
    candidates: list[tuple[Found, str]]
    """Whom the text could mean, each with the query string that chooses them."""

    @property
    def player(self) -> Found | None:
        return self.candidates[0][0] if len(self.candidates) == 1 else None

    @property
    def value(self) -> str:
        """What the field shows: the name, unless a namesake would make it ambiguous again."""
        if self.player is None:
            return self.text
        return self.player.name if len(directory().pick(self.player.name)) == 1 else self.player.key


def pickers(request: HttpRequest) -> list[Picker]:
    fields = []
    for number in (1, 2):
        name = f"player{number}"
        text = request.GET.get(name, "").strip()[: 2 * MAX_QUERY_LENGTH]
        query = request.GET.copy()
        candidates = []
        for found in directory().pick(text):
            query[name] = found.key
            candidates.append((found, query.urlencode(safe="/")))
        fields.append(Picker(number, text, candidates))
    return fields

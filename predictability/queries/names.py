from collections import defaultdict

from predictability.models.players import Player, SourceId
from predictability.sources.names import NameResolver, Person


def resolver(tour: str) -> NameResolver:
    """A resolver over the tour's players, under every spelling seen. Build one for each batch."""
    spellings = defaultdict[int, list[str]](list)
    for player, lines in SourceId.objects.filter(tour=tour).values_list("player", "spellings"):
        spellings[player] += lines.splitlines()
    # A player with an origin and no seasons is in no file any more.
    players = Player.objects.standing().filter(tour=tour)
    players = players.filter(origin="") | players.exclude(last_season=None)
    fields = players.values_list("id", "name", "country", "first_season", "last_season")
    return NameResolver(
        Person(pk, tuple({name, *spellings[pk]}), country, first, last)
        for pk, name, country, first, last in fields
    )

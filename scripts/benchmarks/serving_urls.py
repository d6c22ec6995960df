"""What serving.py asks for: each kind of address, and the seasons and players that fill it in."""

from random import Random
from urllib.parse import quote

from predictability.models.results import Verdict

API = "/api/v1/"
URLS = [
    API,
    API + "seasons/",
    API + "seasons/{tour}/{season}/",
    API + "boards/{tour}/{season}/",
    API + "boards/{tour}/{season}/?min_matches=20&sort=-extra",
    API + "boards/{tour}/{season}/?page_size=1000",
    API + "players/",
    API + "players/?search={misspelt}",
    API + "players/{tour}/{id}/",
    API + "players/{tour}/{id}/{season}/",
    API + "players/{tour}/{id}/{season}/series/",
    API + "matches/{tour}/{season}/",
    API + "matches/{tour}/{season}/?page=20",
    API + "matches/{tour}/{season}/?player={id}",
    API + "matches/{tour}/{season}/?upset=true&sort=p_winner",
    API + "matches/{tour}/{season}/?page_size=1000",
    API + "calibration/{tour}/",
    API + "calibration/{tour}/?season={season}&surface=clay",
    API + "findings/{tour}/",
    API + "predictions/",
    API + "predictions/?tour={tour}&status=scored",
    API + "performance/",
    API + "performance/?tour={tour}&by=month",
    API + "schema/",
]


def draw_subjects(random: Random, count: int) -> list[dict[str, object]]:
    verdicts = Verdict.objects.live().ranked().select_related("board", "player")
    drawn = random.sample(list(verdicts.order_by("pk").values_list("pk", flat=True)), count)
    return [
        {
            "tour": verdict.board.tour,
            "season": verdict.board.season,
            "slug": verdict.player.slug,
            "id": quote(verdict.player.public_id),
            "misspelt": quote(verdict.player.name[:-2] + verdict.player.name[-1]),
        }
        for verdict in verdicts.filter(pk__in=drawn)
    ]

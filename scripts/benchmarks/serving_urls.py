"""What serving.py asks for: each kind of address, and the seasons and players that fill it in."""

from random import Random
from urllib.parse import quote

from predictability.models.results import Board, Verdict
from predictability.queries.boards import latest_board
from predictability.queries.matches import matches_of

API = "/api/v1/"
URLS = [
    "/",
    "/{tour}/{season}/",
    "/{tour}/{season}/?min_matches=20&sort=-extra",
    "/{tour}/{season}/?format=csv",
    "/{tour}/{season}/funnel.svg",
    "/{tour}/{season}/preview.png",
    "/{tour}/{season}/{slug}/",
    "/{tour}/{season}/{slug}/?format=csv",
    "/{tour}/{season}/{slug}/chart.svg",
    "/{tour}/{season}/{slug}/chart.png",
    "/{tour}/{season}/{slug}/preview.png",
    "/players/{tour}/{slug}/",
    "/search/?q={beginning}",
    "/search/suggest/?q={beginning}",
    "/search/suggest/?q={misspelt}",
    "/shocks/{tour}/{season}/",
    "/events/{tour}/{season}/",
    "/events/{tour}/{season}/{event}/",
    "/compare/?player1={tour}/{slug}&season1={season}&player2={current1}",
    "/match-up/?player1={current1}&player2={current2}",
    "/how-to-read/",
    "/model/",
    "/model/?tour={tour}&season={season}&surface=clay",
    "/predictions/",
    "/performance/",
    "/performance/?tour={tour}&surface=clay",
    "/performance/predictions/",
    "/sitemap-{tour}-{season}.xml",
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
    API + "docs/",
]


def board_urls() -> list[str]:
    return [board.get_absolute_url() for board in Board.objects.live()]


def draw_subjects(random: Random, count: int) -> list[dict[str, object]]:
    ranked = Verdict.objects.live().ranked().order_by("pk")
    drawn = random.sample(list(ranked.values_list("pk", flat=True)), count)
    return [_subject(verdict, random) for verdict in ranked.filter(pk__in=drawn)]


def _subject(verdict: Verdict, random: Random) -> dict[str, object]:
    tour, player = verdict.board.tour, verdict.player
    lately = Verdict.objects.filter(board=latest_board(tour)).ranked().order_by("pk")
    current = random.sample(list(lately.values_list("player__slug", flat=True)), 2)
    return {
        "tour": tour,
        "season": verdict.board.season,
        "slug": player.slug,
        "id": quote(player.public_id),
        "beginning": quote(player.name[:4]),
        "misspelt": quote(player.name[:-3] + "x" + player.name[-2:]),
        "event": random.choice(matches_of(verdict)).event_slug,
        "current1": f"{tour}/{current[0]}",
        "current2": f"{tour}/{current[1]}",
    }

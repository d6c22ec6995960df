"""What search engines read. There is one sitemap a season, which keeps each small."""

from collections.abc import Iterable
from html import escape

from django.http import HttpRequest, HttpResponse

from predictability.caching import public_page
from predictability.queries.boards import live_boards, standings
from predictability.queries.copy import published_pages
from predictability.queries.matches import event_tallies
from predictability.queries.search import directory
from predictability.tennis import Tour
from predictability.views.lookup import board_or_404
from tennis_site.middleware import origin

PAGES = (
    "/",
    "/how-to-read/",
    "/model/",
    "/predictions/",
    "/performance/",
    "/compare/",
    "/match-up/",
)


@public_page
def robots(request: HttpRequest) -> HttpResponse:
    sitemap = request.build_absolute_uri("/sitemap.xml")
    rules = f"User-agent: *\nDisallow: /admin/\nDisallow: /search/\nSitemap: {sitemap}\n"
    return HttpResponse(rules, content_type="text/plain")


@public_page
def sitemap_index(request: HttpRequest) -> HttpResponse:
    seasons = (f"{tour}-{season}" for tour in Tour.values() for season in live_boards(tour))
    paths = (f"/sitemap-{name}.xml" for name in ("pages", *seasons))
    return _sitemap(request, "sitemapindex", "sitemap", paths)


@public_page
def sitemap_pages(request: HttpRequest) -> HttpResponse:
    editors_pages = (f"/pages/{slug}/" for slug in published_pages())
    players = (player.url for player in directory().players)
    return _sitemap(request, "urlset", "url", [*PAGES, *editors_pages, *players])


@public_page
def sitemap_season(request: HttpRequest, tour: str, season: int) -> HttpResponse:
    board = board_or_404(tour, season)
    url = board.get_absolute_url()
    profiles = (f"{url}{row.slug}/" for row in standings(board.pk))
    events = (f"/events{url}{event.slug}/" for event in event_tallies(board.pk))
    paths = [url, f"/shocks{url}", f"/events{url}", *profiles, *events]
    return _sitemap(request, "urlset", "url", paths)


def _sitemap(request: HttpRequest, root: str, entry: str, paths: Iterable[str]) -> HttpResponse:
    site = escape(origin(request))
    entries = "\n".join(f"<{entry}><loc>{site}{path}</loc></{entry}>" for path in paths)
    return HttpResponse(
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{entries}\n</{root}>\n',
        content_type="application/xml",
    )

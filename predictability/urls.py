from django.urls import URLPattern, URLResolver, include, path, register_converter
from django.urls.converters import IntConverter, StringConverter

from predictability.tennis import Tour
from predictability.views import boards, compare, events, home, images, match_up, players, robots


class TourConverter(StringConverter):
    regex = "|".join(Tour.values())


class SeasonConverter(IntConverter):
    regex = "[0-9]{4}"


class ImageConverter(StringConverter):
    regex = "svg|png"


register_converter(TourConverter, "tour")
register_converter(SeasonConverter, "season")
register_converter(ImageConverter, "image")

SEASON = "<tour:tour>/<season:season>/"

urlpatterns: list[URLPattern | URLResolver] = [
    path("", home.home),
    path("<tour:tour>/", boards.latest),
    path(SEASON, boards.board),
    path(SEASON + "preview.png", images.board_preview),
    path(SEASON + "funnel.<image:kind>", images.funnel),
    path(SEASON + "<slug:slug>/", players.profile),
    path(SEASON + "<slug:slug>/preview.png", images.profile_preview),
    path(SEASON + "<slug:slug>/chart.<image:kind>", images.season_chart),
    path("players/<tour:tour>/<slug:slug>/", players.seasons),
    path("search/", players.search),
    path("search/suggest/", players.suggest),
    path("shocks/" + SEASON, events.shocks),
    path("events/" + SEASON, events.calendar),
    path("events/" + SEASON + "<slug:slug>/", events.event),
    path("compare/", compare.compare),
    path("match-up/", match_up.match_up),
    path("", include("predictability.views.copy_urls")),
    path("", include("predictability.views.record_urls")),
    path("api/v1/", include("predictability.api.urls")),
    path("robots.txt", robots.robots),
    path("sitemap.xml", robots.sitemap_index),
    path("sitemap-pages.xml", robots.sitemap_pages),
    path("sitemap-<tour:tour>-<season:season>.xml", robots.sitemap_season),
]

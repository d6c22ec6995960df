from django.urls import path, re_path

from predictability.api import (
    about,
    boards,
    calibration,
    fixtures,
    matches,
    performance,
    players,
    predictions,
    runs,
)

PLAYER = "players/<str:tour>/<str:player>/"

app_name = "api"
urlpatterns = [
    path("", about.GetRoot.as_view(), name="root"),
    path("seasons/", boards.ListSeasons.as_view()),
    path("seasons/<str:tour>/<int:season>/", boards.GetSeason.as_view()),
    path("boards/<str:tour>/", boards.GetLatestBoard.as_view()),
    path("boards/<str:tour>/<int:season>/", boards.GetBoard.as_view()),
    path("players/", players.ListPlayers.as_view()),
    path(PLAYER, players.GetPlayer.as_view()),
    path(PLAYER + "<int:season>/", players.GetPlayerSeason.as_view()),
    path(PLAYER + "<int:season>/series/", players.GetSeries.as_view()),
    path("matches/<str:tour>/<int:season>/", matches.ListMatches.as_view()),
    path("calibration/<str:tour>/", calibration.GetCalibration.as_view()),
    path("findings/<str:tour>/", calibration.GetFindings.as_view()),
    path("predictions/", predictions.ListPredictions.as_view()),
    path("predictions/<int:entry>/", predictions.GetPrediction.as_view()),
    path("performance/", performance.GetPerformance.as_view()),
    path("fixtures/", fixtures.SendFixtures.as_view()),
    path("recompute/", runs.Recompute.as_view()),
    path("runs/", runs.ListRuns.as_view()),
    path("runs/<int:run>/", runs.GetRun.as_view(), name="run"),
    path("schema/", about.schema, name="schema"),
    path("docs/", about.docs, name="docs"),
    re_path("", about.unknown),
]

"""A live page on which each fixed text can be seen."""

from django.db.models import Q

from predictability.copy.install import defaults
from predictability.models.results import Prediction, Verdict
from predictability.queries.boards import latest_board
from predictability.tennis import Reading, Tour

# A default's `shown_at` is a path, or one of these in braces: a season of that kind.
SEASONS = {
    "no_verdict": Q(verdict=""),
    **{verdict: Q(verdict=verdict) for verdict in Reading.values()},
    "cluster": Q(cluster_month__isnull=False),
    "spread": Q(cluster_month=None, upsets__gt=1),
    "few_upsets": Q(cluster_month=None, upsets__lte=1),
}


def _example(kind: str) -> str | None:
    if kind in SEASONS:
        seasons = Verdict.objects.live().filter(SEASONS[kind])
        found = seasons.order_by("-board__season", "pk").first()
        return found.get_absolute_url() if found else None
    board = next(filter(None, map(latest_board, Tour.values())), None)
    match = Prediction.objects.filter(board=board).order_by("-sequence").first()
    if board is None or match is None:
        return None
    return {
        "board": board.get_absolute_url(),
        "profile": f"{board.get_absolute_url()}{match.winner.slug}/",
        "player": f"/players/{board.tour}/{match.winner.slug}/",
        "event": f"/events{board.get_absolute_url()}{match.event.slug}/",
        "events": f"/events{board.get_absolute_url()}",
        "shocks": f"/shocks{board.get_absolute_url()}",
    }[kind]


def shown_at(key: str) -> str | None:
    """None if no page shows the text at present."""
    default = defaults().get(key)
    if default is None:
        return None
    place = default.shown_at
    return _example(place.strip("{}")) if place.startswith("{") else place

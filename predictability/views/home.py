from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from predictability import wording
from predictability.caching import public_page
from predictability.queries.boards import latest_board
from predictability.tennis import Tour
from predictability.views.boards import extreme_cards


@public_page
def home(request: HttpRequest) -> HttpResponse:
    tours = []
    for board in filter(None, map(latest_board, Tour.values())):
        cards = extreme_cards(board)
        tours.append((board, wording.headline(board, [card.verdict for card in cards]), cards))
    context = {
        "description": "Whether each ATP and WTA player's upsets came as often as expected.",
        "canonical": "/",
        "preview": f"{tours[0][0].get_absolute_url()}preview.png" if tours else "",
        "tours": tours,
    }
    return render(request, "home.html", context)

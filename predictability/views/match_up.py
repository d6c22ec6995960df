"""The match-up calculator: the model's predict step on current ratings."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from predictability import wording
from predictability.caching import public_page
from predictability.errors import UserError
from predictability.queries.matchup import Fixture, forecast_fixtures
from predictability.queries.search import Found
from predictability.tennis import Level, Surface, Tour
from predictability.views.pickers import pickers

LENGTHS = [(3, 3), (5, 5)]


class Conditions(forms.Form):
    surface = forms.ChoiceField(choices=Surface.choices(), required=False)
    best_of = forms.TypedChoiceField(choices=LENGTHS, coerce=int, required=False)


@public_page
def match_up(request: HttpRequest) -> HttpResponse:
    form = Conditions(request.GET)
    errors = [f"{field.label}: {error}" for field in form for error in field.errors]
    surface = form.cleaned_data.get("surface") or Surface.HARD.value
    best_of = form.cleaned_data.get("best_of") or 3
    fields = pickers(request)
    context = {
        "title": "Match-up calculator",
        "description": "The chance that one player beats another, from current ratings.",
        "fields": fields,
        "surfaces": Surface.choices(),
        "surface": surface,
        "lengths": LENGTHS,
        "best_of": best_of,
        "errors": errors,
    }
    first, second = (field.player for field in fields)
    if first and second and not errors:
        try:
            context |= _forecast(first, second, surface, best_of)
        except UserError as error:
            errors.append(str(error))
    return render(request, "players/match_up.html", context, status=400 if form.errors else 200)


def _forecast(first: Found, second: Found, surface: str, best_of: int) -> dict[str, Any]:
    if first == second:
        raise UserError("Choose two different players.")
    if first.tour != second.tour:
        raise UserError("ATP and WTA ratings are separate, so choose two players of one tour.")
    # Today only the men's Grand Slams are best of five.
    level = Level.SLAM if best_of == 5 and first.tour == Tour.ATP else Level.TOUR
    fixture = Fixture(first.id, second.id, surface=surface, best_of=best_of, level=level)
    (forecast,) = forecast_fixtures(first.tour, [fixture])
    for player, rated in ((first, forecast.rated1), (second, forecast.rated2)):
        if not rated:
            raise UserError(f"{player.name} has not played lately, and so has no current rating.")
    sides = [(first, forecast.p_player1), (second, 1 - forecast.p_player1)]
    (favourite, p), (underdog, _) = sorted(sides, key=lambda side: -side[1])
    title = f"{favourite.name} beats {underdog.name} {wording.percent(p)} of the time"
    return {"title": title, "forecast": forecast, "sides": sides}

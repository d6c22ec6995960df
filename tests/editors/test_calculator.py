from itertools import combinations

import numpy as np
import pytest
from django.utils.html import strip_tags
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import poisson_binom

from predictability.copy.calculator import CalculatorForm
from predictability.stats.what_if import what_if

TEN = "90, 85, 80, 75, 70, 65, 60, 55, 55, 52"


def reading(client, **query):
    response = client.get("/how-to-read/", query)
    assert response.status_code == 200
    result = response.text.split('id="reading"')[1].split("</form>")[0]
    return " ".join(strip_tags(result.replace("<", " <")).split())


@given(st.lists(st.floats(50.5, 99.5), min_size=1, max_size=8), st.data())
def test_the_readings_are_those_of_every_way_to_place_the_upsets(favourites, data):
    upsets = data.draw(st.integers(0, len(favourites)))
    case = what_if(favourites, upsets)
    q = 1 - np.array(favourites) / 100
    assert case.chances == pytest.approx(poisson_binom(q).pmf(range(len(q) + 1)), abs=1e-12)
    possible = set()
    for upset in combinations(range(len(q)), upsets):
        delta = ((np.isin(range(len(q)), upset) - q) ** 2 - q * (1 - q)).mean()
        wild, calm = upsets > case.band_high and delta > 0, upsets < case.band_low and delta < 0
        possible.add("wild_card" if wild else "straight_sets" if calm else "on_serve")
    assert case.readings == possible


def test_it_opens_on_the_worked_example(client, db):
    assert "Expected upsets 3.13 Noise band 1 to 5 On serve" in reading(client)


def test_six_upsets_leave_the_band(client, db):
    shown = reading(client, favourites=TEN, upsets=6)
    assert "Wild card A count of 6 is above the band" in shown
    assert "4.96% of the time" in shown


def test_it_says_when_the_reading_depends_on_which_matches_were_upset(client, db):
    shown = reading(client, favourites="51 " * 10 + "95 " * 5, upsets=9)
    assert "Wild card or On serve" in shown


def test_a_short_run_and_an_even_match_are_pointed_out(client, db):
    shown = reading(client, favourites="80 50 70", upsets=1)
    assert "Matches 2" in shown
    assert "would get no verdict" in shown
    assert "1 match at 50%" in shown


@pytest.mark.parametrize(
    "typed",
    [
        "72.5, 60, 55",
        "72.5,60,55",
        "72,5; 60; 55",
        "72,5 %\n60 %\n55 %",
        "0.725 .6 0.55",
        "0,725, 0,6, 0,55,",
        "72.5%\t60%\t55%",
    ],
)
def test_chances_are_read_as_people_type_them(typed):
    form = CalculatorForm({"favourites": typed, "upsets": "1"})
    assert form.is_valid()
    assert form.cleaned_data["favourites"] == pytest.approx([72.5, 60, 55])


@pytest.mark.parametrize(
    ("favourites", "upsets", "message"),
    [
        ("", "1", "Type the favourite’s chance"),
        (", ;", "0", "At least one match"),
        ("80, lots", "1", "“lots” is not a number"),
        ("80, 30", "1", "“30” cannot be a favourite’s chance"),
        ("100", "0", "“100” cannot be"),
        ("nan inf", "0", "“nan” cannot be"),
        ("0.9%", "0", "“0.9%” cannot be"),
        ("72,55 60,75", "0", "could be one chance or two"),
        ("80 70", "3", "more upsets than the 2 matches"),
        ("80 70", "-1", "whole number"),
        ("80 70", "1.5", "whole number"),
        ("80 " * 201, "1", "up to 200 matches"),
        ("80 " * 1000, "1", "up to 200 matches"),
        ("<b>", "1", "“&lt;b&gt;” is not a number"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_gets_a_message(client, db, favourites, upsets, message):
    assert message in reading(client, favourites=favourites, upsets=upsets)


def test_one_visitors_sum_is_not_shown_to_the_next(client, db):
    reading(client, favourites="99", upsets=1)
    assert "3.13" in reading(client, other="query")

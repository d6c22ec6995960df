"""Invented people and places."""

from collections.abc import Iterator
from itertools import count
from random import Random

from predictability.tennis import Tour

GIVEN_NAMES = {
    Tour.ATP: "Anselm Bastien Caspar Dario Emeric Florin Gaspard Henrik Idris Joaquín Kenji Lev "
    "Matteo Nils Osric Pavel Quentin Rafferty Soren Tiago Ulric Viggo Wendell Xavi Yusuf Zoltán",
    Tour.WTA: "Amara Beatrix Calla Delphine Elin Freya Giulia Hanne Inès Junia Kaori Liesel Maren "
    "Noor Odile Paloma Quilla Rosalind Saskia Thea Ulla Vesna Wren Ximena Yara Zélie",
}
STEMS = (
    "Ald Brev Corv Drav Elst Fenn Gorv Hask Ilv Jorv Kest Lorv Morv Nask Orv Pell Quarn Rusk "
    "Selv Tarv Ulv Varn Wesk Yarv Zelm Brask Crenn Dulv Grisk Thrand"
)
ENDINGS = "adour enko etti holm ovic aine ington uzzi escu ander ero wick ault ani quist orra"
COUNTRIES = "ARG AUS BRA CAN CHN CZE ESP FRA GBR GER ITA JPN NED POL SRB SUI SWE USA"
PLACE_STEMS = (
    "Amber Brindle Cinder Dunmar Ember Fallow Gannet Heron Isling Juniper Kestrel Lark Marl"
)
PLACE_ENDINGS = ("haven", " Sound", "mere", " Reach")


def player_names(tour: Tour, random: Random) -> Iterator[str]:
    """Endless names. No surname comes twice, so they grow double-barrelled in time."""
    given = GIVEN_NAMES[tour].split()
    endings = ENDINGS.split()[tour is Tour.WTA :: 2]
    simple = [stem + ending for stem in STEMS.split() for ending in endings]
    random.shuffle(simple)
    for number in count():
        parts = [simple[number % len(simple)]]
        while number := number // len(simple):
            parts.append(simple[number % len(simple)])
        yield f"{random.choice(given)} {'-'.join(parts)}"


def place(week: int) -> str:
    stems = PLACE_STEMS.split()
    return stems[week * 5 % len(stems)] + PLACE_ENDINGS[week % len(PLACE_ENDINGS)]

"""The identity of a player."""

import pytest

from predictability.models.imports import IdentityQuestion
from predictability.models.matches import Match
from predictability.models.players import Player
from predictability.pipeline.importing.credit_rows import CROSSED
from predictability.pipeline.importing.derive import AMBIGUOUS
from predictability.queries.names import resolver
from tests.importing.cast import IVO, LUCA, NOEL, OMAR, SAM
from tests.importing.rows import LATER, draw, live, load, reasons, results, row

pytestmark = pytest.mark.django_db


def named(name):
    return Player.objects.standing().filter(name=name)


def test_the_tours_share_ids_and_nothing_else():
    load([row()])
    load([row("Mia Lund", "Eva Roth", winner_as=IVO, loser_as=LUCA)], "wta_matches_2024.csv")
    holders = Player.objects.filter(public_id="100001").order_by("tour")
    assert [player.name for player in holders] == [IVO, "Mia Lund"]


def test_two_people_with_one_name_stay_apart_in_one_source_and_across_two():
    load([row(), row(IVO, NOEL, winner_id="100099", winner_age="17", **LATER)])
    load([live(IVO, OMAR, winner_age="40", date="20250303")], "2025.csv")
    assert sorted(player.slug for player in named(IVO)) == [
        f"ivo-brandt{n}" for n in ("", "-2", "-3")
    ]
    assert not IdentityQuestion.objects.exists()


def test_a_shared_name_with_nothing_else_known_is_only_a_question():
    blank = {"winner_age": "", "winner_ioc": ""}
    load([row(**blank)])
    load([live(IVO, OMAR, date="20250303", **blank)], "2025.csv")
    assert (named(IVO).count(), IdentityQuestion.objects.count()) == (2, 1)


def test_one_person_with_two_ids_is_suggested_and_not_merged():
    load([row(), row(IVO, NOEL, winner_id="100099", **LATER)])
    question = IdentityQuestion.objects.get()
    assert (question.first, question.second) == ("archive:100001", "archive:100099")
    assert named(IVO).count() == 2


def test_a_player_carries_on_from_one_source_into_the_other():
    load([row()])
    load([live("Brandt Ivo", winner_as=IVO, date="20250303")], "2025.csv")
    assert list(named(IVO).values_list("public_id", "last_season")) == [("100001", 2025)]
    assert Player.objects.count() == 2


def test_a_new_surname_under_the_same_wta_id_is_the_same_player():
    load([row("Mia Lund", winner_as=IVO)], "wta_matches_2024.csv")
    load([row("Mia Falk", winner_as=IVO, date="20250303", indoor="O")], "2025_wta.csv")
    assert Player.objects.get(public_id="100001").wins.count() == 2


def test_a_sisters_name_on_an_archive_id_is_not_credited_to_its_owner():
    sisters = [row("Mia Lund", winner_as=IVO), row("Eva Lund", OMAR, winner_as=NOEL)]
    load(sisters, "wta_matches_2024.csv")
    load([row("Eva Lund", winner_as=IVO, date="20250303", indoor="O")], "2025_wta.csv")
    assert named("Mia Lund").get().wins.count() == 1


def test_shared_matches_join_two_spellings_and_the_old_address_still_leads_there():
    load([live("Ivan Brandt", winner_as=IVO, winner_age="")])
    load([row()])
    assert results() == [(IVO, LUCA, "R32", "6-4 6-3")]
    assert Player.objects.at_slug("atp", "ivan-brandt").slug == "ivo-brandt"


def test_one_id_under_several_spellings_is_one_player():
    spellings = ("Ivo Brandt", "Brandt Ivo", "Ivó Brandt-Kuhn", "Brandt, Ivo")
    rounds = ("R32", "R16", "QF", "SF")
    load([row(name, LUCA, r, winner_as=IVO) for name, r in zip(spellings, rounds, strict=True)])
    assert Player.objects.get(public_id="100001").wins.count() == 4


@pytest.mark.parametrize("name", [NOEL, "Total Stranger"])
def test_a_name_with_anothers_id_is_never_credited(name):
    report = load([*draw(), row(name, SAM, winner_as=IVO, **LATER)])
    assert reasons(report) == {CROSSED: [7]}


def test_a_borrowed_id_is_caught_even_where_it_is_the_commoner_use():
    weeks = [{"tourney_id": f"2024-{n}", "date": f"20240{n}06"} for n in (4, 5, 6, 7, 8)]
    rows = [row(NOEL, SAM, winner_as=IVO, **week) for week in weeks[:2]]
    rows += [row(NOEL, OMAR, **week) for week in weeks[2:]]
    assert reasons(load([*rows, row()])) == {CROSSED: [2, 3]}


def test_a_blank_id_is_resolved_only_if_the_name_is_unique():
    namesake = row(LUCA, OMAR, "R16", winner_id="100099", winner_age="17")
    blanks = [row(IVO, NOEL, winner_id="", **LATER), row(LUCA, SAM, winner_id="", **LATER)]
    assert reasons(load([row(), namesake, *blanks])) == {AMBIGUOUS: [5]}
    assert named(IVO).get().wins.count() == 2


@pytest.mark.parametrize("name", ["U Unknown", "Unknown Unknown", "QUALIFIER QUALIFIER1", " Bye1"])
def test_a_placeholder_is_never_a_player(name):
    report = load([row(), row(NOEL, name, loser_id="199999")])
    assert reasons(report) == {"a player is missing or a placeholder": [3]}
    assert (Player.objects.count(), Match.objects.count()) == (2, 1)


def test_a_player_whose_id_is_revised_keeps_their_address():
    load(draw())
    load([{k: "100077" if v == "100001" else v for k, v in r.items()} for r in draw()])
    assert list(named(IVO).values_list("slug", "public_id")) == [("ivo-brandt", "100077")]


def test_a_player_who_leaves_the_files_is_gone():
    load(draw())
    load(draw()[:1] + draw()[2:])
    assert not named(SAM).exists()


def test_the_resolver_reads_any_spelling_and_never_guesses():
    load([row(), row("Ines Brandt", NOEL, "R16", winner_id="7")])
    load([row(LUCA, OMAR, winner_id="8", winner_age="30", date="19900305")], "atp_matches_1990.csv")
    names = resolver("atp")
    ivo, luca = named(IVO).get().pk, Player.objects.get(public_id="100002").pk
    assert {names.resolve(n).player for n in ("BRANDT, Ivó", "ivo-brandt")} == {ivo}
    assert {names.resolve(n, 2025).player for n in ("L. Ferri", "Ferri L.", LUCA)} == {luca}
    for doubtful in ("I. Brandt", LUCA):
        found = names.resolve(doubtful)
        assert (found.player, len(found.candidates)) == (None, 2)
    assert names.resolve("Ivo Brand") == (None, ())
    assert names.suggest("Ivo Brand")[0] == ivo

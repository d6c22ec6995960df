import pytest
from hypothesis import given
from hypothesis import strategies as st

from predictability.sources.codes import level_of, round_code
from predictability.sources.scores import parse_score

OUTCOMES = {
    "walkover": ["W/O", " w/o ", "Walkover", "W.O.", "WO", "DEF", "Def."],
    "retired": [
        *(f"6-4 2-1 {mark}" for mark in ("RET", "ret", "Ret'd", "rtd.", "RE", "Retired", "(ret.)")),
        *("6-1 4-3 RET+H64", "6-4 2-1ret", "6-4 6-4 RET", "RET"),
        *("3-6 7-6(2) 4-1", "6-1 4-2", "7-6(7)", "6-4 6-5", "6-3 6-4 2-1", "6-4 3-6 1-0"),
    ],
    "defaulted": ["6-4 2-1 DEF", "6-5 Def.", "2-6 6-3 0-3 Default"],
    "abandoned": [
        *("6-4 3-1 ABD", "6-1 3-0 ABN", "6-4 WEA", "UNP"),
        *("6-6 Played and unfinished", "6-3 2-6 7-5 Played and abandoned"),
    ],
    "unknown": [
        *("", "UNK", "NA", "?-?", "&nbsp;", "6-3 6-?", "7-Oct", "May-00", "2024-06-04 00:00:00"),
        *("4-6 4-6", "6-4 3-6 2-6", "6-0 5-7 [3-10]"),
    ],
    "completed": [
        *("6-4 6-3", "7-6(5) 6-7(10) 70-68", "6-3 3-6 [10-8]", "6-3 3-6 10-4", "4-6 6-4 1-0(3)"),
        *("4-2 4-3(5) 2-4 4-1", "6:4, 6:3", "6–4 7–6 (7-5)", "64 76(3)", "6-4 3-6 (10-8)"),
        *("6-4  6-3&nbsp;", "7-6[5] 6-4", "'6-1 6-1", '="6-1 6-1"'),
    ],
}


@pytest.mark.parametrize(("text", "outcome"), [(t, o) for o, all in OUTCOMES.items() for t in all])
def test_a_score_tells_how_the_match_ended(text, outcome):
    assert parse_score(text).outcome == outcome


def test_a_match_tie_break_counts_as_one_game():
    assert parse_score("6-3 3-6 [10-8]")[1:] == (10, 9, "6-3 3-6 1-0", 3)


won_set = st.sampled_from([(6, 0), (6, 2), (6, 4), (7, 5), (7, 6), (9, 7), (13, 12)])


@st.composite
def finished(draw):
    needed = draw(st.sampled_from([2, 3]))
    won = draw(st.lists(won_set, min_size=needed, max_size=needed))
    lost = [(b, a) for a, b in draw(st.lists(won_set, max_size=needed - 1))]
    return [*draw(st.permutations(won[:-1] + lost)), won[-1]]


def spelled(sets, gap=" "):
    return gap.join(f"{a}-{b}" + "(4)" * (a + b == 13) for a, b in sets)


@given(finished(), st.sampled_from([" ", "  ", ", "]))
def test_any_finished_match_is_completed_with_its_games_counted(sets, gap):
    score = parse_score(spelled(sets, gap))
    assert score[:3] == ("completed", sum(a for a, _ in sets), sum(b for _, b in sets))
    assert score.best_of == 2 * sum(a > b for a, b in sets) - 1


@given(finished())
def test_a_score_written_from_the_losers_side_is_never_completed(sets):
    assert parse_score(spelled((b, a) for a, b in sets)).outcome == "unknown"


@given(finished(), st.integers(0, 5), st.integers(0, 5))
def test_a_match_that_stops_inside_its_last_set_is_a_retirement(sets, won, lost):
    assert parse_score(spelled([*sets[:-1], (won, lost)])).outcome == "retired"


@given(st.text(max_size=60) | st.text("0123467-()[] ret", max_size=30))
def test_any_text_has_an_answer_and_completed_means_the_winner_won(text):
    score = parse_score(text)
    if score.outcome == "completed":
        sets = [tuple(map(int, played.split("-"))) for played in score.sets.split()]
        assert sum(a > b for a, b in sets) >= 2
        assert sets[-1][0] > sets[-1][1]


def test_rounds_are_read_under_their_usual_spellings():
    spellings = {
        "Final": "F",
        "Fs": "F",
        "3rd/4th": "BR",
        "r256": "R256",
        "Round of 16": "R16",
        "": "",
        "Semi-finals": "SF",
        "Round Robin": "RR",
        "Group B": "RR",
        "2nd Round": "R2",
        "Qualifying round 2": "Q2",
        "q3": "Q3",
        "Tuesday": None,
    }
    assert {text: round_code(text) for text in spellings} == spellings


@pytest.mark.parametrize(
    ("code", "name", "level"),
    [
        *((code, "Harbour", "tour") for code in ("A", "250", "WTA 500", "P", "I", "W", "T5", "")),
        *((code, "Harbour", "masters") for code in ("M", "1000", "PM", "T1")),
        *((code, "Harbour", "itf") for code in ("S", "CC", "10", "25", "35+H")),
        *((code, "Harbour", "challenger") for code in ("C", "50+H", "100", "125")),
        ("A", "Atp Cup", "team_cup"),
        ("I", "United Cup", "team_cup"),
        ("A", "Harbour Olympics", "olympics"),
        ("A", "Laver Cup", "team_tie"),
        ("F", "NextGen Finals", "exhibition"),
        ("W", "Harbour 125", "challenger"),
        ("C", "ITF Harbour", "itf"),
        ("Z9", "Harbour", None),
    ],
)
def test_a_level_follows_from_the_code_and_the_name(code, name, level):
    assert level_of(code, name, "wta") == level

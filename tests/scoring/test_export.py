import csv
from datetime import date
from io import StringIO

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from scipy.stats import poisson_binom

from predictability.pipeline.import_results import import_results
from predictability.simulation.files import TINY, results_files
from tests.seasons import CALM, EVEN, WILD


def export(*arguments):
    out = StringIO()
    call_command("export", *arguments, stdout=out)
    return list(csv.DictReader(StringIO(out.getvalue())))


def test_predictions_have_the_public_columns(prices):
    rows = export("predictions", "--tour", "atp")
    assert len(rows) == 52
    assert list(rows[0].items())[:13] == [
        ("tour", "atp"),
        ("season", "2024"),
        ("source", "backtest"),
        ("event_id", "january-open"),
        ("event", "January Open"),
        ("date", "2024-01-04"),
        ("round", "R32"),
        ("surface", "hard"),
        ("winner_id", "willem-de-wilde"),
        ("winner", WILD),
        ("loser_id", "rival-1-0"),
        ("loser", "Rival 1-0"),
        ("p_winner", "0.9"),
    ]


def test_verdicts_list_only_the_players_who_have_one(prices):
    rows = export("verdicts", "--tour", "atp", "--season", "2024")
    assert [row["player"] for row in rows] == [CALM, EVEN, WILD]


def test_a_name_like_a_formula_stays_text(prices):
    prices.play("=SUM(1,2)", "@Rival", 0.7, date(2024, 12, 4))
    prices.recompute()
    last = export("predictions", "--tour", "atp")[-1]
    assert (last["winner"], last["loser"]) == ("'=SUM(1,2)", "'@Rival")


def test_a_season_without_a_board_is_an_error(prices):
    with pytest.raises(CommandError, match="no ATP board for 2019"):
        export("verdicts", "--tour", "atp", "--season", "2019")


def test_scipy_derives_the_exported_verdicts_from_the_exported_predictions(db):
    import_results(list(results_files(date(2025, 12, 1), TINY)))
    call_command("recompute", stdout=StringIO())
    predictions, verdicts = (export(what, "--tour", "wta") for what in ("predictions", "verdicts"))
    assert len(verdicts) > 10
    for row in verdicts:
        p = np.array(
            [
                float(match["p_winner"])
                for match in predictions
                if match["season"] == row["season"]
                and row["player_id"] in (match["winner_id"], match["loser_id"])
                and match["p_winner"] != "0.5"
            ]
        )
        q, y = np.minimum(p, 1 - p), p < 0.5
        low, high = np.searchsorted(poisson_binom(q).cdf(np.arange(len(q) + 1)), [0.05, 0.95])
        delta = np.mean((y - q) ** 2 - q * (1 - q))
        wild, calm = y.sum() > high and delta > 0, y.sum() < low and delta < 0
        names = ("matches", "upsets", "expected", "band_low", "band_high", "brier_delta")
        assert [float(row[name]) for name in names] == pytest.approx(
            [len(q), y.sum(), q.sum(), low, high, delta]
        )
        assert row["verdict"] == ("wild_card" if wild else "straight_sets" if calm else "on_serve")

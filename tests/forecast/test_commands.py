import json
from io import StringIO
from itertools import islice

import numpy as np
import polars as pl
import pytest
from django.core.management import CommandError, call_command

from predictability.forecast import tuning
from predictability.forecast.parameters import NEUTRAL
from predictability.forecast.vintages import shipped
from predictability.pipeline import tune
from predictability.tennis import Tour
from tests.forecast.tours import forecast, reversed_results, simulate, store


def run(*arguments):
    output = StringIO()
    call_command(*arguments, stdout=output)
    return output.getvalue()


def test_tuning_lowers_the_loss_and_finds_that_rankings_matter():
    rows = simulate(range(2018, 2020))
    history = tuning.trials({year: rows.filter(season=year) for year in (2018, 2019)}, 2019)
    start = NEUTRAL | {"rank_slope": 0.0}
    (_, first), (values, second) = islice(tuning.improve(history, start), 2)
    assert second <= first < 0.65
    assert values["rank_slope"] > 0.1


@pytest.mark.django_db
def test_a_vintage_is_reproducible_and_blind_to_later_seasons(tmp_path, monkeypatch):
    monkeypatch.setattr(tune, "STEPS", 1)
    rows = simulate(range(2018, 2020))
    store(rows.filter(season=2018))
    run("tune", "--tour", "atp", "--through", "2018", "--output", tmp_path / "before")
    store(reversed_results(rows.filter(season=2019), pl.lit(True)))
    report = run("tune", "--tour", "atp", "--through", "2018", "--output", tmp_path / "after")

    before, after = (
        json.loads((tmp_path / name / "atp-2018.json").read_text()) for name in ("before", "after")
    )
    assert before == after
    assert before not in [vintage.values for vintage in shipped("atp")]
    assert report.startswith("ATP filter2-2018-")


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tune"], "No counted ATP matches are stored for 1999"),
        (["evaluate"], "No ATP or WTA results are stored"),
        (["evaluate", "--tour", "wta"], "No WTA results are stored"),
    ],
)
def test_without_results_the_commands_say_so(arguments, message):
    with pytest.raises(CommandError, match=message):
        run(*arguments)


@pytest.mark.django_db
def test_evaluate_scores_the_chosen_seasons():
    rows = simulate(range(2018, 2021))
    store(rows)
    chances = forecast(rows).filter("counted", season=2019)["p_winner"].to_numpy()
    title, _, ours, *_ = run("evaluate", "--seasons", "2019", "2019").splitlines()
    assert title == f"ATP 2019–2019, {len(chances)} counted matches"
    assert ours.split()[:2] == ["filter", f"{-np.log(chances).mean():.4f}"]
    rankless = run("evaluate", "--thin", "no-rankings").splitlines()[-1]
    assert rankless.split() == ["rankings", "0.6931", "0.2500", "50.0%", "none"]


@pytest.mark.parametrize("tour", Tour)
def test_every_shipped_vintage_sets_every_parameter(tour):
    assert {tuple(vintage.values) for vintage in shipped(tour)} == {tuple(NEUTRAL)}
    assert len({vintage.version for vintage in shipped(tour)}) == len(shipped(tour))

"""A small season of fictional players with chosen probabilities, scored by the real pipeline."""

from datetime import date
from types import SimpleNamespace
from unittest.mock import patch

import polars as pl

from predictability.pipeline.recompute import recompute
from tests import factories

WILD, CALM, EVEN = "Wíllem de Wilde", "Calum O'Calm", "Evan Even"


class Prices(dict):
    """The winner's probability by match id, standing in for the forecast model."""

    def play(self, winner, loser, p_winner, when=date(2024, 3, 4), tour="atp", **fields):
        event = factories.event(f"{when:%B} Open", when.replace(day=4), tour)
        match = factories.match(winner, loser, event, **fields)
        self[match.pk] = p_winner
        return match

    def season(self, year=2024, tour="atp"):
        """A Wild card whose upsets bunch in May, a Straight sets and an On serve."""
        for name, country in ((WILD, "NED"), (CALM, "IRL"), (EVEN, "IRL")):
            factories.player(name, tour, country=country)
        for month in range(1, 9):
            when = date(year, month, 4)
            for turn in range(6 if month == 5 else 2):
                rival = f"Rival {month}-{turn}"
                pair = (rival, WILD, 0.1) if month == 5 else (WILD, rival, 0.9)
                self.play(*pair, when, tour, surface="clay" if month == 5 else "hard")
            for turn in range(2):
                self.play(CALM, f"Rival {month}-{turn}", 0.6, when, tour, round="R16")
                p = 0.3 if turn and month % 2 else 0.7
                self.play(EVEN, f"Rival {month}-{turn}", p, when, tour, round="QF")
        return self

    def recompute(self, *args, **options):
        forecasts = pl.DataFrame(
            [(match, p, 0.6, 0.55, "test") for match, p in self.items()],
            schema=["match_id", "p_winner", "p_elo", "p_rank", "model_version"],
            orient="row",
        )
        result = SimpleNamespace(forecasts=forecasts, save=lambda: None)
        with patch("predictability.pipeline.recompute.backtest", return_value=result):
            return recompute(*args, **options).lines()

"""Score one season: counted matches with probabilities in, a row for each player out."""

import numpy as np
import polars as pl

from predictability.stats.clusters import find_clusters
from predictability.stats.upsets import Floats, brier_excess, score_seasons
from predictability.tennis import Reading


def with_upsets(predictions: pl.DataFrame) -> pl.DataFrame:
    """Add each match's `q` and `y`, and drop those that had no favourite."""
    p = pl.col("p_winner")
    return predictions.filter(p != 0.5).with_columns(
        q=pl.min_horizontal(p, 1 - p), y=(p < 0.5).cast(pl.Float64)
    )


def score_players(matches: pl.DataFrame) -> pl.DataFrame:
    """From `with_upsets` rows in order of play, at least one, to columns of the Verdict table."""
    # An upset counts for both players, so each match appears once for each of them.
    sides = pl.concat(
        matches.with_columns(player_id=f"{side}_id", won=side == "winner")
        for side in ("winner", "loser")
    ).sort("sequence", "won")
    players = sides["player_id"].unique(maintain_order=True)
    row = sides["player_id"].replace_strict(players, range(len(players))).to_numpy()
    column = sides.select(pl.int_range(pl.len()).over("player_id")).to_series().to_numpy()

    def padded(values: pl.Expr) -> Floats:
        grid = np.zeros((len(players), column.max() + 1))
        grid[row, column] = sides.select(values).to_series().to_numpy()
        return grid

    q, y = padded(pl.col("q")), padded(pl.col("y"))
    scores = score_seasons(q, y)
    month = padded(pl.col("date").dt.month_start().cast(pl.Int32)).astype(np.int64)
    clusters = find_clusters(q, y, month)
    p_elo = pl.col("p_elo")
    elo_q = padded(pl.min_horizontal(p_elo, 1 - p_elo))
    # Where Elo has no favourite, half an upset is both expected and counted.
    elo_y = padded(((0.5 - p_elo).sign() + 1) / 2)
    elo_brier = brier_excess(elo_q, elo_y) * (elo_q != 0.5)

    found = pl.lit(pl.Series(clusters.found))
    table = pl.DataFrame(
        {
            "player_id": players,
            "verdict": scores.verdict,
            "matches": scores.matches,
            "upsets": scores.upsets,
            "upsets_scored": padded(pl.col("y") * pl.col("won")).sum(axis=1).astype(np.int64),
            "expected": scores.expected,
            "band_low": scores.band_low,
            "band_high": scores.band_high,
            "band_path": [
                str(path[:length].tolist())
                for path, length in zip(scores.band_path, scores.matches, strict=True)
            ],
            "percentile": scores.percentile,
            "chance_outside": scores.chance_outside,
            "brier_delta": scores.brier_delta,
            "brier_margin": scores.brier_margin,
            "elo_extra": (elo_y - elo_q).sum(axis=1),
            "elo_brier_delta": elo_brier.sum(axis=1) / scores.matches,
        }
    ).with_columns(
        cluster_month=pl.when(found).then(pl.Series(clusters.month).cast(pl.Date)),
        cluster_upsets=pl.when(found).then(pl.Series(clusters.upsets)),
    )
    return _ranked(table)


def _ranked(table: pl.DataFrame) -> pl.DataFrame:
    group = pl.col("verdict").cast(pl.Enum([*Reading.values(), ""]))
    return table.sort(group, "percentile", maintain_order=True).with_columns(
        rank=pl.when(pl.col("verdict") != "").then(pl.int_range(1, pl.len() + 1))
    )

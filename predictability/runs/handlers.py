"""Runs whose parameters differ from those of the pipeline step behind them."""

from predictability.pipeline.recompute import RecomputeReport, recompute
from predictability.progress import Progress


def recompute_tour(tour: str, progress: Progress, season: int | None = None) -> RecomputeReport:
    return recompute([tour], season, progress)

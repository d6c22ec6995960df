"""Fill an empty database with simulated tours, through the real import, model and scoring."""

from datetime import date

from django.utils import timezone

from predictability.pipeline.import_results import import_results
from predictability.pipeline.recompute import recompute
from predictability.progress import Progress, portion, silent
from predictability.simulation.circuit import Size
from predictability.simulation.files import DEMO, results_files


def load_demo(progress: Progress = silent, size: Size = DEMO, today: date | None = None) -> None:
    progress("Simulating two tours", 0)
    files = list(results_files(today or timezone.now().date(), size))
    import_results(files, progress=portion(progress, 0.1, 0.4))
    recompute(progress=portion(progress, 0.4, 1))

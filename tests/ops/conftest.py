import pytest

from predictability.pipeline.import_results import import_results
from predictability.pipeline.recompute import recompute
from tests.ops.results import tiny_files
from tests.ops.source import Source


@pytest.fixture
def tiny_site(db):
    import_results(list(tiny_files().items()))
    recompute()


@pytest.fixture
def source(settings, monkeypatch):
    monkeypatch.setattr("predictability.sources.tennismylife.BACK_OFF_SECONDS", (0, 0))
    with Source() as server:
        settings.TENNIS_RESULTS_URL = server.url
        yield server

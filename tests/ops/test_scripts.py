"""The environment that scripts/run makes, with a pip that is a stand-in."""

import runpy

import pytest

from tests.ops.stack import ROOT


@pytest.fixture
def checkout(tmp_path):
    """Returns a function that prepares the environment, and tells which steps it took."""
    (tmp_path / "scripts").mkdir()
    script = tmp_path / "scripts/environment.py"
    script.write_text((ROOT / "scripts/environment.py").read_text())
    (tmp_path / "requirements.txt").write_text("one")
    (tmp_path / "requirements-dev.txt").write_text("two")
    prepare = runpy.run_path(str(script))["prepare"]

    def steps(requirements="requirements.txt", interrupt=False):
        taken = []

        def call(python, flag, module, *arguments):
            taken.append(module)
            prepare.__globals__["PYTHON"].parent.mkdir(parents=True, exist_ok=True)
            prepare.__globals__["PYTHON"].touch()
            if interrupt and module == "pip":
                raise KeyboardInterrupt

        prepare.__globals__["call"] = call
        prepare(requirements)
        return taken

    return steps


def test_run_and_test_share_one_environment_that_is_installed_once(checkout):
    assert checkout() == ["venv", "pip"]
    assert checkout() == []
    assert checkout("requirements-dev.txt") == ["pip"]
    assert checkout() == checkout("requirements-dev.txt") == []


def test_changed_requirements_rebuild_it(checkout, tmp_path):
    checkout("requirements-dev.txt")
    (tmp_path / "requirements.txt").write_text("three")
    assert checkout() == ["venv", "pip"]


def test_an_interrupted_install_is_thrown_away(checkout):
    checkout()
    with pytest.raises(KeyboardInterrupt):
        checkout("requirements-dev.txt", interrupt=True)
    assert checkout() == ["venv", "pip"]

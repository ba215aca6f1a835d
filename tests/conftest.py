import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

pytest_plugins = ["pytester"]


@pytest.fixture
def cli(tmp_path):
    """Run `verify ARGS` as a user would, in an empty folder."""

    def run(*args, stdin=None):
        command = [sys.executable, "-m", "verify", *map(str, args)]
        return subprocess.run(
            command, cwd=tmp_path, input=stdin, capture_output=True, encoding="utf-8", timeout=600
        )

    return run


@pytest.fixture(scope="session")
def shared():
    """Reference data and cases that are kept outside the project."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the reference data are not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def coq():
    if shutil.which("coqc") is None:
        pytest.skip("Coq is not installed")

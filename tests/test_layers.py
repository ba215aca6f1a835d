import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import verify

ROOT = Path(__file__).resolve().parents[1]


def test_imports_point_one_way(monkeypatch):
    linter = pytest.importorskip("importlinter.cli", reason="import-linter is in the dev extra")
    monkeypatch.chdir(ROOT)
    assert linter.lint_imports(no_cache=True) == 0


def test_only_the_command_line_prints_or_exits():
    for file in (ROOT / "verify").rglob("*.py"):
        if "cli" not in file.relative_to(ROOT).parts:
            text = file.read_text(encoding="utf-8")
            assert not re.search(r"^\s*(print|sys\.exit|click\.\w+)\(", text, re.MULTILINE), file


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, verify.cli; print(*{'sympy', 'numpy', 'flint'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_every_public_name_loads():
    assert all(callable(getattr(verify, name)) for name in verify.__all__)


def test_the_architecture_counts_the_trusted_lines_truly(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8").replace(",", "")
    for name, (every, written) in import_module("trusted").counts().items():
        stated = re.search(rf"^\| {name} \| (\d+) \| (\d+) \|$", page, re.MULTILINE)
        assert tuple(map(int, stated.groups())) == pytest.approx((written, every), rel=0.02), name

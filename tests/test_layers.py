import re
import subprocess
import sys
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

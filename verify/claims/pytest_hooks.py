"""The pytest plugin: each claim is one test.

The wheel installs this file as a top-level module too, and pytest loads that copy. It imports
nothing from `verify` until it meets a claim, so a project without claims is left as it was, even
one with a `verify.py` of its own.
"""

import re
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

_SIGNS_OF_CLAIMS = (
    re.compile(rb"^[ \t]*(from|import) verify\b", re.MULTILINE),
    re.compile(rb"^[ \t]*(@(\w+\.)*(claim|refuted)|(\w+ = )?(\w+\.)*cited)\(", re.MULTILINE),
)


def _collects_tests(node: object) -> bool:
    """The collector of `--doctest-modules` is a Module too, but it sees only docstrings."""
    doctests = any(kind.__name__.startswith("Doc") for kind in type(node).__mro__)
    return isinstance(node, pytest.Module) and not doctests


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Generator[None, Any, Any]:
    """Collect a file of claims, whatever its name."""
    found = yield
    if file_path.suffix != ".py" or any(map(_collects_tests, found)):
        return found
    try:
        text = file_path.read_bytes()
    except OSError:
        return found
    if all(sign.search(text) for sign in _SIGNS_OF_CLAIMS):
        return [*found, pytest.Module.from_parent(parent, path=file_path)]
    return found


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> Any:
    member = obj[0] if name == "__claims__" and type(obj) is list and obj else obj
    if (type(member).__module__, type(member).__name__) != ("verify.claims.model", "Claim"):
        return None
    from verify.claims.pytest_items import items

    return items(collector)

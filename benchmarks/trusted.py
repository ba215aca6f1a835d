"""How many lines a referee must read to trust each test, counted by following imports."""

import ast
from pathlib import Path

from measure import at_most, finish

from verify.kernel.recheck import TESTS

ROOT = Path(__file__).resolve().parents[1]


def imported(module: str, found: set[Path]) -> set[Path]:
    """The files of a module, of its packages, and of all that they import from this project."""
    parts = module.split(".")
    for depth in range(2, len(parts) + 1):
        stem = ROOT.joinpath(*parts[:depth])
        file = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
        if parts[0] == "verify" and file.exists() and file not in found:
            found.add(file)
            for node in ast.parse(file.read_bytes()).body:
                for alias in node.names if isinstance(node, ast.ImportFrom) else ():
                    imported(f"{node.module}.{alias.name}", found)
    return found


def lines(files: set[Path]) -> tuple[int, int]:
    """All lines, and those that are not blank."""
    text = [line for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    return len(text), sum(1 for line in text if line.strip())


def counts() -> dict[str, tuple[int, int]]:
    found = {
        name: lines(imported(f"verify.kernel.checks.{test.check.split(':')[0]}", set()))
        for name, test in TESTS.items()
    }
    return found | {"the whole kernel": lines(set((ROOT / "verify/kernel").rglob("*.py")))}


if __name__ == "__main__":
    for name, (every, written) in counts().items():
        print(f"| {name} | {written:,} | {every:,} |")
    at_most("the lines behind a ridge witness, less blank ones", counts()["ridge"][1], 950, "lines")
    finish()

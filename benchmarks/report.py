"""The full report, mutants included: how long it takes to build, and how large it is."""

import tempfile
from pathlib import Path

from measure import at_most, command, finish

with tempfile.TemporaryDirectory() as folder:
    wall, _ = command("report", folder)
    size = sum(file.stat().st_size for file in Path(folder).rglob("*") if file.is_file())

at_most("verify report: time", wall, 60, "s")
at_most("verify report: size", size / 1e6, 15, "MB")
finish()

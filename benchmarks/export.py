"""`--coq`: how long coqc takes over an exported file, alone in a folder.

It needs Coq. On Debian: apt-get install coq libcoq-coquelicot libcoq-interval
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import at_most, command, finish, seconds

CASES = {
    "a polynomial log density": ("bayes", "--log-density", "-y^2/4 + 1e-30 y^3"),
    "a polynomial rule": ("bayes", "--rule", "y + y^3", "--sigma", "sqrt(2)"),
    "a Cauchy density, by a long witness": ("bayes", "--density", "1/(25 + y^2)"),
    "a smooth rule": ("bayes", "--rule", "tanh(2y)"),
    "SCAD": ("bayes", "--rule", "scad(y, 1)"),
    "sides that touch": ("prove", "tanh(x) < x", "--where", "0 < x < 3"),
    "a disc": ("prove", "sqrt(1 - x^2 - y^2) + x + y < 1.8", "--where", "x^2 + y^2 <= 1"),
}

if shutil.which("coqc") is None:
    sys.exit("There is no coqc. On Debian: apt-get install coq libcoq-coquelicot libcoq-interval")
for name, arguments in CASES.items():
    with tempfile.TemporaryDirectory() as folder:
        writing, _ = command(*arguments, "--coq", str(Path(folder) / "out.v"))
        checking = seconds(lambda: subprocess.run(["coqc", "out.v"], cwd=folder, check=True), 1)
    at_most(f"coqc on {name}, which took {writing:.1f} s to write", checking, 30, "s")
finish()

"""`verify prove` as a whole command: on the inequalities of papers, and against CoqInterval.

The comparison needs coqc and CoqInterval. On Debian: apt-get install coq libcoq-interval
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import at_least, at_most, command, finish, seconds

UNIT = "0 < p < 1, 0 < q < 1"
DIVERGENCE = "p log(p/q) + (1 - p) log((1 - p)/(1 - q))"
CASES = [
    ("1 + x <= exp(x)", "", "true"),
    ("log(1 + x) <= x (6 + x)/(6 + 4x)", "x > -1", "true"),
    ("cosh(x) <= exp(x^2/2)", "", "true"),
    ("2 phi(x)/(x + sqrt(x^2 + 4)) < 1 - Phi(x)", "x >= 0", "true"),
    ("3x < 2 sin(x) + tan(x)", "0 < x < pi/2", "true"),
    ("exp(d)/(1 + d)^(1 + d) <= exp(-d^2/(2 + d))", "d >= 0", "true"),
    ("|Phi(x) - sigmoid(1.7 x)| < 0.01", "", "true"),
    ("(1 + x)^r >= 1 + r x", "x > -1, r >= 1", "true"),
    ("(a x + b y)^2 <= (a^2 + b^2) (x^2 + y^2)", "", "true"),
    (f"2 (p - q)^2 <= {DIVERGENCE}", UNIT, "true"),
    ("log(1 - p + p exp(t)) - p t <= t^2/8", "0 <= p <= 1", "true"),
    (f"2.01 (p - q)^2 <= {DIVERGENCE}", UNIT, "false"),
    ("x^500 > exp(x)", "x >= 2", "false"),
    ("exp(-1e10 (x - 2/7)^2) < 1/2", "", "false"),
]
# An error, its bound as a power of ten, and the interval. Coq and `verify` read each error alike.
APPROXIMATIONS = {
    "exp": ("exp(x) - (1 + x + x^2/2 + x^3/6 + x^4/24 + x^5/120 + x^6/720)", 10, "-1/8", "1/8"),
    "sin": ("sin(x) - (x - x^3/6 + x^5/120 - x^7/5040 + x^9/362880)", 10, "-1/2", "1/2"),
    "ln": ("ln(1 + x) - 3*x*(2 + x)/(6 + 6*x + x^2)", 6, "0", "1/8"),
}
COQ = """From Coq Require Import Reals.
From Interval Require Import Tactic.
Open Scope R_scope.
Goal forall x, {low} <= x <= {high} -> Rabs ({error}) <= 1/10^{digits}.
Proof. intros. interval with (i_bisect x, i_taylor x). Qed.
"""


def prove(statement: str, where: str, verdict: str = "true") -> float:
    return command("prove", statement, "--where", where, "--expect", verdict)[0]


def coq(source: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "bound.v").write_text(source, encoding="utf-8")
        return seconds(lambda: subprocess.run(["coqc", "bound.v"], cwd=folder, check=True), 1)


times = [statistics.median(prove(*case) for _ in range(3)) for case in CASES]
at_most("prove, the slowest", max(times), 5, "s")
at_most("prove, the median", statistics.median(times), 1, "s")

if shutil.which("coqc") is None:
    print("There is no coqc. On Debian: apt-get install coq libcoq-interval", file=sys.stderr)
    finish()
for name, (error, digits, low, high) in APPROXIMATIONS.items():
    source = COQ.format(error=error, digits=digits, low=low, high=high)
    problem = f"|{error}| <= 1e-{digits}", f"{low} <= x <= {high}"
    turns = [(coq(source), prove(*problem)) for _ in range(7)]  # so that both meet the same noise
    theirs, ours = map(statistics.median, zip(*turns, strict=True))
    label = f"prove, error of an approximation to {name}: {ours:.2f} s, and coqc {theirs:.2f} s"
    at_least(label, theirs / ours, 5, "times as fast")
finish()

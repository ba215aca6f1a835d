"""How long a verdict and a recheck take. Run: python benchmarks/bayes.py"""

import random
import statistics
import tempfile
from itertools import count
from pathlib import Path

from measure import at_most, command, finish, seconds

from verify.decide import is_bayes

# The option, the formula, σ, and the verdict.
CASES = [
    ("log-density", "-(y + 2)^2/10", "1", "bayes"),
    ("log-density", "-y^2/18", "3", "bayes"),
    ("log-density", "-y^2/6", "2", "not-bayes"),
    ("log-density", "y^2/10", "1", "generalized-bayes"),
    ("log-density", "-y^2/6 - y^6/1000", "1", "not-bayes"),
    ("log-density", "-y^2/3 + 1e-200*y^5", "1", "not-bayes"),
    ("log-density", "log(1 + exp(2*y)) - y^2/2", "1", "bayes"),
    ("log-density", "-abs(y - 1)/2", "1", "not-bayes"),
    ("log-density", "exp(y/2) - y^2/2", "1", "generalized-bayes"),
    ("density", "cauchy(y, 30)", "1", "not-bayes"),
    ("density", "logistic(y, 2)", "1", "not-bayes"),
    ("density", "student_t(y, 4, 2)", "1", "not-bayes"),
    ("density", "exp(-y^2/6)/(1e8 + y^2)", "1", "not-bayes"),
    ("density", "(y - 1)^2*exp(-y^2/6)", "1", "not-bayes"),
    ("density", "(y^4 + 4*y^2 + 12)*exp(-y^2/4)", "1", "bayes"),
    ("density", "(y^4 + 4*y^2 + 12 - 1e-30)*exp(-y^2/4)", "1", "not-bayes"),
    ("density", "phi(y, 0, 3) + phi(y, 1, 0.99)", "1", "not-bayes"),
    ("density", "phi(y)*(cosh(3*y) + cosh(y) - 1e-9)", "1", "not-bayes"),
    ("density", "2*phi(y, 0, sqrt(5)) - phi(y, 0, sqrt(2))", "1", "bayes"),
    ("density", "exp(-y^2/4)*(1 + exp(-1)*cos(y))", "1", "bayes"),
    ("density", "Phi(y/2) - Phi((y - 5)/2)", "2", "bayes"),
    ("density", "exp(-2*y)*Phi(y - 2) + exp(2*y)*Phi(-y - 2)", "1", "bayes"),
    ("density", "(1 - exp(-(y - 1)^2/2))/(y - 1)^2", "1", "bayes"),
    ("rule", "0.8*y + 1", "1", "bayes"),
    ("rule", "y - 3", "2", "generalized-bayes"),
    ("rule", "3*tanh(3*y - 1)", "1", "bayes"),
    ("rule", "tanh(y)/2", "1", "not-bayes"),
    ("rule", "y/2 + 2*y/(y^2 + 5)", "1", "bayes"),
    ("rule", "y - 3*y/(2 + y^2)", "1", "not-bayes"),
    ("rule", "y/2 + y^5/100", "1", "not-bayes"),
    ("rule", "scad(y, 1)", "1", "not-bayes"),
    ("rule", "james_stein_plus(y, 2)", "1", "not-bayes"),
    ("rule", "sign(y)*tanh(abs(y))", "1", "bayes"),
]


def polynomial(degree: int, leading: str) -> float:
    """The median time to a certificate, on a new text each time so that no cache helps."""
    draw, serial = random.Random(degree).randint, count()
    lower = " + ".join(f"{draw(-99, 99)}/{draw(1, 99)}*y^{k}" for k in range(1, degree))

    def certify() -> None:
        assert is_bayes(log_density=f"{leading}*y^{degree} + {lower} + {next(serial)}").certificate

    return seconds(certify)


def mixture(terms: int) -> float:
    draw = random.Random(terms)
    text = " + ".join(f"exp(-(y - {draw.uniform(0, 9)})^2/2.6)" for _ in range(terms))

    def decide() -> None:
        assert is_bayes(density=text, budget=600).verdict == "bayes"

    return seconds(decide, repeats=1)


def main() -> None:
    leading = ("-1", "1e-300", "-1e-300")
    low = max(polynomial(degree, b) for degree in range(3, 13) for b in leading)
    at_most("a polynomial's certificate, the slowest to degree 12", 1000 * low, 10, "ms")
    high = max(polynomial(200, b) for b in leading)
    at_most("a polynomial's certificate at degree 200", high, 1, "s")

    verdicts, rechecks = [], []
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "witness.json")
        for kind, formula, sigma, verdict in CASES:
            saving = ("--certificate", path) if verdict != "undecided" else ()
            options = (f"--{kind}", formula, "--sigma", sigma, "--expect", verdict, *saving)
            verdicts.append(command("bayes", *options)[0])
            if saving:
                rechecks.append(command("recheck", path)[0])
    at_most(f"verify bayes, the slowest of {len(CASES)} cases", max(verdicts), 5, "s")
    at_most("verify bayes, their median", statistics.median(verdicts), 1, "s")
    at_most(f"verify recheck, the slowest of {len(rechecks)}", max(rechecks), 0.5, "s")

    short, long = mixture(1000), mixture(4000)
    at_most("a mixture of 4,000 normals", long, 15, "s")
    at_most("4,000 normals, against 1,000", long / short, 5, "times")
    finish()


if __name__ == "__main__":
    main()

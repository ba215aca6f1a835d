"""Rules and marginals from the literature on shrinkage that are not Bayes, as whole commands."""

import statistics

from measure import at_most, command, finish

PUBLISHED = [
    ("--density", "voigt(y, 0.9, 1)"),
    ("--density", "(1 - exp(-y^2))/y^2"),
    ("--density", "dawson(y)/y"),
    ("--density", "abs(y) besselk(1, abs(y))"),
    ("--rule", "x - 2x/(1 + x^2)"),
    ("--rule", r"y - \frac{2y}{1+y^2}"),
    ("--rule", "y I(|y| > 2)"),
    ("--rule", "relu(y)"),
    ("--rule", "softplus(y)"),
]
WITH_INTEGRALS = [
    ("--density", "integral(exp(-k y^2/2)/sqrt(1.02 - k), k, 0, 1.02)"),
    ("--density", "integral(phi(y, 0, sqrt(v)) exp(-v), v, 0, inf)"),
    ("--density", "integral(phi(y - t, 0, 0.9) student_t(t, 3), t, -inf, inf)"),
    ("--density", "sum(phi(y - k, 0, 0.9)/(1 + k^2), k, -inf, inf)"),
    ("--rule", "y - y integral(k exp(-k y^2/2), k, 0, 2)/integral(exp(-k y^2/2), k, 0, 2)"),
]


def convicted(cases: list[tuple[str, str]]) -> list[float]:
    return [command("bayes", *case, "--expect", "not-bayes")[0] for case in cases]


if __name__ == "__main__":
    times = convicted(PUBLISHED)
    at_most("a published formula convicted, the median", statistics.median(times), 1, "s")
    at_most("a published formula convicted, the slowest", max(times), 5, "s")
    at_most("an integral or a sum convicted, the slowest", max(convicted(WITH_INTEGRALS)), 5, "s")
    finish()

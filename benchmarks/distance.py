"""The distance from Bayes: how close its bounds come, and how long they take."""

import time

from measure import at_most, finish

from verify.decide.nearest import distance

CASES = {
    "cubic, ε = 0.01": {"rule": "y/2 - 0.04y^3", "interval": (-3, 3)},
    "cubic, ε = 0.003": {"rule": "y/2 - 0.012y^3", "interval": (-3, 3)},
    "soft threshold": {"rule": "soft(y, 1)", "interval": (-5, 5)},
    "hard threshold": {"rule": "hard(y, 2)", "interval": (-30, 30)},
    "Cauchy marginal": {"density": "1/(4 + y^2)", "interval": (-6, 6)},
}

for name, case in CASES.items():
    start = time.perf_counter()
    found = distance(**case)
    at_most(f"distance, {name}: time", time.perf_counter() - start, 2, "s")
    at_most(f"distance, {name}: gap", 100 * (found.upper / found.lower - 1), 5, "%")
finish()

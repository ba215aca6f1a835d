"""The adaptive claims, `verify adapt`, and the blocked model against plain coordinates."""

import numpy as np
from measure import at_least, at_most, command, finish, seconds

from verify.sequence import Model, empirical, from_formula, hyperposterior

N, REPETITIONS = 1e6, 200


def plain() -> float:
    """The baseline: 4,000 coordinates, α in steps of 0.005, one repetition at a time."""
    rng, j = np.random.default_rng(0), np.arange(1.0, 4001)
    variances = j ** (-1 - 2 * np.arange(0.25, 5.001, 0.005)[:, None]) + 1 / N
    penalties, precisions = np.log(variances).sum(axis=1), 1 / variances
    errors = []
    for _ in range(REPETITIONS):
        y = j**-1.5 + rng.standard_normal(len(j)) / np.sqrt(N)
        best = np.argmin(penalties + precisions @ y**2)
        errors.append(np.linalg.norm((1 - precisions[best] / N) * y - j**-1.5))
    return float(np.mean(errors))


def blocked() -> float:
    data = Model(TRUTH, N).observe(REPETITIONS, np.random.default_rng(0))
    return float(empirical(hyperposterior(data)).error.mean())


if __name__ == "__main__":
    TRUTH = from_formula("j^(-1.5)")
    if abs(blocked() / plain() - 1) > 0.02:
        raise RuntimeError("the blocked model and the baseline disagree")
    ratio = seconds(plain, 3) / seconds(blocked)
    at_least("empirical Bayes, 200 data sets, against plain coordinates", ratio, 5, "times")

    time, memory = command("run", "adaptive")
    at_most("the adaptive claims", time, 20, "s")
    at_most("the adaptive claims, largest process", memory, 500, "MB")
    for truth, sizes in (("j^(-1.5)", "1e4,1e6"), ("sin(j)*j^(-0.51)", "1e12")):
        time, memory = command("adapt", "--truth", truth, "--n", sizes)
        at_most(f"`verify adapt` on {truth} at n = {sizes}", time, 5, "s")
    at_most("the second of these, memory", memory, 500, "MB")
    finish()

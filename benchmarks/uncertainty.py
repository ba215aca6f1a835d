"""Whether the fits' errors are honest: python benchmarks/uncertainty.py

Each line gives the worst method. A method counts on the data sets that it can fit.
"""

from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from measure import at_least, at_most, finish

from verify.estimators import compare, fit

EFFECTS = {
    "normal": lambda random, n: random.normal(0, 1, n),
    "heavy-tailed": lambda random, n: random.standard_t(3, n),
    "skewed": lambda random, n: random.exponential(1.5, n),
    "two-point": lambda random, n: random.choice([-2.0, 2.0], n),
    "sparse": lambda random, n: (random.random(n) < 0.1) * random.normal(0, 3, n),
}
SHARP = {
    "two points far apart": lambda random, n: random.choice([-3.0, 3.0], n),
    "sparse at one point": lambda random, n: 4.0 * (random.random(n) < 0.05),
}
RATES = {
    "gamma": lambda random, n: random.gamma(2, 1.5, n),
    "two-point": lambda random, n: random.choice([1.0, 6.0], n),
}
TRENDS = {
    "two groups": lambda random, se: 1.5 * (se == 1),
    "linear": lambda random, se: 2 * se + random.normal(0, 0.3, len(se)),
    "curved": lambda random, se: 2 * np.sin(2 * np.log(se)) + random.normal(0, 0.3, len(se)),
}
REPEATS = {10: 50, 50: 25, 1000: 4}


def standard_errors(random, n):
    return np.exp(random.uniform(-1, 1, n))


def trial(noise, name, n, seed):
    """For each method and row: covered by the interval, by 1.96 sd, sd², and squared error."""
    random = np.random.default_rng([n, seed])
    truth = (RATES if noise == "counts" else EFFECTS | SHARP)[name](random, n)
    se = None if noise in ("equal noise", "counts") else standard_errors(random, n)
    if noise == "spread proportional to the noise":
        truth *= se
    y = (
        random.poisson(truth)
        if noise == "counts"
        else random.normal(truth, 1 if se is None else se)
    )
    methods = None if se is None else ["npmle", "hierarchical"]
    order, scores = np.argsort(np.abs(y - np.median(y))), {}
    for fitted in compare(y, methods, se=se, counts=noise == "counts").fits:
        mean, sd, lower, upper = fitted.estimate(y, se)
        inside, error = (lower <= truth) & (truth <= upper), np.abs(mean - truth)
        scores[fitted.method] = np.array([inside, error <= 1.96 * sd, sd**2, error**2])[:, order]
    return scores


def coverage(pool, noise, names, repeats):
    extreme = defaultdict(list)
    for name in names:
        for n, times in repeats.items():
            scores = defaultdict(list)
            for job in [pool.submit(trial, noise, name, n, seed) for seed in range(times)]:
                for method, table in job.result().items():
                    scores[method].append(table.mean(axis=1))
                    extreme[method].append(table[:2, -1])
            inside, near, variance, error = np.array([np.mean(s, 0) for s in scores.values()]).T
            design = f"{noise}, {name}, n = {n:,}"
            at_least(f"{design}: the 95% interval covers", 100 * inside.min(), 90, "%")
            at_least(f"{design}: mean ± 1.96 sd covers", 100 * near.min(), 90, "%")
            ratio = np.sqrt(variance / error).max()
            at_most(f"{design}: sd over the true error", ratio, 1.25 if n > 200 else 1.6, "")
    inside, near = 100 * np.min([np.mean(hits, axis=0) for hits in extreme.values()], axis=0)
    at_least(f"{noise}, the most extreme value: the interval covers", inside, 85, "%")
    at_least(f"{noise}, the most extreme value: mean ± 1.96 sd covers", near, 85, "%")


def losses(name, n, seed):
    """The squared error of the default fit, of the independent fit, and of the raw values."""
    random = np.random.default_rng([n, seed])
    se = np.where(np.arange(n) % 10, 0.1, 1) if name == "two groups" else standard_errors(random, n)
    truth = TRENDS[name](random, se) if name in TRENDS else EFFECTS[name](random, n)
    y = random.normal(truth, se)
    means = [fit(y, se=se, independent=flag).posterior_mean(y, se) for flag in (False, True)]
    return np.mean((np.array([*means, y]) - truth) ** 2, axis=1)


def dependence(pool):
    for name in [*TRENDS, *EFFECTS]:
        for n, times in {100: 10, 1000: 3}.items():
            jobs = [pool.submit(losses, name, n, seed) for seed in range(times)]
            default, independent, raw = np.mean([job.result() for job in jobs], axis=0)
            if name in TRENDS:
                at_most(f"{name} in se, n = {n:,}: error over the raw", default / raw, 0.5, "")
            else:
                label = f"{name}, free of se, n = {n:,}: error over that of --independent"
                at_most(label, default / independent, 1.05, "")


if __name__ == "__main__":
    with ProcessPoolExecutor(2) as workers:
        coverage(workers, "equal noise", EFFECTS, REPEATS)
        coverage(workers, "unequal noise", ["normal", "sparse"], {10: 30, 50: 10, 1000: 2})
        coverage(workers, "equal noise", SHARP, {1000: 8})
        coverage(workers, "spread proportional to the noise", ["normal"], {100: 20})
        coverage(workers, "counts", RATES, {10: 30, 50: 10, 1000: 3})
        dependence(workers)
    finish()

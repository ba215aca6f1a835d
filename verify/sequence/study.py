"""Both methods on one truth, at several sample sizes: what `verify adapt` reports."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass

import numpy as np
from scipy.special import betaincinv

from verify.errors import BadInput
from verify.sequence.likelihood import Hyperposterior, hyperposterior
from verify.sequence.model import ALPHA_RANGE, Model
from verify.sequence.posterior import LEVEL, Balls, empirical, hierarchical
from verify.sequence.tails import PolishedTail, SelfSimilarity, polished_tail, self_similarity
from verify.sequence.truth import Truth

Method = Callable[[Hyperposterior], Balls]

METHODS: dict[str, Method] = {"empirical": empirical, "hierarchical": hierarchical}
BATCH = 250  # repetitions held in memory at once
MOST_REPETITIONS, MOST_SIZES = 100_000, 50


@dataclass(frozen=True)
class Result:
    """One method at one n. Each figure is a mean over repetitions, with its standard error."""

    n: float
    method: str
    alpha: float
    alpha_se: float
    error: float
    error_se: float
    radius: float  # after inflation
    radius_se: float
    coverage: float
    coverage_interval: tuple[float, float]
    inflation_needed: float  # the least with which 95% of these balls would hold the truth
    at_lowest_alpha: float  # the share of repetitions in which α̂ is at that end of its range
    at_highest_alpha: float


@dataclass(frozen=True)
class Study:
    truth: Truth
    inflation: float
    repetitions: int
    seed: int
    models: tuple[Model, ...]
    results: tuple[Result, ...]
    polished_tail: PolishedTail
    self_similarity: SelfSimilarity

    def as_json(self) -> dict[str, object]:
        def strict(test: PolishedTail | SelfSimilarity) -> dict[str, object]:
            fields = {key: x if math.isfinite(x) else None for key, x in asdict(test).items()}
            return {"holds": test.holds, **fields}

        return {
            "truth": self.truth.name,
            "energy": self.truth.energy,
            "energy_doubt": self.truth.doubt,
            "skipped_lines": self.truth.skipped,
            "level": LEVEL,
            "inflation": self.inflation,
            "repetitions": self.repetitions,
            "seed": self.seed,
            "alpha_range": self.models[0].alpha_range,
            "results": [asdict(result) for result in self.results],
            "polished_tail": strict(self.polished_tail),
            "self_similarity": strict(self.self_similarity),
        }


def adapt(
    truth: Truth,
    sizes: Sequence[float],
    *,
    inflation: float = 1.0,
    repetitions: int = 200,
    seed: int = 0,
    alpha_range: tuple[float, float] = ALPHA_RANGE,
    resolution: int = 64,
    advance: Callable[[str], None] = lambda _: None,
) -> Study:
    """Simulate both methods on the same data. `advance` is called after each batch."""
    if not 1 <= len(sizes) <= MOST_SIZES:
        raise BadInput(f"give between 1 and {MOST_SIZES} values of n, not {len(sizes)}")
    if not 0 < inflation <= 1e6:
        raise BadInput(f"the inflation must be positive and at most 1e6, not {inflation:g}")
    if not 2 <= repetitions <= MOST_REPETITIONS:
        raise BadInput(f"repetitions must lie between 2 and {MOST_REPETITIONS}, not {repetitions}")
    if seed < 0:
        raise BadInput(f"the seed must not be negative, and is {seed}")
    models = tuple(Model(truth, float(n), alpha_range, resolution) for n in sizes)
    results = []
    for model in models:
        # Each n has a stream of its own, so that its row does not depend on the others asked for.
        rng = np.random.default_rng([seed, *model.n.as_integer_ratio()])
        batches: dict[str, list[Balls]] = {name: [] for name in METHODS}
        for done in range(0, repetitions, BATCH):
            fit = hyperposterior(model.observe(min(BATCH, repetitions - done), rng))
            for name, method in METHODS.items():
                batches[name].append(method(fit))
            advance(f"n = {model.n:g}")
        chosen = np.concatenate([balls.alpha for balls in batches["empirical"]])
        ends = [float(np.mean(chosen == end)) for end in alpha_range]
        results += [_summary(model, name, batches[name], inflation, *ends) for name in METHODS]
    tests = polished_tail(truth), self_similarity(truth)
    return Study(truth, inflation, repetitions, seed, models, tuple(results), *tests)


def binomial_interval(successes: int, trials: int, level: float = 0.95) -> tuple[float, float]:
    """Clopper and Pearson's interval, which has at least the stated level at every proportion."""
    side, failures = (1 - level) / 2, trials - successes
    return (
        float(betaincinv(successes, failures + 1, side)) if successes else 0.0,
        float(betaincinv(successes + 1, failures, 1 - side)) if failures else 1.0,
    )


def _summary(
    model: Model, method: str, batches: list[Balls], inflation: float, lowest: float, highest: float
) -> Result:
    alpha, error, radius = np.hstack([(b.alpha, b.error, inflation * b.radius) for b in batches])
    trials = len(error)

    def mean(values: np.ndarray) -> tuple[float, float]:
        return float(values.mean()), float(values.std(ddof=1) / math.sqrt(trials))

    def covered(extra_energy: float) -> int:
        return int(np.sum(error**2 + extra_energy <= radius**2))

    # Energy far out adds to the squared error as it stands, so the interval allows for its bounds.
    doubt = model.truth.doubt
    interval = (
        binomial_interval(covered(doubt), trials)[0],
        binomial_interval(covered(-doubt), trials)[1],
    )
    figures = *mean(alpha), *mean(error), *mean(radius)
    needed = inflation * float(np.quantile(error / radius, LEVEL, method="inverted_cdf"))
    return Result(model.n, method, *figures, covered(0) / trials, interval, needed, lowest, highest)

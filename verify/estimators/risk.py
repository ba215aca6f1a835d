"""Stein's unbiased estimate of the risk E(δ(y) − μ)², for a rule fitted to the same data.

Stein's lemma gives (δ − y)² + 2σ²·∂δ/∂y − σ², where ∂δ/∂y is a total derivative: moving an
observation also moves the fit. Leaving that part out flatters the most flexible method.
"""

import math
from collections.abc import Callable

import numpy as np

from verify.errors import BadInput
from verify.estimators.rules.rule import Rule
from verify.estimators.sample import Array, Sample, in_order, run_starts

NUDGE = 0.1  # in noise widths: enough to carry values across a histogram's bins
DRAWS = 3
MOST_REFITTED = 20_000
BIAS = 0.01  # the most that is put up with, as a share of the noise's variance


def fixed_rule_sure(rule: Rule, sample: Sample) -> float | None:
    """Unbiased for a continuous rule that was chosen without these data. σ²δ′ is its variance.

    It is None where rounding would bias it.
    """
    if _rounding_matters(rule, sample):
        return None
    return sum(float(_terms(rule, *run).sum()) for run in sample.chunks()) / sample.n


def _terms(rule: Rule, y: Array, se: Array) -> Array:
    _, mean, variance = rule.posterior(y, se)
    return (mean - y) ** 2 + 2 * variance - se**2


def _rounding_matters(rule: Rule, sample: Sample) -> bool:
    """Stein's lemma needs normal noise, under which no two values are equal.

    Rounding to a step w adds w²/12 to the noise's variance. It also shows the rule only at the
    multiples of w, where a rule that ripples with that period has a slope unlike its mean slope.
    """
    starts = run_starts(sample.y)
    ties = np.diff(starts, append=sample.n)
    if ties.max() == 1:
        return False
    step = np.diff(sample.y[starts]).min() if len(starts) > 1 else np.inf
    # A marginal density is at most 1/σ√(2π), so equal values stand for a range this wide.
    widths = np.maximum(step, math.sqrt(math.tau) * sample.sigma * (ties - 1) / sample.n)
    allowed = BIAS * float(np.mean(sample.se**2))
    if ties @ widths**2 / (12 * sample.n) > allowed:
        return True
    some = slice(None, None, 1 + sample.n // 5000)
    y, se, quarter = sample.y[some], sample.se[some], widths.repeat(ties)[some] / 4
    at, left, right = (_terms(rule, y + side * quarter, se).mean() for side in (0, -1, 1))
    return bool(abs(at - (left + right) / 2) > allowed)


def optimism(estimator: Callable[[Sample], Rule], sample: Sample) -> float:
    """What the fit's dependence on the data adds, by refitting with random signs (Ye, 1998).

    It is 2σ²/n for each degree of freedom. These grow slowly with n, so those of a large sample
    are measured once, on a random part of it.
    """
    random, n, draws = np.random.default_rng(0), sample.n, DRAWS
    if n > MOST_REFITTED:
        rows = np.sort(random.choice(n, MOST_REFITTED, replace=False))
        sample, draws = in_order(sample.y[rows], sample.se[rows]), 1
    total = 0.0
    for _ in range(draws):
        direction = sample.se * random.choice([-1.0, 1.0], sample.n)
        up, down = (estimator(sample.moved(side * direction)) for side in (NUDGE, -NUDGE))
        _require_smooth(up, sample.moved(NUDGE * direction))
        change = [up.posterior(*run).mean - down.posterior(*run).mean for run in sample.chunks()]
        total += float(direction @ np.concatenate(change)) / (2 * NUDGE)
    return 2 * total / (draws * n)


def _require_smooth(rule: Rule, sample: Sample) -> None:
    """A nudge measures no derivative of a rule whose slope changes within it."""
    y, se = (column[:: 1 + sample.n // 5000] for column in (sample.y, sample.se))
    left, right = (rule.posterior(y + side * se, se).mean for side in (-NUDGE, NUDGE))
    error = np.mean(rule.posterior(y, se).variance - se * (right - left) / (2 * NUDGE))
    if abs(error) > (BIAS + len(y) ** -0.5) * np.mean(se**2) / 2:
        raise BadInput("the rule is too rough for the nudge")

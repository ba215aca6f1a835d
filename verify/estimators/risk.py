"""Stein's unbiased estimate of the risk E(δ(y) − μ)², for a rule fitted to the same data.

Stein's lemma gives (δ − y)² + 2σ²·∂δ/∂y − σ², where ∂δ/∂y is a total derivative: moving an
observation also moves the fit. Leaving that part out flatters the most flexible method.
"""

from collections.abc import Callable

import numpy as np

from verify.estimators.rules.rule import Rule
from verify.estimators.sample import Sample

NUDGE = 0.1  # in noise widths: enough to carry values across a histogram's bins
DRAWS = 3


def fixed_rule_sure(rule: Rule, sample: Sample) -> float:
    """Unbiased for a continuous rule that was chosen without these data. σ²δ′ is its variance."""
    total = 0.0
    for y, se in sample.chunks():
        _, mean, variance = rule.posterior(y, se)
        total += float(np.sum((mean - y) ** 2 + 2 * variance - se**2))
    return total / sample.n


def optimism(estimator: Callable[[Sample], Rule], sample: Sample) -> float:
    """What the fit's dependence on the data adds, by refitting with random signs (Ye, 1998)."""
    random = np.random.default_rng(0)
    total = 0.0
    for _ in range(DRAWS):
        direction = sample.se * random.choice([-1.0, 1.0], sample.n)
        up, down = (estimator(sample.moved(side * direction)) for side in (NUDGE, -NUDGE))
        change = [up.posterior(*run).mean - down.posterior(*run).mean for run in sample.chunks()]
        total += float(direction @ np.concatenate(change)) / (2 * NUDGE)
    return 2 * total / (DRAWS * sample.n)

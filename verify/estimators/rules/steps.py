"""A marginal whose c is piecewise linear, so that its rule is a step function."""

import math
from dataclasses import dataclass

import numpy as np

from verify.estimators.rules.rule import NormalRule, Posterior, exact
from verify.estimators.sample import Array
from verify.formula.reading import read_subject
from verify.kernel.subject import Subject


@dataclass(frozen=True, eq=False)
class StepRule(NormalRule):
    """Between knots j − 1 and j the rule is levels[j], and m is weight·N(levels[j], σ²)."""

    knots: Array
    levels: Array
    log_weights: Array
    sigma: float

    continuous = False

    def posterior(self, y: Array, se: Array) -> Posterior:
        piece = np.searchsorted(self.knots, y, side="right")
        z = (y - self.levels[piece]) / self.sigma
        log_m = self.log_weights[piece] - z * z / 2 - math.log(self.sigma * math.tau**0.5)
        return Posterior(log_m, self.levels[piece], np.zeros(len(y)))

    def subject(self) -> Subject:
        steps = zip(self.knots, self.levels, strict=False)
        parts = [*(f"y < {exact(knot)}, {exact(level)}" for knot, level in steps)]
        last = exact(self.levels[-1])
        formula = f"piecewise({', '.join(parts)}, {last})" if parts else last
        return read_subject("rule", formula, exact(self.sigma))

    def parameters(self) -> dict[str, object]:
        return {"knots": self.knots.tolist(), "levels": self.levels.tolist()}

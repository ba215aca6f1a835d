"""A marginal whose c is piecewise linear, so that its rule is a step function."""

import math
from dataclasses import dataclass

import numpy as np

from verify.estimators.rules.rule import NormalRule, Posterior, exact, spliced
from verify.estimators.sample import Array
from verify.kernel.expr import tree as t


@dataclass(frozen=True, eq=False)
class StepRule(NormalRule):
    """Between knots j − 1 and j the rule is levels[j], and m is weight·N(levels[j], σ²)."""

    knots: Array
    levels: Array
    log_weights: Array
    sigma: float

    kind, continuous = "rule", False

    def posterior(self, y: Array, se: Array) -> Posterior:
        piece = np.searchsorted(self.knots, y, side="right")
        z = (y - self.levels[piece]) / self.sigma
        log_m = self.log_weights[piece] - z * z / 2 - math.log(self.sigma * math.tau**0.5)
        return Posterior(log_m, self.levels[piece], np.zeros(len(y)))

    def formula(self) -> t.Node:
        return spliced(self.knots, [exact(level) for level in self.levels])

    def parameters(self) -> dict[str, object]:
        return {"knots": self.knots.tolist(), "levels": self.levels.tolist()}

"""The Bayes rule of a prior that is a mixture of normals."""

from dataclasses import dataclass

import numpy as np

from verify.estimators.blocks import PAIRS
from verify.estimators.hierarchy.components import Normals
from verify.estimators.rules.rule import NormalRule, Posterior, PriorRule, exactly, offset
from verify.estimators.sample import Array
from verify.kernel.expr import tree as t


@dataclass(frozen=True, eq=False)
class NormalPrior(PriorRule, NormalRule):
    """The noise is `sigma` unless stated."""

    components: Normals
    weights: Array
    sigma: float

    kind = "density"

    def posterior(self, y: Array, se: Array) -> Posterior:
        result, size = np.empty((3, len(y))), PAIRS // len(self.weights)
        for run in (slice(start, start + size) for start in range(0, len(y), size)):
            rows = y[run, None], se[run, None]
            logs = self.components.log_marginal(*rows) + np.log(self.weights)
            top = logs.max(axis=1, keepdims=True)
            joint = np.exp(np.maximum(logs - top, -200))
            m = joint.sum(axis=1, keepdims=True)
            result[:, run] = (
                (top + np.log(m))[:, 0],
                *self.components.given(*rows).moments(joint / m),
            )
        return Posterior(*result)

    def moments(self) -> tuple[float, float]:
        mean, variance = self.components.moments(self.weights)
        return float(mean), float(variance)

    def parameters(self) -> dict[str, object]:
        means, variances = self.components.mean.tolist(), self.components.variance.tolist()
        return {"means": means, "variances": variances, "weights": self.weights.tolist()}

    def formula(self) -> t.Node:
        terms = []
        for weight, mean, variance in zip(
            self.weights, self.components.mean, self.components.variance, strict=True
        ):
            total = exactly(self.sigma).value ** 2 + exactly(variance).value
            exponent = t.multiply(t.number(-1 / (2 * total)), t.power(offset(mean), t.number(2)))
            bump = t.divide(t.call("exp", exponent), t.call("sqrt", t.number(total)))
            terms.append(t.multiply(exactly(weight), bump))
        return t.add(*terms)

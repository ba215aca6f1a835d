"""A log marginal that is a polynomial."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.polynomial import Polynomial

from verify.estimators.rules.rule import NormalRule, Posterior, exactly, log_mass, offset, tweedie
from verify.estimators.sample import Array, Sample
from verify.kernel.expr import tree as t


@dataclass(frozen=True, eq=False)
class PolynomialRule(NormalRule):
    """log m = p((y − centre)/scale)."""

    p: Polynomial
    centre: float
    scale: float
    sigma: float

    kind = "log-density"

    def posterior(self, y: Array, se: Array) -> Posterior:
        x, ratio = (y - self.centre) / self.scale, self.sigma / self.scale
        slope, bend = ratio * self.p.deriv()(x), ratio**2 * self.p.deriv(2)(x)
        return tweedie(y, self.sigma, self.p(x), slope, bend)

    @property
    def integrable(self) -> bool:
        p = self.p.trim()
        return bool(p.degree() > 0 and p.degree() % 2 == 0 and p.coef[-1] < 0)

    def normalised(self, sample: Sample) -> Self:
        mass = log_mass(lambda y: self.p((y - self.centre) / self.scale), sample, self.integrable)
        return replace(self, p=self.p - mass)

    def formula(self) -> t.Node:
        x, terms = offset(self.centre, self.scale), enumerate(self.p.coef.astype(float))
        return t.add(
            *(t.multiply(exactly(b), t.power(x, t.number(k))) for k, b in terms if k and b)
        )

    def turning_points(self) -> Array:
        return self.centre + self.scale * np.real(self.p.deriv(3).trim().roots())

    def parameters(self) -> dict[str, object]:
        return {"coefficients": self.p.coef.tolist(), "centre": self.centre, "scale": self.scale}

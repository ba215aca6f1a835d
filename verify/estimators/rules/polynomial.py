"""A log marginal that is a polynomial."""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial import Polynomial

from verify.estimators.rules.rule import NormalRule, Posterior, exact, offset, total, tweedie
from verify.estimators.sample import Array
from verify.formula.reading import read_subject
from verify.kernel.subject import Subject


@dataclass(frozen=True, eq=False)
class PolynomialRule(NormalRule):
    """log m = p((y − centre)/scale)."""

    p: Polynomial
    centre: float
    scale: float
    sigma: float

    def posterior(self, y: Array, se: Array) -> Posterior:
        x, ratio = (y - self.centre) / self.scale, self.sigma / self.scale
        slope, bend = ratio * self.p.deriv()(x), ratio**2 * self.p.deriv(2)(x)
        return tweedie(y, self.sigma, self.p(x), slope, bend)

    def subject(self) -> Subject:
        x = f"({offset(self.centre)}/{exact(self.scale)})"
        terms = [f"{exact(b)}*{x}^{k}" for k, b in enumerate(self.p.coef.astype(float)) if k and b]
        return read_subject("log-density", total(terms), exact(self.sigma))

    def turning_points(self) -> Array:
        return self.centre + self.scale * np.real(self.p.deriv(3).trim().roots())

    def parameters(self) -> dict[str, object]:
        return {"coefficients": self.p.coef.tolist(), "centre": self.centre, "scale": self.scale}

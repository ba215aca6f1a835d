"""Bounds on a rule at finitely many sites, as inequalities that are linear in the prior."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from verify.decide.nearest.mixture import Array
from verify.decide.nearest.prior import Measure
from verify.decide.nearest.programme import Indices, dips


@dataclass(frozen=True, eq=False)
class Tube:
    """Rows sign·(δ_F − value) ≤ ε in a frame: an upper bound for each site, then a lower bound.

    With step 0, δ_F is taken at u. Otherwise it is averaged from u to u + sign·step. Either way a
    row says ∫ψ(sign·(x − value) − ε)·e^(xu) dH ≤ 0, where ψ(z) = (e^(step·z) − 1)/step, or z.
    """

    u: Array
    value: Array
    step: Array

    @classmethod
    def around(cls, u: Array, value: Array) -> "Tube":
        return cls(np.tile(u, 2), np.tile(value, 2), np.zeros(2 * len(u)))

    @property
    def sites(self) -> int:
        return len(self.u) // 2

    def rows(self, sites: Indices) -> Indices:
        return np.concatenate([sites, sites + self.sites])

    def at(self, sites: Indices) -> "Tube":
        rows = self.rows(sites)
        return Tube(self.u[rows], self.value[rows], self.step[rows])

    def sign(self, rows: Indices) -> Array:
        return np.where(rows < self.sites, 1.0, -1.0)

    def excess(self, measure: Measure) -> Array:
        """sign·(δ_F − value) for every row."""
        upper, lower = self.u[: self.sites], self.u[self.sites :]
        left = measure.at(upper)
        right = left if np.array_equal(upper, lower) else measure.at(lower)
        if self.step.any():
            left = right = left[0], (right[0] - left[0]) / self.step[: self.sites]
        return np.concatenate([left[1], -right[1]]) - self.value * np.repeat([1, -1], self.sites)

    def integrands(self, rows: Indices, x: Array, level: float) -> tuple[Array, Array]:
        """For each row and atom, a factor and a logarithm whose product is the integrand."""
        z = self.sign(rows)[:, None] * (x - self.value[rows, None]) - level
        logs = np.outer(self.u[rows], x)
        if not self.step.any():
            return z, logs
        step = self.step[rows, None]
        return -np.sign(z) * np.expm1(-step * abs(z)) / step, logs + step * np.maximum(z, 0)


@dataclass(frozen=True, eq=False)
class Multipliers:
    """Weights e^logs on some rows of a tube."""

    rows: Indices
    logs: Array

    def margin(self, tube: Tube, x: Array, level: float) -> Array:
        """g/|∂g/∂ε| for the weighted sum g at ε = level.

        g is convex and decreasing in ε, so it is positive for every ε below level + margin.
        """
        factors, logs = tube.integrands(self.rows, x, level)
        logs += self.logs[:, None]
        sizes = np.exp(np.maximum(logs - logs.max(axis=0), -600))
        slopes = 1 + tube.step[self.rows, None] * np.minimum(factors, 0)
        return (factors * sizes).sum(axis=0) / ((slopes * sizes).sum(axis=0) + 1e-30)

    def bound(self, tube: Tube, grid: Array, level: float) -> float:
        """The ε that these weights rule out, as far as doubles show."""
        return level + float(dips(lambda x: self.margin(tube, x, level), grid, 20)[1].min())

    def guarded(self, tube: Tube, grid: Array, level: float) -> "Multipliers":
        """With light weights on the two rows that outgrow all others as |x| grows.

        Where such a row counts against the sum, its weight keeps it below a small slack.
        """
        guards = np.setdiff1d([tube.sites - 1, tube.sites], self.rows)
        factors, logs = tube.integrands(guards, grid, level)
        total = (np.outer(tube.u[self.rows], grid) + self.logs[:, None]).max(axis=0)
        slack = 1e-4 * abs(level) + 1e-13
        room = total - logs + np.log(slack / np.maximum(-factors, slack))
        weights = np.where(factors < 1, room, np.inf).min(axis=1)
        return Multipliers(np.append(self.rows, guards), np.append(self.logs, weights))


class Bound(NamedTuple):
    """Multipliers, and the largest ε that they seem to rule out."""

    value: float
    multipliers: Multipliers

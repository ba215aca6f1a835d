"""Bounds on a rule at finitely many sites, as inequalities that are linear in the prior."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from verify.decide.nearest.frame import Atoms
from verify.decide.nearest.programme import Array, Indices, dips, scan


@dataclass(frozen=True, eq=False)
class RuleConstraints:
    """Rows sign·(δ_F − value) ≤ ε in a frame: an upper bound for each site, then a lower bound.

    With step 0, δ_F is taken at u. Otherwise it is averaged from u to u + sign·step. Either way a
    row says ∫ψ(sign·(x − value) − ε)·e^(xu) dH ≤ 0, where ψ(z) = (e^(step·z) − 1)/step, or z.
    """

    u: Array
    value: Array
    step: Array

    @classmethod
    def around(cls, u: Array, value: Array) -> "RuleConstraints":
        return cls(np.tile(u, 2), np.tile(value, 2), np.zeros(2 * len(u)))

    @property
    def sites(self) -> int:
        return len(self.u) // 2

    def rows(self, sites: Indices) -> Indices:
        return np.concatenate([sites, sites + self.sites])

    def at(self, sites: Indices) -> "RuleConstraints":
        rows = self.rows(sites)
        return RuleConstraints(self.u[rows], self.value[rows], self.step[rows])

    def sign(self, rows: Indices) -> Array:
        return np.where(rows < self.sites, 1.0, -1.0)

    def excess(self, measure: Atoms) -> Array:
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
    """Dual multipliers e^logs on some of the constraints."""

    rows: Indices
    logs: Array

    def margin(self, system: RuleConstraints, x: Array, level: float) -> Array:
        """g/|∂g/∂ε| for the weighted sum g at ε = level.

        g is convex and decreasing in ε, so it is positive for every ε below level + margin.
        """
        factors, logs = system.integrands(self.rows, x, level)
        logs += self.logs[:, None]
        sizes = np.exp(np.maximum(logs - logs.max(axis=0), -600))
        slopes = 1 + system.step[self.rows, None] * np.minimum(factors, 0)
        return (factors * sizes).sum(axis=0) / ((slopes * sizes).sum(axis=0) + 1e-30)

    def bound(self, system: RuleConstraints, grid: Array, level: float) -> float:
        """The ε that these weights rule out, as far as doubles show."""
        return level + float(dips(lambda x: self.margin(system, x, level), grid, 20)[1].min())

    def guarded(self, system: RuleConstraints, grid: Array, level: float) -> "Multipliers":
        """Add small multipliers on the two outermost constraints, which decide the sum's tails.

        Each is so small that, where its term is negative, it stays below a small slack.
        """
        guards = np.setdiff1d([system.sites - 1, system.sites], self.rows)
        factors, logs = system.integrands(guards, grid, level)
        total = (np.outer(system.u[self.rows], grid) + self.logs[:, None]).max(axis=0)
        slack = 1e-4 * abs(level) + 1e-13
        room = total - logs + np.log(slack / np.maximum(-factors, slack))
        weights = np.where(factors < 1, room, np.inf).min(axis=1)
        return Multipliers(np.append(self.rows, guards), np.append(self.logs, weights))


class Bound(NamedTuple):
    """Multipliers, and the largest ε that they seem to rule out."""

    value: float
    multipliers: Multipliers


def two_row_bounds(system: RuleConstraints) -> list[Bound]:
    """A Bayes rule increases and is continuous, so it misses by half of any drop or jump."""
    n = system.sites
    ceiling, floor = system.value[:n], system.value[n:]
    right = int(np.argmax(np.maximum.accumulate(floor) - ceiling))
    pairs = [(int(np.argmax(floor[: right + 1])), right)]
    if len(knots := np.flatnonzero(system.u[n + 1 :] == system.u[: n - 1])):
        left = int(knots[np.argmax(floor[knots + 1] - ceiling[knots])])
        pairs.append((left + 1, left))
    found = []
    for high, low in pairs:
        rows = np.array([n + high, low])
        if (drop := floor[high] - ceiling[low]) > 0:
            # Both terms change sign at the x between the two values; equal sizes there suffice.
            logs = -(floor[high] + ceiling[low]) / 2 * (system.u[rows] - system.u[rows[0]])
            found.append(Bound(float(drop / 2), Multipliers(rows, logs)))
            if low < high:  # at an irrational jump the two sites differ, and the tails need guards
                grid = scan(system.value.min(), system.value.max(), system.value[rows])
                guarded = found[-1].multipliers.guarded(system, grid, drop / 2)
                found.append(Bound(0.999 * found[-1].value, guarded))
    return found

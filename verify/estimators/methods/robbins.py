"""Robbins's formula for Poisson counts (1956), with the observed frequencies for m."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from verify.estimators.rules.rule import Posterior, Rule
from verify.estimators.sample import Array, Counts
from verify.kernel.counts.subject import CountTable
from verify.kernel.noise import Poisson
from verify.kernel.tabulated import MAX_ROWS, Row


@dataclass(frozen=True, eq=False)
class RobbinsRule(Rule):
    """E(λ | y) = (y + 1)·m(y + 1)/m(y): 0 below a count that never occurs, undefined at one."""

    counts: Counts

    def _marginal(self, y: Array) -> Array:
        index = np.minimum(np.searchsorted(self.counts.y, y), len(self.counts.y) - 1)
        return np.where(self.counts.y[index] == y, self.counts.frequency[index] / self.counts.n, 0)

    def posterior(self, y: Array, se: Array) -> Posterior:
        m = self._marginal(y)
        m[m == 0] = np.nan
        mean = (y + 1) * self._marginal(y + 1) / m
        second_moment = (y + 1) * (y + 2) * self._marginal(y + 2) / m
        return Posterior(np.log(m), mean, second_moment - mean**2)

    def table(self) -> CountTable:
        """The rule exactly, at the counts that were seen; or at the largest of very many."""
        pairs = zip(self.counts.y.tolist(), self.counts.frequency.tolist(), strict=True)
        m = {Fraction(y): Fraction(frequency) for y, frequency in pairs if frequency}
        rows = [Row(y, (y + 1) * m.get(y + 1, 0) / m[y], Fraction(0), Fraction(0)) for y in m]
        return CountTable("rule", tuple(rows[-MAX_ROWS:]), Poisson())

    def parameters(self) -> dict[str, object]:
        return {"counts": self.counts.y.tolist(), "frequencies": self.counts.frequency.tolist()}

"""One step of differential correction: is there a prior with every excess below a level?"""

from dataclasses import dataclass

import numpy as np

from verify.decide.deadline import Deadline
from verify.decide.nearest.mixture import Array
from verify.decide.nearest.prior import Measure
from verify.decide.nearest.programme import Indices, Solution, least_violation
from verify.decide.nearest.tube import Multipliers, Tube


@dataclass(frozen=True, eq=False)
class Correction:
    """Each row is divided by e^scale, the best M so far, and each column by its largest entry.

    The new M over the old is 1 on average or, if `floored`, about 1 or more at every row.
    """

    tube: Tube
    rows: Indices
    level: float
    scale: Array
    floored: bool

    def solve(self, atoms: Array, deadline: Deadline) -> tuple[Solution, Measure] | None:
        matrix, total, tops = self._columns(atoms)
        bounds = np.repeat([0.0, -1.0], len(self.rows))[: len(matrix)]
        solution = least_violation(matrix, bounds, None if self.floored else total, deadline)
        if solution is None:
            return None
        used = solution.masses > 0
        return solution, Measure(atoms[used], np.log(solution.masses[used]) - tops[used])

    def multipliers(self, solution: Solution, faint: float) -> Multipliers:
        """Those that exceed this fraction of the largest."""
        sizes = solution.multipliers[: len(self.rows)]
        kept = sizes > faint * sizes.max()
        return Multipliers(self.rows[kept], np.log(sizes[kept]) - self.scale[kept])

    def reduced_cost(self, solution: Solution, x: Array) -> Array:
        """Negative where a further atom would improve the solution."""
        matrix, total, _ = self._columns(x)
        return solution.multipliers @ matrix - min(solution.price, 0) * total

    def _columns(self, x: Array) -> tuple[Array, Array, Array]:
        factors, logs = self.tube.integrands(self.rows, x, self.level)
        tops = (logs - self.scale[:, None]).max(axis=0)

        def scaled(exponents: Array) -> Array:
            return np.exp(np.maximum(exponents - self.scale[:, None] - tops, -200))

        matrix = factors * scaled(logs) / max(self.level, 1e-4)
        m = scaled(np.outer(self.tube.u[self.rows], x))
        return np.vstack([matrix, -m]) if self.floored else matrix, m.mean(axis=0), tops

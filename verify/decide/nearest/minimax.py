"""The prior that exceeds some constraints least, and dual multipliers that bound all others.

This is differential correction, with rows and atoms exchanged as it goes. Each step asks for an
error a little below the best so far, and gets either a better prior or multipliers against it.
Everything here is in doubles, and only proposes.
"""

from dataclasses import dataclass

import numpy as np

from verify.decide.deadline import Deadline
from verify.decide.nearest.frame import Atoms
from verify.decide.nearest.placement import first_guess, relocated
from verify.decide.nearest.programme import (
    Array,
    Indices,
    Solution,
    dips,
    least_violation,
    peaks,
    scan,
)
from verify.decide.nearest.rule_constraints import (
    Bound,
    Multipliers,
    RuleConstraints,
    two_row_bounds,
)
from verify.errors import BadInput

STEP = 0.005  # each programme asks for an error that is smaller by this fraction
GAP = 0.012  # the search ends when the bounds are this close
NEGLIGIBLE = 2e-8  # or when the error is this small, in units of σ
PATIENCE = 12  # or after this many steps that gain nothing
WINDOW = 10  # in units of σ
FAR = 0.1  # a larger error, in units of σ, may call for moving the atoms far
FEW = 60  # if they are no more than this
MAX_SPAN = 1e12  # in units of σ; beyond it, doubles cannot describe the nearest prior


@dataclass(frozen=True, eq=False)
class Bracket:
    """A measure with its largest excess, and lower bounds on that for any measure, best first."""

    measure: Atoms
    upper: float
    lower: list[Bound]


def minimax(system: RuleConstraints, deadline: Deadline, sign_only: bool = False) -> Bracket:
    """Bracket the least possible largest excess. With `sign_only`, stop once its sign is known."""
    if not abs(system.value).max() < MAX_SPAN:
        raise BadInput(f"the rule varies by over {MAX_SPAN:.0e} σ here, the limit")
    search = _Search(system, sign_only)
    if len(search.best.x) > 100 and np.ptp(system.u) > 4 * WINDOW and not search.finished():
        search.lower += _bounds_nearby(system, search.best, deadline.share(0.3), sign_only)
    idle = 0
    while not (search.finished() or deadline.expired or idle == PATIENCE):
        upper, lower = search.upper, search.best_lower()
        if not search.step(deadline):
            break
        if idle and search.upper > FAR and len(search.best.x) <= FEW:
            search.relocate()
        gained = search.upper < upper * (1 - STEP / 2) or search.best_lower() > lower * (1 + STEP)
        idle = 0 if gained else idle + 1
    enough = max(search.upper * 1.003, NEGLIGIBLE) if not sign_only else search.upper / 2
    best = search.best.tidied(np.unique(system.u), lambda m: system.excess(m).max() <= enough)
    return Bracket(best, system.excess(best).max(), sorted(search.lower, key=lambda b: -b.value))


def _bounds_nearby(
    system: RuleConstraints, guess: Atoms, deadline: Deadline, sign_only: bool
) -> list[Bound]:
    """A bound on part of a wide range holds for all of it, and is much quicker to find."""
    worst = system.u[np.argmax(system.excess(guess))]
    sites = np.flatnonzero(abs(system.u[: system.sites] - worst) <= WINDOW)
    rows = system.rows(sites)
    if len(sites) < 2:
        return []
    part = minimax(system.at(sites), deadline, sign_only)
    return [Bound(value, Multipliers(rows[dual.rows], dual.logs)) for value, dual in part.lower]


class _Search:
    """The best measure and bounds so far, and the rows and atoms of the next programme."""

    def __init__(self, system: RuleConstraints, sign_only: bool) -> None:
        self.system, self.sign_only, self.lower = system, sign_only, two_row_bounds(system)
        self.best, sites = first_guess(system)
        excess = system.excess(self.best)
        self.upper = float(excess.max())
        # Atoms stay between these ends, which move outwards only when that is needed.
        self.low = min(system.value.min() - 2, self.best.x.min())
        self.high = max(system.value.max() + 2, self.best.x.max())
        self.reach = 2 + np.diff(np.sort(self.best.x)).max(initial=0)
        self.backbone = np.linspace(self.low, self.high, max(40, len(sites) // 2))
        self.recent: list[Array] = []
        self.collapsed = False  # whether a solution hid its errors by letting M vanish
        u = np.sort(system.u[: system.sites])
        evenly = np.searchsorted(u, np.linspace(u[0], u[-1], 40))
        sites = np.unique([*sites, *(sites[1:] + sites[:-1]) // 2, *evenly])
        self.rows = system.rows(sites)
        self._add_rows(excess, self.upper / 2)

    def best_lower(self) -> float:
        return max((bound.value for bound in self.lower), default=0.0)

    def finished(self) -> bool:
        if self.sign_only:
            return self.upper < -1e-9 or self.best_lower() > 1e-9
        return self.upper <= NEGLIGIBLE or self.best_lower() > self.upper * (1 - GAP)

    def step(self, deadline: Deadline) -> bool:
        """Solve one programme and learn from it. False if the solver failed."""
        system = self.system
        level = self.upper - max(self.upper * STEP, 1e-8 * self.sign_only)
        scale = self.best.at(system.u[self.rows])[0]
        correction = _Correction(system, self.rows, level, scale, self.collapsed)
        atoms = np.unique(np.concatenate([self.backbone, self.best.x, *self.recent]))
        if (solved := correction.solve(atoms, deadline)) is None:
            self.collapsed = True
            return not correction.floored
        solution, trial = solved
        self.collapsed = solution.t > 0 if correction.floored else abs(solution.t) < 1e-6

        self._consider(trial, level)

        dual = correction.multipliers(solution, 0)
        grid = scan(self.low, self.high, np.concatenate([atoms, system.value[dual.rows]]))
        near = grid[(grid >= self.low) & (grid <= self.high)]
        thinned = near[:: 1 + len(self.rows) // 150]
        places, costs = dips(lambda x: correction.reduced_cost(solution, x), thinned, 20)
        self.recent.append(np.append(trial.x, places[costs < 0]))
        if solution.t < -0.1 or not len(dual.rows):
            return True

        # The multipliers are nearly good. Their faintest may be the solver's noise.
        for candidate in dual, correction.multipliers(solution, 1e-6):
            guarded = candidate.guarded(system, grid, level)
            if (value := guarded.bound(system, grid, level)) > self.best_lower() * 1.001:
                self.lower.append(Bound(value, guarded))
        places, margins = dips(lambda x: dual.margin(system, x, level), near, 20)
        self.recent.append(places[margins < 0])
        if solution.t > -1e-9 and margins.min() > -STEP * abs(level):
            self._widen()
        return True

    def relocate(self) -> None:
        sites = np.unique(self.rows % self.system.sites)
        self._consider(relocated(self.system, sites, self.best), self.upper)

    def _consider(self, trial: Atoms, level: float) -> None:
        """Keep the measure if it is the best so far, and add the rows at which it does badly."""
        excess = self.system.excess(trial)
        if excess.max() < self.upper * (1 - 2 * STEP):
            self.recent = self.recent[-2:]
        if excess.max() < self.upper:
            self.best, self.upper = trial, float(excess.max())
        self._add_rows(excess, min(level, excess[self.rows].max()))

    def _add_rows(self, excess: Array, above: float) -> None:
        for start in 0, self.system.sites:
            worst: Indices = peaks(excess[start : start + self.system.sites], above, 60)
            self.rows = np.union1d(self.rows, start + worst)

    def _widen(self) -> None:
        outwards = self.reach * np.array([0.25, 0.5, 1])
        self.backbone = np.concatenate([self.backbone, self.low - outwards, self.high + outwards])
        self.low, self.high = self.low - self.reach, self.high + self.reach
        self.reach *= 2


@dataclass(frozen=True, eq=False)
class _Correction:
    """The programme that asks for a prior with every excess below a level.

    Each row is divided by e^scale, the best M so far, and each column by its largest entry.
    The new M over the old is 1 on average or, if `floored`, about 1 or more at every row.
    """

    system: RuleConstraints
    rows: Indices
    level: float
    scale: Array
    floored: bool

    def solve(self, atoms: Array, deadline: Deadline) -> tuple[Solution, Atoms] | None:
        matrix, total, tops = self._columns(atoms)
        bounds = np.repeat([0.0, -1.0], len(self.rows))[: len(matrix)]
        solution = least_violation(matrix, bounds, None if self.floored else total, deadline)
        if solution is None:
            return None
        used = solution.masses > 0
        return solution, Atoms(atoms[used], np.log(solution.masses[used]) - tops[used])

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
        factors, logs = self.system.integrands(self.rows, x, self.level)
        tops = (logs - self.scale[:, None]).max(axis=0)

        def scaled(exponents: Array) -> Array:
            return np.exp(np.maximum(exponents - self.scale[:, None] - tops, -200))

        matrix = factors * scaled(logs) / max(self.level, 1e-4)
        m = scaled(np.outer(self.system.u[self.rows], x))
        return np.vstack([matrix, -m]) if self.floored else matrix, m.mean(axis=0), tops

"""The prior that keeps best to a tube, and multipliers that show that none does much better.

This is differential correction, with rows and atoms exchanged as it goes. Each step asks for an
error a little below the best so far, and gets either a better prior or multipliers against it.
Everything here is in doubles, and only proposes.
"""

from dataclasses import dataclass

import numpy as np

from verify.decide.deadline import Deadline
from verify.decide.nearest.correction import Correction
from verify.decide.nearest.mixture import Array
from verify.decide.nearest.prior import Measure
from verify.decide.nearest.programme import Indices, dips, peaks, scan
from verify.decide.nearest.slide import MAX_ATOMS, slid
from verify.decide.nearest.start import first_guess, two_row_bounds
from verify.decide.nearest.tube import Bound, Multipliers, Tube

STEP = 0.005  # each programme asks for an error that is smaller by this fraction
GAP = 0.012  # the search ends when the bounds are this close
NEGLIGIBLE = 2e-8  # or when the error is this small, in units of σ
PATIENCE = 12  # or after this many steps that gain nothing
WINDOW = 10  # in units of σ
FAR = 0.1  # a larger error, in units of σ, may call for moving the atoms far


@dataclass(frozen=True, eq=False)
class Bracket:
    """A measure with its largest excess, and lower bounds on that for any measure, best first."""

    measure: Measure
    upper: float
    lower: list[Bound]


def minimax(tube: Tube, deadline: Deadline, sign_only: bool = False) -> Bracket:
    """Bracket the least possible largest excess. With `sign_only`, stop once its sign is known."""
    search = _Search(tube, sign_only)
    if len(search.best.x) > 100 and np.ptp(tube.u) > 4 * WINDOW and not search.finished():
        search.lower += _bounds_nearby(tube, search.best, deadline.share(0.3), sign_only)
    idle = 0
    while not (search.finished() or deadline.expired or idle == PATIENCE):
        upper, proved = search.upper, search.proved()
        if not search.step(deadline):
            break
        if idle and search.upper > FAR and len(search.best.x) <= MAX_ATOMS:
            search.slide()
        gained = search.upper < upper * (1 - STEP / 2) or search.proved() > proved * (1 + STEP)
        idle = 0 if gained else idle + 1
    enough = max(search.upper * 1.003, NEGLIGIBLE) if not sign_only else search.upper / 2
    best = search.best.tidied(np.unique(tube.u), lambda m: tube.excess(m).max() <= enough)
    return Bracket(best, tube.excess(best).max(), sorted(search.lower, key=lambda b: -b.value))


def _bounds_nearby(tube: Tube, guess: Measure, deadline: Deadline, sign_only: bool) -> list[Bound]:
    """A bound on part of a wide range holds for all of it, and is much quicker to find."""
    worst = tube.u[np.argmax(tube.excess(guess))]
    sites = np.flatnonzero(abs(tube.u[: tube.sites] - worst) <= WINDOW)
    rows = tube.rows(sites)
    if len(sites) < 2:
        return []
    part = minimax(tube.at(sites), deadline, sign_only)
    return [Bound(value, Multipliers(rows[dual.rows], dual.logs)) for value, dual in part.lower]


class _Search:
    """The best measure and bounds so far, and the rows and atoms of the next programme."""

    def __init__(self, tube: Tube, sign_only: bool) -> None:
        self.tube, self.sign_only, self.lower = tube, sign_only, two_row_bounds(tube)
        self.best, sites = first_guess(tube)
        excess = tube.excess(self.best)
        self.upper = float(excess.max())
        # Atoms stay between these ends, which move outwards only when that is needed.
        self.low = min(tube.value.min() - 2, self.best.x.min())
        self.high = max(tube.value.max() + 2, self.best.x.max())
        self.reach = 2 + np.diff(np.sort(self.best.x)).max(initial=0)
        self.backbone = np.linspace(self.low, self.high, max(40, len(sites) // 2))
        self.recent: list[Array] = []
        self.collapsed = False  # whether a solution hid its errors by letting M vanish
        u = np.sort(tube.u[: tube.sites])
        evenly = np.searchsorted(u, np.linspace(u[0], u[-1], 40))
        sites = np.unique([*sites, *(sites[1:] + sites[:-1]) // 2, *evenly])
        self.rows = tube.rows(sites)
        self._add_rows(excess, self.upper / 2)

    def proved(self) -> float:
        return max((bound.value for bound in self.lower), default=0.0)

    def finished(self) -> bool:
        if self.sign_only:
            return self.upper < -1e-9 or self.proved() > 1e-9
        return self.upper <= NEGLIGIBLE or self.proved() > self.upper * (1 - GAP)

    def step(self, deadline: Deadline) -> bool:
        """Solve one programme and learn from it. False if the solver failed."""
        tube = self.tube
        level = self.upper - max(self.upper * STEP, 1e-8 * self.sign_only)
        scale = self.best.at(tube.u[self.rows])[0]
        correction = Correction(tube, self.rows, level, scale, self.collapsed)
        atoms = np.unique(np.concatenate([self.backbone, self.best.x, *self.recent]))
        if (solved := correction.solve(atoms, deadline)) is None:
            self.collapsed = True
            return not correction.floored
        solution, trial = solved
        self.collapsed = solution.t > 0 if correction.floored else abs(solution.t) < 1e-6

        self._consider(trial, level)

        dual = correction.multipliers(solution, 0)
        grid = scan(self.low, self.high, np.concatenate([atoms, tube.value[dual.rows]]))
        near = grid[(grid >= self.low) & (grid <= self.high)]
        thinned = near[:: 1 + len(self.rows) // 150]
        places, costs = dips(lambda x: correction.reduced_cost(solution, x), thinned, 20)
        self.recent.append(np.append(trial.x, places[costs < 0]))
        if solution.t < -0.1 or not len(dual.rows):
            return True

        # The multipliers are nearly good. Their faintest may be the solver's noise.
        for candidate in dual, correction.multipliers(solution, 1e-6):
            guarded = candidate.guarded(tube, grid, level)
            if (value := guarded.bound(tube, grid, level)) > self.proved() * 1.001:
                self.lower.append(Bound(value, guarded))
        places, margins = dips(lambda x: dual.margin(tube, x, level), near, 20)
        self.recent.append(places[margins < 0])
        if solution.t > -1e-9 and margins.min() > -STEP * abs(level):
            self._widen()
        return True

    def slide(self) -> None:
        sites = np.unique(self.rows % self.tube.sites)
        self._consider(slid(self.tube, sites, self.best), self.upper)

    def _consider(self, trial: Measure, level: float) -> None:
        """Keep the measure if it is the best so far, and add the rows at which it does badly."""
        excess = self.tube.excess(trial)
        if excess.max() < self.upper * (1 - 2 * STEP):
            self.recent = self.recent[-2:]
        if excess.max() < self.upper:
            self.best, self.upper = trial, float(excess.max())
        self._add_rows(excess, min(level, excess[self.rows].max()))

    def _add_rows(self, excess: Array, above: float) -> None:
        for start in 0, self.tube.sites:
            worst: Indices = peaks(excess[start : start + self.tube.sites], above, 60)
            self.rows = np.union1d(self.rows, start + worst)

    def _widen(self) -> None:
        outwards = self.reach * np.array([0.25, 0.5, 1])
        self.backbone = np.concatenate([self.backbone, self.low - outwards, self.high + outwards])
        self.low, self.high = self.low - self.reach, self.high + self.reach
        self.reach *= 2

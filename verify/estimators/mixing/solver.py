"""The constrained Newton method for mixtures, after Y. Wang (2007), with atoms off any grid.

It maximises Σ mass·log m − Σw over weights w ≥ 0, where m = Σ w·K(atom). The weights then add up
to the total mass of their own accord. The derivative in a new atom's weight is D(θ) − 1, where
D(θ) = Σ mass·K(θ)/m, so the optimum has D ≤ 1 everywhere and D = 1 on the atoms. Each round
adds atoms at the peaks of D, refits the weights, and then lets the atoms slide.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import nnls

from verify.errors import BadInput
from verify.estimators.mixing.likelihood import Bumps
from verify.estimators.sample import Array

WINDOW, STRIDE = 64, 48  # in noise widths: distant atoms barely interact, so are fitted in turn
SWEEPS = 30
SLIDES = 3  # steps on the places for each step on the weights
MOST_JOINT, MOST_JOINT_PAIRS = 1500, 15_000_000  # atoms; atoms times bumps
MOST_GRID_POINTS = 500_000


@dataclass(frozen=True, eq=False)
class Atoms:
    """Positive weights on increasing atoms."""

    atoms: Array
    weights: Array

    @staticmethod
    def of(atoms: Array, weights: Array) -> "Atoms":
        order = np.argsort(atoms)
        order = order[weights[order] > 0]
        return Atoms(atoms[order], weights[order])


def maximise(bumps: Bumps, start: Atoms | None, tolerance: float, steps: int) -> Atoms:
    """The best mixing measure, or where `steps` Newton steps in each window lead."""
    windows = _windows(_grid(bumps))
    measure = start or _first_guess(bumps)
    m = bumps.mixed(measure.atoms, measure.weights)
    budget = [steps] * len(windows)
    left, right = bumps.support
    for _ in range(SWEEPS):
        unspent = sum(budget)
        for index, window in enumerate(windows):
            rows = np.flatnonzero((right >= window[0]) & (left <= window[-1]))
            inside = (measure.atoms >= window[0]) & (measure.atoms <= window[-1])
            local = Atoms(measure.atoms[inside], measure.weights[inside])
            local, m[rows], used = _climb(
                bumps.take(rows), m[rows], local, window, tolerance, budget[index]
            )
            budget[index] -= used
            if used:
                measure = Atoms.of(
                    np.concatenate([measure.atoms[~inside], local.atoms]),
                    np.concatenate([measure.weights[~inside], local.weights]),
                )
        if len(windows) == 1 or sum(budget) == unspent:
            break
        # Wide bumps tie the windows together, which sweeps alone are slow to settle.
        if len(measure.atoms) <= MOST_JOINT and len(measure.atoms) * len(m) <= MOST_JOINT_PAIRS:
            measure = _newton(bumps, m, measure, np.empty(0))
            m = bumps.mixed(measure.atoms, measure.weights)
    return measure


def _octave(bumps: Bumps) -> Array:
    return np.exp2(np.floor(np.log2(bumps.scale)))


def _grid(bumps: Bumps) -> Array:
    """Four points to a scale, wherever some bump is concave: elsewhere D can have no peak."""
    step = _octave(bumps) / 4
    cells = np.unique(np.rint(bumps.centre / step) * step + 1j * step)
    grid = np.unique(cells.real + np.arange(-8, 9)[:, None] * cells.imag)
    if len(grid) > MOST_GRID_POINTS:
        raise BadInput(
            "the values lie so far apart, for their noise, that the prior would need tens of "
            "thousands of atoms. Is the noise on the scale of the values?"
        )
    return grid


def _windows(grid: Array) -> list[Array]:
    """Overlapping runs of the grid. An empty stretch has no length, and a crowded one has more."""
    along = np.cumsum(np.clip(np.diff(grid, prepend=grid[0]), 1 / 16, 1 / 4))
    starts = np.arange(0, max(along[-1] - WINDOW + STRIDE, 1), STRIDE)
    return [grid[slice(*np.searchsorted(along, [a, a + WINDOW], side="right"))] for a in starts]


def _first_guess(bumps: Bumps) -> Atoms:
    """A start that has an atom within one scale of every observation."""
    octave = _octave(bumps)
    _, group = np.unique(np.rint(bumps.centre / octave) * octave, return_inverse=True)
    precision = bumps.mass / bumps.scale**2
    atoms = np.bincount(group, precision * bumps.centre) / np.bincount(group, precision)
    return Atoms.of(atoms, np.bincount(group, bumps.mass).astype(float))


def _climb(
    bumps: Bumps, m: Array, measure: Atoms, grid: Array, tolerance: float, steps: int
) -> tuple[Atoms, Array, int]:
    """Improve the atoms in one window. `m` includes what the atoms outside it contribute."""
    gaps = np.diff(grid)
    spacing = np.minimum(np.append(gaps, np.inf), np.insert(gaps, 0, np.inf))
    outside = np.maximum(m - bumps.mixed(measure.atoms, measure.weights), 0)
    for step in range(steps):
        heights = bumps.mass / m
        peaks = _peaks(bumps, heights, grid, spacing, measure.atoms)
        excess = bumps.total(heights, peaks) - 1
        slack = bumps.total(heights, measure.atoms) - 1
        if max(excess.max(initial=0), np.abs(slack).max(initial=0)) <= tolerance:
            return measure, m, step
        measure = _newton(bumps, m, measure, peaks[excess > 0])
        m = outside + bumps.mixed(measure.atoms, measure.weights)
        measure, m = _merge(bumps, m, measure, np.interp(measure.atoms, grid, spacing))
        for _ in range(SLIDES):
            measure, m = _slide(bumps, m, measure, np.interp(measure.atoms, grid, spacing))
    return measure, m, steps


def _peaks(bumps: Bumps, heights: Array, grid: Array, spacing: Array, atoms: Array) -> Array:
    """The local maxima of D: Newton's method from the grid's own maxima and from the atoms."""
    values = bumps.total(heights, grid)
    top = (values[1:-1] >= values[:-2]) & (values[1:-1] > values[2:]) & (values[1:-1] > 0.9)
    peaks = np.concatenate([grid[1:-1][top], atoms])
    limit = np.interp(peaks, grid, spacing) / 2
    h = limit / 256
    moving = np.arange(len(peaks))
    for _ in range(3):
        stencil = peaks[moving] + np.outer([-1, 0, 1], h[moving])
        below, here, above = bumps.total(heights, stencil.ravel()).reshape(3, -1)
        bend = np.maximum(2 * here - below - above, 1e-14)
        shift = np.clip(h[moving] * (above - below) / (2 * bend), -limit[moving], limit[moving])
        peaks[moving] += shift
        moving = moving[np.abs(shift) > h[moving]]
    order = np.argsort(peaks)
    distinct = np.diff(peaks[order], prepend=-np.inf) > h[order]
    return np.clip(peaks[order][distinct], grid[0], grid[-1])


def _newton(bumps: Bumps, m: Array, measure: Atoms, candidates: Array) -> Atoms:
    """One damped Newton step on the weights, which non-negative least squares keeps feasible."""
    atoms = np.concatenate([measure.atoms, np.setdiff1d(candidates, measure.atoms)])
    weights = np.pad(measure.weights, (0, len(atoms) - len(measure.atoms)))
    ratio = bumps.at(atoms) / m
    gradient = ratio @ bumps.mass - 1
    hessian = (ratio * bumps.mass) @ ratio.T
    unit = 1 / np.sqrt(np.diag(hessian))
    # Neighbouring atoms are nearly collinear. The ridge damps the step and moves no optimum.
    root = cholesky(hessian * np.outer(unit, unit) + 1e-13 * np.eye(len(atoms)))
    target = root @ (weights / unit) + solve_triangular(root, gradient * unit, trans="T")
    direction = unit * nonnegative_fit(root, target) - weights
    change = direction @ ratio
    # No observation loses more than nine tenths of its likelihood in one step.
    step = 0.9 / max(-change.min(), 0.9)
    floor = -_rounding(weights)
    while step > 1e-10 and _gain(bumps, step * change, step * direction.sum()) < floor:
        step /= 2
    return Atoms.of(atoms, weights + step * direction)


def nonnegative_fit(design: Array, target: Array) -> Array:
    """Least squares with no coefficient negative."""
    try:
        return np.asarray(nnls(design, target, maxiter=100 * design.shape[1])[0])
    except RuntimeError:
        raise BadInput("non-negative least squares did not converge") from None


def _merge(bumps: Bumps, m: Array, measure: Atoms, spacing: Array) -> tuple[Atoms, Array]:
    """Join close atoms at their centre of mass, where the likelihood does not suffer.

    A pair of atoms is how a step on the weights says that one atom should move between them.
    """
    atoms, weights = measure.atoms.copy(), measure.weights.copy()
    for j in np.flatnonzero(np.diff(atoms) < spacing[1:]):
        weight = weights[j] + weights[j + 1]
        atom = atoms[j] + (atoms[j + 1] - atoms[j]) * weights[j + 1] / weight
        kernels = bumps.at(np.array([atom, atoms[j], atoms[j + 1]]))
        change = weights[j : j + 2] @ (kernels[0] - kernels[1:]) / m
        if change.min() > -0.5 and _gain(bumps, change, 0) >= -_rounding(weights[j : j + 2]):
            atoms[j + 1], weights[j], weights[j + 1] = atom, 0, weight
            m = m * (1 + change)
    return Atoms.of(atoms, weights), m


def _slide(bumps: Bumps, m: Array, measure: Atoms, spacing: Array) -> tuple[Atoms, Array]:
    """One damped Newton step on the weights and the atoms' places together."""
    atoms, weights, h = measure.atoms, measure.weights, spacing / 1024
    below, here, above = (bumps.at(atoms + side * h) / m for side in (-1, 0, 1))
    first = (above - below) / (2 * h[:, None])
    jacobian = np.vstack([here, weights[:, None] * first])
    gradient = jacobian @ bumps.mass - np.repeat([1, 0], len(atoms))
    cross, bend = np.diag(first @ bumps.mass), (above + below - 2 * here) @ bumps.mass / h**2
    hessian = (jacobian * bumps.mass) @ jacobian.T
    unit = 1 / np.sqrt(np.diag(hessian) + np.concatenate([0 * weights, weights / spacing**2]))
    hessian -= np.block([[0 * cross, cross], [cross, np.diag(weights * bend)]])
    # The objective is not concave in the places, so each curvature counts by its size.
    curvatures, axes = np.linalg.eigh(hessian * np.outer(unit, unit))
    move = unit * (axes @ (axes.T @ (unit * gradient) / (np.abs(curvatures) + 1e-14)))
    gain, shift = move.reshape(2, -1)
    step = 1 / np.max(np.maximum(-2 * gain / weights, np.abs(shift) / spacing), initial=1)
    for _ in range(6):
        moved = bumps.at(atoms + step * shift) / m
        change = weights @ (moved - here) + step * gain @ moved
        if change.min() > -0.9 and _gain(bumps, change, step * gain.sum()) >= -_rounding(weights):
            return Atoms.of(atoms + step * shift, weights + step * gain), m * (1 + change)
        step /= 3
    return measure, m


def _gain(bumps: Bumps, relative_change: Array, added_weight: float) -> float:
    """The objective's increase, computed from the change so that a tiny one is still seen."""
    return float(bumps.mass @ np.log1p(relative_change) - added_weight)


def _rounding(weights: Array) -> float:
    """A loss in the objective that is this small may be rounding error."""
    return 1e-15 * float(weights.sum())

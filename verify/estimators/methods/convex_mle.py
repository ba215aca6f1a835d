"""Koenker and Mizera's fit (2014): the likeliest marginal whose c = y²/2 + log m is convex.

The best c is piecewise linear. It maximises (1/n)Σ log m(yᵢ) − ∫m, which also makes ∫m = 1. This is
the active-set method of Dümbgen, Mösching and Strähl (2021): Newton's method on the values at the
knots, a knot dropped when its kink would turn negative, and one added wherever that would help.
Knots lie on a lattice of step σ/256.
"""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import leggauss
from scipy.linalg import solveh_banded

from verify.errors import BadInput
from verify.estimators.condense import linear_binning
from verify.estimators.rules.rule import NormalRule, Posterior, exactly, spliced
from verify.estimators.sample import Array, Sample
from verify.kernel.expr import tree as t

LATTICE = 256
MARGIN = 8  # noise widths beyond the data, past which m has no mass that a float would see
WIDEST = 2000
TOLERANCE = 1e-10
COARSE, FINE = leggauss(64), leggauss(2)


@dataclass(frozen=True, eq=False)
class StepRule(NormalRule):
    """Between knots j − 1 and j the rule is levels[j], and m is weight·N(levels[j], σ²)."""

    knots: Array
    levels: Array
    log_weights: Array
    sigma: float

    kind, continuous = "rule", False

    def posterior(self, y: Array, se: Array) -> Posterior:
        piece = np.searchsorted(self.knots, y, side="right")
        z = (y - self.levels[piece]) / self.sigma
        log_m = self.log_weights[piece] - z * z / 2 - math.log(self.sigma * math.tau**0.5)
        return Posterior(log_m, self.levels[piece], np.zeros(len(y)))

    def formula(self) -> t.Node:
        return spliced(self.knots, [exactly(level) for level in self.levels])

    def parameters(self) -> dict[str, object]:
        return {"knots": self.knots.tolist(), "levels": self.levels.tolist()}


def convex_mle(sample: Sample) -> StepRule:
    """Clusters that are far apart do not interact, and m is the largest of all their pieces."""
    cuts = np.flatnonzero(np.diff(sample.y) > 2 * MARGIN * sample.sigma) + 1
    levels, log_weights = [], []
    for y in np.split(sample.y, cuts):
        centre = y[len(y) // 2]
        level, log_weight = _cluster((y - centre) / sample.sigma)
        levels.append(centre + sample.sigma * level)
        log_weights.append(log_weight + math.log(len(y) / sample.n))
    a, b = np.concatenate(levels), np.concatenate(log_weights)
    knots = (a[:-1] + a[1:]) / 2 - sample.sigma**2 * np.diff(b) / np.diff(a)
    return StepRule(knots, a, b, sample.sigma)


class _Shape(NamedTuple):
    """log m at the `nodes`, with c linear between them. The inner nodes are the knots."""

    nodes: Array
    values: Array

    def levels(self) -> Array:
        return np.diff(self.values) / np.diff(self.nodes) + (self.nodes[:-1] + self.nodes[1:]) / 2

    def log_m(self, x: Array) -> Array:
        piece = np.clip(np.searchsorted(self.nodes, x) - 1, 0, len(self.nodes) - 2)
        arch = (x - self.nodes[piece]) * (self.nodes[piece + 1] - x) / 2
        return np.interp(x, self.nodes, self.values) + arch

    def masses(self) -> tuple[Array, Array]:
        """Quadrature for each piece: how far along it each point is, and m's mass there."""
        along, width = (1 + COARSE[0]) / 2, np.diff(self.nodes)[:, None]
        line = self.values[:-1, None] + along * np.diff(self.values)[:, None]
        log_m = line + width**2 * along * (1 - along) / 2
        return along, np.exp(np.clip(log_m, -200, 200)) * width * COARSE[1] / 2


def _cluster(x: Array) -> tuple[Array, Array]:
    """The levels and log weights of the pieces, for increasing x with unit noise."""
    if x[0] == x[-1]:
        return x[:1], np.zeros(1)
    if x[-1] - x[0] > WIDEST:
        raise BadInput(f"this method takes values that run on for at most {WIDEST:,} noise widths")
    first, last = math.floor(x[0]) - MARGIN, math.ceil(x[-1]) + MARGIN
    lattice = np.arange(first * LATTICE, last * LATTICE + 1) / LATTICE
    # c is linear between lattice points, so linear binning loses nothing of the likelihood.
    place = (x - first) * LATTICE
    cell = place.astype(np.intp)
    upper = np.bincount(cell + 1, place - cell, len(lattice))
    data = (np.bincount(cell, minlength=len(lattice)) - np.roll(upper, -1) + upper) / len(x)
    occupied = np.flatnonzero(data)
    allowed = (lattice > x[0]) & (lattice < x[-1])

    nodes = np.concatenate([[first], np.arange(first + MARGIN + 1, last - MARGIN), [last]]) * 1.0
    values = np.full(len(nodes), -math.log(last - first))
    values[[0, -1]] -= MARGIN**2 / 2
    shape = _Shape(nodes, values)
    for _ in range(200):
        shape = _newton(shape, lattice[occupied], data[occupied])
        knots = _promising(shape, lattice, data, allowed)
        if not len(knots):
            shape = _without_flat_knots(shape)
            levels = shape.levels()
            squares = (shape.nodes[:-1] - levels) ** 2 / 2
            return levels, shape.values[:-1] + squares + math.log(math.tau) / 2
        nodes = np.union1d(shape.nodes, knots)
        shape = _Shape(nodes, shape.log_m(nodes))
    raise BadInput("the convex fit did not converge")


def _without_flat_knots(shape: _Shape) -> _Shape:
    kept = np.pad(np.diff(shape.levels()) > 1e-6, 1, constant_values=True)
    return _Shape(shape.nodes[kept], shape.values[kept])


def _newton(shape: _Shape, x: Array, share: Array) -> _Shape:
    """The best convex c on these nodes, or on fewer."""
    data = linear_binning(x, share, shape.nodes)
    for _ in range(200 + 20 * len(shape.nodes)):
        along, mass = shape.masses()
        gradient = data - np.append(mass @ (1 - along), 0) - np.insert(mass @ along, 0, 0)
        diagonal = np.append(mass @ (1 - along) ** 2, 0) + np.insert(mass @ along**2, 0, 0)
        step = solveh_banded([np.insert(mass @ (along - along**2), 0, 0), diagonal], gradient)
        if gradient @ step < 1e-22:
            break
        kinks = np.maximum(np.diff(shape.levels()), 0)
        closing = -np.diff(np.diff(step) / np.diff(shape.nodes))
        room = np.where(closing > 0, kinks / np.maximum(closing, 1e-100), np.inf)
        length = min(1.0, room.min(initial=np.inf))
        change = step[:-1, None] + along * np.diff(step)[:, None]
        while length > 1e-12:
            # The objective's gain, computed from the change so that a tiny one is still seen.
            scaled = np.minimum(length * change, 200)
            if length * (gradient @ step) >= np.sum(mass * (np.expm1(scaled) - scaled)):
                break
            length /= 2
        shape = _Shape(shape.nodes, shape.values + length * step)
        for j in np.flatnonzero(room <= length + 1e-10)[::-1] + 1:
            before, after = np.diff(shape.nodes[j - 1 : j + 2])
            data[[j - 1, j + 1]] += data[j] * np.array([after, before]) / (before + after)
            data = np.delete(data, j)
            shape = _Shape(np.delete(shape.nodes, j), np.delete(shape.values, j))
    return shape


def _promising(shape: _Shape, lattice: Array, data: Array, allowed: Array) -> Array:
    """In each piece, the place where a new knot would raise the objective fastest, if any would."""
    along = (1 + FINE[0]) / 2
    mass = np.exp(shape.log_m(lattice[:-1, None] + along / LATTICE)) / (2 * LATTICE)
    excess = data - np.append(mass @ (1 - along), 0) - np.insert(mass @ along, 0, 0)
    # The derivative in a kink at τ is ∫(τ − y)₊ against the data less the fit: 0 at the nodes.
    gain = np.insert(np.cumsum(np.cumsum(excess))[:-1], 0, 0) / LATTICE
    ends = np.searchsorted(lattice, shape.nodes)
    gain = (gain - np.interp(lattice, shape.nodes, gain[ends])) * allowed
    best = np.array([a + gain[a:b].argmax() for a, b in pairwise(ends)])
    return lattice[best[gain[best] > TOLERANCE]]

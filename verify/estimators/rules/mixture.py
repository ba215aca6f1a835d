"""Marginals that are finite mixtures: of the noise itself, or of a kernel of another width."""

import math
from dataclasses import dataclass, field

import numpy as np
from scipy.special import gammaln, xlogy

from verify.estimators.blocks import blocks
from verify.estimators.mixing.likelihood import PoissonBumps
from verify.estimators.mixing.solver import Atoms
from verify.estimators.rules.rule import NormalRule, Posterior, PriorRule, exactly, offset, tweedie
from verify.estimators.sample import Array
from verify.kernel.expr import tree as t


@dataclass(frozen=True, eq=False)
class AtomicPrior(Atoms, PriorRule):
    """Atoms whose weights add up to 1, with their optimality gap if they were fitted to data."""

    gap: float | None = field(default=None, kw_only=True)

    def moments(self) -> tuple[float, float]:
        mean = float(self.weights @ self.atoms)
        return mean, float(self.weights @ (self.atoms - mean) ** 2)

    def parameters(self) -> dict[str, object]:
        return {"atoms": self.atoms.tolist(), "weights": self.weights.tolist()}


@dataclass(frozen=True, eq=False)
class NormalMixture(AtomicPrior, NormalRule):
    """The Bayes rule of an atomic prior under normal noise, which is `sigma` unless stated."""

    sigma: float

    kind = "density"

    def posterior(self, y: Array, se: Array) -> Posterior:
        return Posterior(*self._bayes(y, se, moments=True))

    def log_marginal(self, y: Array, se: Array) -> Array:
        return self._bayes(y, se, moments=False)[0]

    def _bayes(self, y: Array, se: Array, moments: bool) -> Array:
        result = np.empty((3 if moments else 1, len(y)))
        log_weights = np.log(self.weights)
        # An atom that lies `reach` beyond a nearer one has under e⁻⁵⁰ of its posterior weight.
        reach = se.max(initial=0) * math.sqrt(2 * (np.ptp(log_weights) + 50))
        padded = np.concatenate([[-np.inf], self.atoms, [np.inf]])
        left = padded[np.searchsorted(self.atoms, self.atoms - reach, side="left")]
        right = padded[np.searchsorted(self.atoms, self.atoms + reach, side="right") + 1]
        for run, near in blocks(y, left, right):
            joint = y[run] - self.atoms[near, None]
            joint *= math.sqrt(0.5) / se[run]
            joint *= joint
            np.subtract(log_weights[near, None], joint, out=joint)
            result[:, run] = bayes_rule(joint, self.atoms[near] if moments else None)
        result[0] -= np.log(se * math.tau**0.5)
        return result

    def formula(self) -> t.Node:
        squares = (t.power(offset(atom, self.sigma), t.number(2)) for atom in self.atoms)
        bumps = (t.call("exp", t.multiply(exactly(-0.5), square)) for square in squares)
        return t.add(*map(t.multiply, map(exactly, self.weights), bumps))


@dataclass(frozen=True, eq=False)
class KernelRule(NormalRule):
    """Tweedie's formula for noise `sigma`, applied to a mixture of kernels of another width."""

    kernels: NormalMixture
    sigma: float

    kind = "density"

    def posterior(self, y: Array, se: Array) -> Posterior:
        h, ratio = self.kernels.sigma, self.sigma / self.kernels.sigma
        log_m, mean, variance = self.kernels.posterior(y, np.broadcast_to(h, y.shape))
        slope, bend = ratio * (mean - y) / h, ratio**2 * (variance / h**2 - 1)
        return tweedie(y, self.sigma, log_m, slope, bend)

    def formula(self) -> t.Node:
        return self.kernels.formula()

    def parameters(self) -> dict[str, object]:
        return {"bandwidth": self.kernels.sigma}


@dataclass(frozen=True, eq=False)
class PoissonMixture(AtomicPrior):
    """The Bayes rule of an atomic prior on a Poisson rate."""

    def posterior(self, y: Array, se: Array) -> Posterior:
        theta = 2 * np.sqrt(self.atoms)
        everywhere = np.full(len(theta), np.inf)
        result = np.empty((3, len(y)))
        for run, _ in blocks(y, -everywhere, everywhere):
            # A prior that is all at rate 0 stays there, even given a count that it rules out.
            log_likelihood = np.maximum(PoissonBumps.of(y[run], se[run]).log_at(theta), -1e300)
            result[:, run] = bayes_rule(log_likelihood + np.log(self.weights)[:, None], self.atoms)
        result[0] += xlogy(y, y) - y - gammaln(y + 1)  # the likelihood at its peak
        return Posterior(*result)


def bayes_rule(log_joint: Array, atoms: Array | None) -> list[Array]:
    """log m, and with `atoms` the moments, from log(weight·likelihood) with a row for each atom.

    This is the inner loop on large data, so it works in place, on its argument.
    """
    top = log_joint.max(axis=0)
    log_joint -= top
    # The floor keeps clear of subnormal numbers, on which arithmetic is slow.
    joint = np.exp(np.maximum(log_joint, -600, out=log_joint), out=log_joint)
    m = joint.sum(axis=0)
    if atoms is None:
        return [top + np.log(m)]
    joint *= joint > 1e-250  # the floor is no weight
    mean = atoms @ joint / m
    deviation = atoms[:, None] - mean
    joint *= deviation
    return [top + np.log(m), mean, np.einsum("ij,ij->j", joint, deviation) / m]

"""A prior whose location and scale vary with the standard error, as in Chen's CLOSE.

The effect is μ = m(se) + s(se)·τ, with one prior for τ. Here m and log s are natural splines in
log se. A normal model proposes them, which is quick but is misled by heavy tails. So a proposal is
accepted only if it also raises the likelihood of the NPMLE, by more than a penalty like BIC's.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.special import expit

from verify.estimators.blocks import one_thread
from verify.estimators.methods.npmle import rough_log_likelihood
from verify.estimators.rules.rule import Posterior, Rule
from verify.estimators.sample import Array, Counts, Sample, in_order

FEWEST, MOST = 12, 10_000  # rows; from more, an even selection is used
LOCATION_KNOTS, SCALE_KNOTS = (1, 2, 3, 4, 6, 9), (1, 2, 3)
SCALE_PRECISION = 1 / 9  # of the normal prior on log s² at a knot, about its mean over the knots


class _Rows(NamedTuple):
    """Values less their median, in increasing order of noise. Both are in units of σ."""

    x: Array
    noise: Array

    @classmethod
    def of(cls, sample: Sample) -> "_Rows":
        """A wild value would hide any trend, so it is left out."""
        some = _selection(sample)
        order = np.argsort(some.se, kind="stable")
        x, noise = (some.y[order] - sample.median) / sample.sigma, some.se[order] / sample.sigma
        tame = []
        for run in np.array_split(np.arange(some.n), min(max(some.n // 20, 1), 10)):
            off = np.abs(x[run] - np.median(x[run]))
            tame.append(run[off < 10 * (noise[run] + np.quantile(off, 0.9, method="lower"))])
        kept = np.concatenate(tame)
        return cls(x[kept], noise[kept])

    def knots(self, count: int) -> Array:
        """Halfway between even steps and quantiles of log se. Two rows lie beyond each end."""
        t = np.log(self.noise[2:-2])
        return (np.linspace(t[0], t[-1], count) + np.quantile(t, np.linspace(0, 1, count))) / 2


def _selection(sample: Sample) -> Sample:
    rows = np.linspace(0, sample.n - 1, min(sample.n, MOST)).astype(int)
    return Sample(sample.y[rows], sample.se[rows], sample.sigma)


def _spline(knots: Array, values: Array, noise: Array) -> Array:
    """The natural spline in log se with these values at the knots. It is level beyond them."""
    if len(knots) == 1:
        return np.repeat(values, len(noise), axis=0)
    t = np.clip(np.log(noise), knots[0], knots[-1])
    return np.asarray(CubicSpline(knots, values, bc_type="natural")(t))


@dataclass(frozen=True, eq=False)
class Dependence:
    """m and s for a sample, with s = 1 at its median standard error σ."""

    sample: Sample
    location_knots: Array
    scale_knots: Array
    location: Array  # (m − median)/σ at its knots
    log_variance: Array  # log s² at its knots, up to a constant
    covariance: Array  # of `location`, less that of a shift of all its values
    fitness: float  # the normal model's log-likelihood

    @property
    def cost(self) -> float:
        """The log-likelihood that its parameters must earn."""
        return _cost(len(self.location) + len(self.log_variance) - 2, self.sample)

    def at(self, se: Array) -> tuple[Array, Array]:
        """m and s at each standard error."""
        noise = np.append(se / self.sample.sigma, 1)
        location = _spline(self.location_knots, self.location, noise[:-1])
        logs = _spline(self.scale_knots, self.log_variance, noise)
        return self.sample.median + self.sample.sigma * location, np.exp((logs[:-1] - logs[-1]) / 2)

    def location_sd(self, se: Array) -> Array:
        """The standard error of m, beyond that of the prior's overall location."""
        knots, sigma = self.location_knots, self.sample.sigma
        grid = np.linspace(knots[0], knots[-1], 200)
        basis = _spline(knots, np.eye(len(knots)), np.exp(grid))
        variance = np.maximum(np.sum(basis @ self.covariance * basis, axis=1), 0)
        return sigma * np.sqrt(np.interp(np.log(se / sigma), grid, variance))

    @cached_property
    def centre(self) -> float:
        return float(self.at(np.array([self.sample.sigma]))[0][0])

    def standardise(self, y: Array, se: Array) -> tuple[Array, Array]:
        """The rows, moved and stretched so that they share the prior of the rows with noise σ."""
        location, scale = self.at(se)
        return self.centre + (y - location) / scale, se / scale

    @cached_property
    def standard(self) -> Sample:
        moved = in_order(*self.standardise(self.sample.y, self.sample.se))
        return Sample(moved.y, moved.se, self.sample.sigma)

    def refitted(self, sample: Sample) -> "Dependence":
        return _normal_fit(sample, _Rows.of(sample), len(self.location), len(self.log_variance))

    def as_json(self) -> dict[str, list[float]]:
        knots = np.union1d(self.location_knots, self.scale_knots)
        se = self.sample.sigma * np.exp(knots)
        location, scale = self.at(se)
        return {
            "se": se.tolist(),
            "shift": (location - self.centre).tolist(),
            "scale": scale.tolist(),
        }


@dataclass(frozen=True, eq=False)
class DependentRule(Rule):
    """The rule for every standard error, from a `rule` fitted to the standardised rows."""

    rule: Rule
    dependence: Dependence

    def posterior(self, y: Array, se: Array) -> Posterior:
        (location, scale), centre = self.dependence.at(se), self.dependence.centre
        z = centre + (y - location) / scale
        order, result = np.argsort(z), np.empty((3, len(y)))
        result[:, order] = self.rule.posterior(z[order], (se / scale)[order])
        log_m, mean, variance = result
        return Posterior(
            log_m - np.log(scale), location + scale * (mean - centre), scale**2 * variance
        )

    def parameters(self) -> dict[str, object]:
        return self.rule.parameters()


@one_thread()
def find_dependence(sample: Sample | Counts) -> Dependence | None:
    """How the prior varies with the standard error, or None if the data show no such thing."""
    if isinstance(sample, Counts) or sample.equal_noise or sample.n < FEWEST:
        return None
    rows = _Rows.of(sample)
    most = min(len(np.unique(np.log(rows.noise[2:-2]).round(6))), len(rows.x) // 5)
    if most < 2:
        return None
    constant = _normal_fit(sample, rows, 1, 1)
    if _normal_fit(sample, rows, min(most, 6), 2).fitness < constant.fitness + _cost(1, sample):
        return None
    some = _selection(sample)
    best, record = None, rough_log_likelihood(some)
    for scales in SCALE_KNOTS[:most]:
        fits = (_normal_fit(sample, rows, k, scales) for k in LOCATION_KNOTS if k <= most)
        proposal = max(fits, key=lambda fit: fit.fitness - fit.cost)
        if proposal.fitness - proposal.cost > constant.fitness + 1e-6:
            score = _log_likelihood(proposal, some) - proposal.cost
            if score > record:
                best, record = proposal, score
    return best


class Rival(NamedTuple):
    """A dependence that the data neither show nor rule out, and its posterior probability."""

    dependence: Dependence
    chance: float


@one_thread()
def find_rival(sample: Sample | Counts, found: Dependence | None) -> Rival | None:
    """Where no trend in the scale was found, s may yet be proportional to the standard error.

    That is so when the z-scores share one prior. It has as many parameters as a constant s, so the
    two start at even odds. Precise rows then set a constant s far too low for the noisy rows.
    """
    if isinstance(sample, Counts) or sample.equal_noise or not FEWEST <= sample.n <= MOST:
        return None
    if found is not None and len(found.log_variance) > 1:
        return None
    knots = np.log(np.array([sample.se.min(), sample.se.max()]) / sample.sigma)
    if np.ptp(knots) < 0.1:
        return None
    level = found or _normal_fit(sample, _Rows.of(sample), 1, 1)
    rival = replace(level, scale_knots=knots, log_variance=2 * knots)
    chance = float(expit(_log_likelihood(rival, sample) - _log_likelihood(level, sample)))
    return Rival(rival, chance) if chance > 0.01 else None


def _log_likelihood(dependence: Dependence, rows: Sample) -> float:
    """The greatest that any prior for τ gives."""
    stretch = float(np.log(dependence.at(rows.se)[1]).sum())
    return rough_log_likelihood(in_order(*dependence.standardise(rows.y, rows.se))) - stretch


def _cost(parameters: int, sample: Sample) -> float:
    """BIC's penalty, and 2 more so that small samples seldom show a dependence by chance."""
    return parameters and 2 + parameters * math.log(min(sample.n, MOST)) / 2


def _normal_fit(sample: Sample, rows: _Rows, locations: int, scales: int) -> Dependence:
    """Fisher scoring for y ~ N(m, s² + se²), with a weak prior that keeps s from 0."""
    knots = rows.knots(locations), rows.knots(scales)
    A, B = (_spline(k, np.eye(len(k)), rows.noise) for k in knots)
    noise, ridge = rows.noise**2, SCALE_PRECISION * (np.eye(scales) - 1 / scales)
    log_variance = np.full(scales, math.log(np.median(rows.x**2 + noise)))
    for _ in range(40):
        signal = np.exp(B @ log_variance)
        precision = 1 / (signal + noise)
        covariance = np.linalg.pinv((A.T * precision) @ A, hermitian=True)
        location = covariance @ ((precision * rows.x) @ A)
        squares, share = precision * (rows.x - A @ location) ** 2, precision * signal
        gradient = (share * (squares - 1)) @ B / 2 - ridge @ log_variance + 1 / (4 * scales)
        information = (B.T * share**2) @ B / 2 + ridge + np.eye(scales) / (4 * scales)
        step = np.linalg.solve(information, gradient)
        if gradient @ step < 1e-3:
            break
        log_variance += step / max(1, np.abs(step).max() / 2)
    fitness = float(np.sum(np.log(precision) - squares)) / 2
    covariance -= 1 / precision.sum()
    return Dependence(sample, *knots, location, log_variance, covariance, fitness)

"""The prior that is handed to the user, and the coordinates in which it is searched for."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import arb
from numpy.typing import ArrayLike

from verify.decide.nearest.mixture import Array, Mixture
from verify.errors import BadInput
from verify.formula.numbers import show
from verify.kernel.balls import ball, midpoint, precision

BITS = 256
MAX_TIDIED = 50  # atoms

# In units of σ. Beyond these, doubles cannot describe the nearest prior.
MAX_SPAN = 1e12
MAX_WIDTH = 1_000_000


@dataclass(frozen=True)
class AtomicPrior:
    """A prior with finitely many atoms. Its weights are kept as logarithms, which cannot underflow.

    A light atom can matter: its likelihood may exceed the others' by more than a double can hold.
    """

    atoms: tuple[float, ...]
    log_weights: tuple[float, ...]
    sigma: float

    @property
    def weights(self) -> tuple[float, ...]:
        return tuple(np.exp(self.log_weights).tolist())

    def rule(self, y: ArrayLike) -> Array:
        """The posterior mean at each y."""
        atoms = np.array(self.atoms)
        z = (np.asarray(y, dtype=float)[..., None] - atoms) / self.sigma
        logs = self.log_weights - z * z / 2
        posterior = np.exp(logs - logs.max(axis=-1, keepdims=True))
        return posterior @ atoms / posterior.sum(axis=-1)

    def marginal(self, sigma: arb, origin: Fraction) -> Mixture:
        """The marginal of exactly these doubles, up to a constant factor."""
        atoms, logs = list(map(arb, self.atoms)), list(map(arb, self.log_weights))
        return Mixture.of(atoms, logs, sigma, origin)

    def shown(self) -> tuple[list[str], list[str]]:
        """The atoms to a thousandth of σ, and the weights to four digits."""
        places = max(0, 3 - math.floor(math.log10(self.sigma)))
        atoms = [f"{atom:z.{places}f}" if places < 10 else repr(atom) for atom in self.atoms]
        with precision(BITS):
            return atoms, [show(arb(log).exp(), 4) for log in self.log_weights]

    def as_json(self) -> dict[str, list[float]]:
        names = "atoms", "weights", "log_weights"
        return {name: list(getattr(self, name)) for name in names}

    def as_csv(self) -> str:
        rows = zip(self.atoms, self.weights, self.log_weights, strict=True)
        return "atom,weight,log_weight\n" + "".join(f"{a},{w},{log}\n" for a, w, log in rows)


@dataclass(frozen=True, eq=False)
class Measure:
    """Atoms x with masses e^logs. In a frame, M(u) = Σ exp(logs + x·u), and the rule is M′/M."""

    x: Array
    logs: Array

    def at(self, u: Array) -> tuple[Array, Array]:
        """log M and the rule."""
        exponents = self.logs + np.outer(u, self.x)
        top = exponents.max(axis=1)
        terms = np.exp(np.maximum(exponents - top[:, None], -700))
        total = terms.sum(axis=1)
        return top + np.log(total), terms @ self.x / total

    def tidied(self, u: Array, good: Callable[["Measure"], bool]) -> "Measure":
        """With atoms merged or dropped while that is still good: a grid splits an atom in two."""
        order = np.argsort(self.x)
        x, logs = self.x[order], self.logs[order]
        log_m = self.at(u)[0]
        for k in reversed(range(len(x) - 1) if len(x) <= MAX_TIDIED else []):
            pair = Measure(x[k : k + 2], logs[k : k + 2])
            log_pair, means = pair.at(u)
            at = np.argmax(log_pair - log_m)  # where the two matter most, M and M′ are kept
            merged = Measure(np.delete(x, k + 1), np.delete(logs, k + 1))
            merged.x[k], merged.logs[k] = means[at], log_pair[at] - means[at] * u[at]
            fewer = (Measure(np.delete(x, i), np.delete(logs, i)) for i in (k, k + 1))
            if simpler := next(filter(good, (merged, *fewer)), None):
                x, logs = simpler.x, simpler.logs
        return Measure(x, logs)


@dataclass(frozen=True)
class Frame:
    """Coordinates u = (y − y0)/σ and x = (μ − mu0)/σ, in which doubles suffice for a search."""

    y0: Fraction
    mu0: Fraction
    sigma: Fraction  # to within BITS

    @classmethod
    def around(cls, y0: Fraction, values: Sequence[arb], sigma: arb) -> "Frame":
        """The frame whose mu0 is the median of a rule's values."""
        median = sorted(values, key=arb.mid)[len(values) // 2]
        if not abs(median) < 1e150:
            raise BadInput("the rule is beyond 1e150 here, the limit")
        return cls(y0, Fraction(repr(float(median))), midpoint(sigma))

    def u(self, y: Fraction) -> float:
        if abs(u := (y - self.y0) / self.sigma) > MAX_WIDTH / 2:
            raise BadInput(f"the range of y is over {MAX_WIDTH:,} σ wide, the limit")
        return float(u)

    def y(self, u: float) -> Fraction:
        return self.y0 + self.sigma * Fraction(u)

    def xs(self, values: Sequence[arb]) -> Array:
        """Values of a rule, in this frame."""
        mu0, sigma = ball(self.mu0), ball(self.sigma)
        x = np.array([float((value - mu0) / sigma) for value in values])
        if not abs(x).max() < MAX_SPAN:
            raise BadInput(f"the rule varies by over {MAX_SPAN:.0e} σ here, the limit")
        return x

    def curves(self, u: Array, rule: Array, nearest: Array) -> tuple[Array, Array, Array]:
        """Points of two rules, in the user's coordinates."""
        y0, mu0, sigma = float(self.y0), float(self.mu0), float(self.sigma)
        return y0 + sigma * u, mu0 + sigma * rule, mu0 + sigma * nearest

    def log_weight(self, log: float, y: Fraction) -> Fraction:
        """A weight on e^(x·u), as one on e^(μy/σ²): up to a factor that is the same for every y."""
        return round(Fraction(log) - (y - self.y0) * self.mu0 / self.sigma**2, 15)

    def prior(self, measure: Measure) -> AtomicPrior:
        """The prior with this M: φ(y − μ) ∝ e^(x·u)·exp(−(μ − y0)²/2σ²) as a function of μ."""
        order = np.argsort(measure.x)
        atoms = [float(self.mu0 + self.sigma * Fraction(x)) for x in measure.x[order]]
        with precision(BITS):
            y0, sigma = ball(self.y0), ball(self.sigma)
            logs = [
                log + ((mu - y0) / sigma) ** 2 / 2
                for log, mu in zip(measure.logs[order].tolist(), atoms, strict=True)
            ]
            total = sum((log.exp() for log in logs), arb(0)).log()
            weights = tuple(float(log - total) for log in logs)
        return AtomicPrior(tuple(atoms), weights, float(self.sigma))

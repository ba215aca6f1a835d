"""The prior that is handed to the user, and the coordinates in which it is searched for."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import arb
from numpy.typing import ArrayLike

from verify.decide.accept import Witness
from verify.decide.nearest.programme import Array
from verify.errors import BadInput
from verify.formula.grammar import parse
from verify.formula.numbers import show
from verify.kernel.balls import ball, midpoint, precision
from verify.kernel.expr import tree as t
from verify.kernel.expr.real import enclose
from verify.kernel.measure import Named

Number = str | int | float | Fraction

BITS = 256
MAX_TIDIED = 50  # atoms
MAX_WIDTH = 1_000_000  # in units of σ; beyond it, doubles cannot describe the nearest prior
LARGEST = 1e100  # of an end of the interval


@dataclass(frozen=True)
class NearestPrior:
    """A prior with finitely many atoms. Its weights are kept as logarithms, which cannot underflow.

    A light atom can matter: its likelihood may exceed the others' by more than a double can hold.
    """

    atoms: tuple[float, ...]
    log_weights: tuple[float, ...]
    sigma: float

    @classmethod
    @precision(BITS)
    def of(cls, atoms: Sequence[Named], sigma: float) -> "NearestPrior":
        places = (float(enclose(atom.parameters[0])) for atom in atoms)
        logs = (float(enclose(atom.weight).log()) for atom in atoms)
        return cls(tuple(places), tuple(logs), sigma)

    def components(self, exact: bool) -> list[Witness]:
        """As a certificate states it: exactly these doubles, or else their shortest decimals."""

        def number(value: float) -> t.Number:
            return t.number(Fraction(value if exact else repr(value)))

        return [
            {"family": "atom", "at": number(atom), "weight": t.call("exp", number(log))}
            for atom, log in zip(self.atoms, self.log_weights, strict=True)
        ]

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
class Atoms:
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

    def tidied(self, u: Array, good: Callable[["Atoms"], bool]) -> "Atoms":
        """With atoms merged or dropped while that is still good: a grid splits an atom in two."""
        order = np.argsort(self.x)
        x, logs = self.x[order], self.logs[order]
        log_m = self.at(u)[0]
        for k in reversed(range(len(x) - 1) if len(x) <= MAX_TIDIED else []):
            pair = Atoms(x[k : k + 2], logs[k : k + 2])
            log_pair, means = pair.at(u)
            at = np.argmax(log_pair - log_m)  # where the two matter most, M and M′ are kept
            merged = Atoms(np.delete(x, k + 1), np.delete(logs, k + 1))
            merged.x[k], merged.logs[k] = means[at], log_pair[at] - means[at] * u[at]
            fewer = (Atoms(np.delete(x, i), np.delete(logs, i)) for i in (k, k + 1))
            if simpler := next(filter(good, (merged, *fewer)), None):
                x, logs = simpler.x, simpler.logs
        return Atoms(x, logs)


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

    def xs(self, values: Sequence[arb]) -> Array:
        """Values of a rule, in this frame."""
        mu0, sigma = ball(self.mu0), ball(self.sigma)
        return np.array([float((value - mu0) / sigma) for value in values])

    def curves(self, u: Array, rule: Array, nearest: Array) -> tuple[Array, Array, Array]:
        """Points of two rules, in the user's coordinates."""
        y0, mu0, sigma = float(self.y0), float(self.mu0), float(self.sigma)
        return y0 + sigma * u, mu0 + sigma * rule, mu0 + sigma * nearest

    def weight(self, sign: int, log: float, y: Fraction) -> Witness:
        """A multiplier of e^(x·u), as one of e^(μy/σ²): up to a factor that all y share."""
        exponent = Fraction(log) - (y - self.y0) * self.mu0 / self.sigma**2
        return {"sign": sign, "log_weight": round(exponent, 15)}

    def prior(self, measure: Atoms) -> NearestPrior:
        """The prior with this M: φ(y − μ) ∝ e^(x·u)·exp(−(μ − y0)²/2σ²) as a function of μ."""
        order = np.argsort(measure.x)
        atoms = [float(self.mu0 + self.sigma * Fraction(x)) for x in measure.x[order]]
        with precision(BITS):
            y0, sigma = ball(self.y0), ball(self.sigma)
            logs = [
                log + ((mu - y0) / sigma) ** 2 / 2
                for log, mu in zip(measure.logs[order].tolist(), atoms, strict=True)
            ]
            top = max(map(arb.mid, logs))
            relative = np.array([float(log - top) for log in logs])
        weights = tuple((relative - np.logaddexp.reduce(relative)).tolist())
        return NearestPrior(tuple(atoms), weights, float(self.sigma))


def exact_interval(interval: tuple[Number, Number]) -> tuple[Fraction, Fraction]:
    if not isinstance(interval, tuple | list | np.ndarray) or len(interval) != 2:
        raise BadInput("an interval is a pair of numbers, such as (-3, 3)")
    start, end = map(exact_end, interval, ("from", "to"))
    if not start < end:
        raise BadInput(f"--from ({show(start)}) must be below --to ({show(end)})")
    return start, end


def exact_end(given: Number, name: str) -> Fraction:
    """A decimal as it is written; a constant such as pi, to 17 digits."""
    try:
        tree = parse(str(given))
    except BadInput as error:
        raise BadInput(f"--{name} must be a finite number: {error}") from None
    value = enclose(tree, 0, 128)
    if tree.varies or not abs(value) < LARGEST:
        raise BadInput(f"--{name} must be a number within ±{LARGEST:g}, not {str(given)[:40]}")
    return tree.value if isinstance(tree, t.Number) else Fraction(repr(float(midpoint(value))))

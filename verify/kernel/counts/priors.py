"""Priors for counts, as a certificate states them: a sum of parts, each with known moments.

A part has two methods. `moment(noise, j)` is the formula in y for ∫μ^j·kernel(y, μ) dF, and
`facts(noise)` proves that the part is a positive measure with a finite marginal, or is NotShown.
For Poisson noise, G is the measure e^(−μ) dF.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from flint import arb, fmpq_poly

from verify.errors import NotShown
from verify.kernel.balls import exact
from verify.kernel.counts.algebraic import exact_sign
from verify.kernel.counts.exact import Counts
from verify.kernel.counts.mixing import Mixing, T, factors
from verify.kernel.counts.positive import is_nonnegative
from verify.kernel.expr import tree as t
from verify.kernel.expr.ends import diverges
from verify.kernel.expr.ranges import NONNEGATIVE, POSITIVE
from verify.kernel.expr.real import enclose
from verify.kernel.expr.strict import filled
from verify.kernel.fields import Fields, rational
from verify.kernel.noise import CountNoise
from verify.kernel.work import spend

MAX_PARTS, MAX_FACTORS, MAX_DEGREE = 2_000, 100, 200


class Facts(NamedTuple):
    proper: bool = True
    unique: bool | None = True  # for Poisson noise: by Carleman's condition. None is not known.


def compare(left: t.Node, right: t.Node = t.ZERO) -> int:
    """The sign of left − right, which are constants."""
    if (gap := enclose(difference := t.subtract(left, right))) > 0 or gap < 0:
        return 1 if gap > 0 else -1
    return exact_sign(Counts().at(difference, 0))


def _require_positive(*constants: t.Node) -> None:
    if any(compare(constant) <= 0 for constant in constants):
        raise NotShown("a weight or a parameter of its prior is not positive")


def _count(j: int) -> t.Node:
    return t.add(t.Y, t.number(j))


class Atom(NamedTuple):
    weight: t.Node
    at: t.Node

    def moment(self, noise: CountNoise, j: int) -> t.Node:
        """In the odds, with the constant factors kept together, a denominator cancels at once."""
        weight = t.multiply(self.weight, *[self.at] * j)
        if not (noise.trials and enclose(self.at) < 1):
            return t.multiply(weight, noise.kernel(t.Y, self.at))
        rest = t.subtract(t.ONE, self.at)
        first = t.Product((weight, t.Power(rest, t.number(noise.trials))))
        return t.multiply(t.Power(first, t.ONE), t.power(t.divide(self.at, rest), t.Y))

    def facts(self, noise: CountNoise) -> Facts:
        _require_positive(self.weight)
        if compare(self.at) < 0 or (noise.trials and compare(self.at, t.ONE) > 0):
            raise NotShown("an atom of its prior is not a possible mean")
        return Facts()

    def is_at_an_end(self, noise: CountNoise) -> bool:
        return any(compare(self.at, end) == 0 for end in noise.means if end is not None)


class Beta(NamedTuple):
    """For binomial noise: the density weight·μ^(a − 1)·(1 − μ)^(b − 1)."""

    weight: t.Node
    a: t.Node
    b: t.Node

    def moment(self, noise: CountNoise, j: int) -> t.Node:
        text = "weight*gamma(y + j + a)*gamma(n - y + b)/gamma(n + j + a + b)"
        return filled(text, y=t.Y, j=t.number(j), n=t.number(noise.trials or 0), **self._asdict())

    def facts(self, noise: CountNoise) -> Facts:
        _require_positive(*self)
        return Facts(unique=False)


class Gamma(NamedTuple):
    """G is weight·polynomial(u)·u^(shape − 1)·e^(−u) du, where u = μ/scale."""

    weight: t.Node
    shape: t.Node
    scale: t.Node
    polynomial: tuple[Fraction, ...]

    def moment(self, noise: CountNoise, j: int) -> t.Node:
        terms = (
            t.multiply(t.number(c), t.call("gamma", t.add(_count(j + k), self.shape)))
            for k, c in enumerate(self.polynomial)
        )
        return t.multiply(self.weight, t.power(self.scale, _count(j)), t.add(*terms))

    def facts(self, noise: CountNoise) -> Facts:
        _require_positive(self.weight, self.shape, self.scale)
        if not is_nonnegative(fmpq_poly(list(map(exact, self.polynomial)))):
            raise NotShown("a polynomial in its prior is not shown to be non-negative")
        return Facts(proper=compare(self.scale, t.ONE) < 0)


class Factor(NamedTuple):
    """Γ(y + a)^power, or (Γ(y + a)/Γ(y + b))^power with a < b.

    Up to a factor, these are the moments of a gamma and of a beta variable if the power is 1.
    Their logarithms are infinitely divisible, so every positive power is a sequence of moments.
    """

    a: t.Node
    b: t.Node | None
    power: t.Node


class Product(NamedTuple):
    """G is a multiple of the law of a product of independent variables, whose moments multiply.

    They are weight·scale^y·spread^(y²), where the last is log-normal, times the factors.
    """

    weight: t.Node
    scale: t.Node
    spread: t.Node
    factors: tuple[Factor, ...]

    def moment(self, noise: CountNoise, j: int) -> t.Node:
        y = _count(j)
        gammas = (
            t.power(t.call("gamma", t.add(y, shape)), power)
            for a, b, p in self.factors
            for shape, power in ((a, p), (b, t.negate(p)))
            if shape is not None
        )
        spread = t.power(self.spread, t.multiply(y, y))
        return t.multiply(self.weight, t.power(self.scale, y), spread, *gammas)

    def facts(self, noise: CountNoise) -> Facts:
        """By Stirling's formula m is of the order of (y!)^(growth − 1)·scale^y·y^tail."""
        _require_positive(self.weight, self.scale)
        for a, b, power in self.factors:
            _require_positive(a, power, t.subtract(b, a) if b else t.ONE)
        if (spread := compare(self.spread, t.ONE)) < 0 or not (spread or self.factors):
            raise NotShown("a product in its prior has no factor, or a spread below 1")
        powers = [f.power for f in self.factors if f.b is None]
        tail = t.add(*(t.multiply(p, t.subtract(a, b or t.ONE)) for a, b, p in self.factors))
        growth, two = t.add(*powers), t.number(2)
        order = spread, compare(growth, t.ONE), compare(self.scale, t.ONE)
        proper = (*order, compare(tail, t.MINUS_ONE)) < (0, 0, 0, 0)
        if spread or any(compare(power, two) > 0 for power in powers):
            return Facts(proper, unique=False)  # a factor has a twin (Stieltjes 1894; Berg 2005)
        return Facts(proper, unique=compare(growth, two) <= 0 or None)


class Mixture(NamedTuple):
    """G is the mixing, stretched; or, with a shape, a mixture of gamma laws with those scales."""

    weight: t.Node
    scale: t.Node
    mixing: Mixing
    shape: t.Node | None

    def moment(self, noise: CountNoise, j: int) -> t.Node:
        gamma = t.call("gamma", t.add(_count(j), self.shape)) if self.shape else t.ONE
        mixed = self.mixing.of(t.power(self.mixing.at, _count(j)))
        return t.multiply(self.weight, t.power(self.scale, _count(j)), gamma, mixed)

    def generating(self, z: Fraction) -> t.Bound:
        """Σ m(y)·z^y, up to a factor. Where that is finite for a z > 0, so is each moment."""
        x = t.multiply(t.number(z), self.scale, self.mixing.at)
        f = t.call("exp", x)
        if self.shape:
            f = t.power(t.subtract(t.ONE, x), t.negate(self.shape))
        return self.mixing.merged(f)

    def facts(self, noise: CountNoise) -> Facts:
        mixing, weight, at = self.mixing, self.mixing.weight, t.multiply(self.scale, self.mixing.at)
        _require_positive(self.weight, self.scale, self.shape or t.ONE)
        for f in *factors(weight), at, t.subtract(t.ONE, at) if self.shape else t.ONE:
            match f:
                case t.Call("gamma", (u,)) | t.Power(t.Call("gamma", (u,)), t.Number()):
                    plain = mixing.region.signs(u) <= POSITIVE
                case _:
                    plain = mixing.region.signs(f) <= NONNEGATIVE
            if not plain:
                raise NotShown("an integrand in its prior is not plainly non-negative")
        if not any(enclose(t.multiply(weight, at), x) > 0 for x in _inside(mixing)):
            raise NotShown("a mixture in its prior is not shown to have any mass")
        if enclose(mass := self.generating(Fraction(1)), bits=32).is_finite():
            return Facts()
        if enclose(self.generating(Fraction(1, 16)), bits=32).is_finite() and diverges(mass, {}):
            return Facts(proper=False)
        raise NotShown("the mass of a mixture in its prior is not shown to be finite or infinite")


def _inside(mixing: Mixing) -> list[arb]:
    """A few whole numbers in the range of a sum, or short intervals in that of an integral."""
    ends = mixing.low, mixing.high
    low, high = (arb(t.INFINITE[e]) * arb("inf") if e in t.INFINITE else enclose(e) for e in ends)
    start = (low if low.is_finite() else high - 4 if high.is_finite() else arb(0)).mid()
    if mixing.over is t.Summation:
        points = [start.ceil() + k for k in range(4)]
    else:
        width = (high - start).mid() if high.is_finite() else arb(4)
        points = [start + width * (k + arb(0, 2**-30)) / 7 for k in range(1, 7)]
    return [x for x in points if low <= x <= high]


Part = Atom | Beta | Gamma | Product | Mixture


def moment_of(prior: list[Part], noise: CountNoise, j: int) -> t.Node:
    return t.add(*(part.moment(noise, j) for part in prior))


def read_prior(witness: Fields, noise: CountNoise) -> list[Part]:
    families = ("atom", "beta") if noise.trials else ("atom", "gamma", "product", "mixture")
    parts = []
    for fields in map(Fields, witness.items("prior", MAX_PARTS, dict)):
        spend(100 + 5 * len(str(fields.document)))  # for the formulas of its moments
        parts.append(READERS[fields.choice("family", *families)](fields))
    if not parts:
        raise NotShown("its prior is empty")
    return parts


def _optional(fields: Fields, name: str) -> t.Node | None:
    return fields.formula(name) if name in fields.document else None


def _gamma(fields: Fields) -> Gamma:
    polynomial = tuple(rational(c, "polynomial") for c in fields.items("polynomial", MAX_DEGREE))
    weight, shape, scale = map(fields.formula, ("weight", "shape", "scale"))
    return Gamma(weight, shape, scale, polynomial)


def _product(fields: Fields) -> Product:
    listed = map(Fields, fields.items("factors", MAX_FACTORS, dict))
    found = tuple(Factor(f.formula("a"), _optional(f, "b"), f.formula("power")) for f in listed)
    weight, scale, spread = map(fields.formula, ("weight", "scale", "spread"))
    return Product(weight, scale, spread, found)


def _mixture(fields: Fields) -> Mixture:
    over = t.Integral if fields.choice("over", "integral", "sum") == "integral" else t.Summation
    low, high = _optional(fields, "from") or t.MINUS_INFINITY, _optional(fields, "to") or t.INFINITY
    mixing = Mixing(
        over, fields.formula("density", T.name), fields.formula("at", T.name), low, high
    )
    return Mixture(
        fields.formula("weight"), fields.formula("scale"), mixing, _optional(fields, "shape")
    )


READERS: dict[str, Callable[[Fields], Part]] = {
    "atom": lambda fields: Atom(*map(fields.formula, Atom._fields)),
    "beta": lambda fields: Beta(*map(fields.formula, Beta._fields)),
    "gamma": _gamma,
    "product": _product,
    "mixture": _mixture,
}

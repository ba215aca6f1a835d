"""A candidate marginal m, and all that follows from its closed form alone.

With noise σ:  c = y²/2σ² + log m,  M = m/φ_σ,  and the posterior's k-th cumulant is σ^2k · c^(k).
Nothing here knows Bayes' rule, or whether m has a prior at all.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import FrozenInstanceError
from fractions import Fraction
from math import factorial
from typing import TypeAlias

from flint import acb, acb_poly, acb_series, arb, ctx, fmpq_poly

from verify.kernel.balls import CONTEXT_LOCK, precision
from verify.priors.exact import PREC, Number, Point, literal, noise_variance, point, real, tighten

# A closed form is written once, and read both at a complex ball and as a power series.
Argument: TypeAlias = acb | acb_series


def normal(z: Argument, variance: Fraction) -> Argument:
    """The density of N(0, variance), continued to the plane."""
    v = real(variance)
    return (-z * z / (2 * v)).exp() / (2 * arb.pi() * v).sqrt()


class Candidate(ABC):
    """An entire function, positive on the line, that may or may not be a Bayes marginal.

    Every method returns rigorous balls, good to about `prec` bits. A candidate is a value: its
    attributes are its parameters, which are set once.
    """

    @abstractmethod
    def closed_form(self, z: Argument, noise: Fraction) -> Argument:
        """m(z) when the noise has this variance, at the working precision."""

    @abstractmethod
    def growth(self, x: Fraction) -> fmpq_poly:
        """An even polynomial in t that is at least log |M(x + it)/M(x)|, for unit noise."""

    def m(self, z: Point, sigma: Number = 1, prec: int = PREC) -> acb:
        """The marginal density at a real or complex point."""
        noise = noise_variance(sigma)
        return _evaluate(lambda w: self.closed_form(w, noise), z, prec)

    def M(self, z: Point, sigma: Number = 1, prec: int = PREC) -> acb:
        """m/φ_σ. For a prior F and σ = 1 it is ∫ exp(zμ − μ²/2) dF."""
        noise = noise_variance(sigma)
        return _evaluate(lambda w: self.closed_form(w, noise) / normal(w, noise), z, prec)

    def c(self, y: Number, order: int = 0, sigma: Number = 1, prec: int = PREC) -> arb:
        """c(y), or its derivative of the given order."""
        return self.c_derivatives(y, order, sigma, prec)[order]

    def c_derivatives(
        self, y: Number, order: int = 2, sigma: Number = 1, prec: int = PREC
    ) -> tuple[arb, ...]:
        """(c, c′, …) at y up to the given order, each within 2^-prec · max(1, |value|)."""
        noise = noise_variance(sigma)

        def derivatives() -> list[arb]:
            with precision(ctx.prec, order + 1):
                z = acb_series([real(y), 1])
                terms = (z * z / (2 * real(noise)) + self.closed_form(z, noise).log()).coeffs()
            terms += [acb(0)] * (order + 1 - len(terms))
            return [terms[k].real * factorial(k) for k in range(order + 1)]

        return tighten(derivatives, prec, floor=1)

    def characteristic(self, x: Fraction, weight: acb_poly = 0) -> Callable[[acb], acb]:
        """t ↦ M(x + it)/M(x) for unit noise, at the working precision.

        For a prior it is E(exp(itμ) | y = x), the posterior's characteristic function.
        A polynomial `weight` multiplies it by exp(weight(t)).
        """
        centre, unit = point(x), Fraction(1)
        height, i = self.closed_form(centre, unit), acb(0, 1)
        exponent = acb_poly([0, i * centre, -0.5]) + weight  # log φ(x) − log φ(x + it) + weight
        return lambda t: self.closed_form(centre + i * t, unit) / height * exponent(t).exp()

    def log_modulus(self, x: Fraction, t: Fraction) -> arb:
        """log |m(x + it)| for unit noise, at the working precision."""
        return abs(self.closed_form(point((x, t)), Fraction(1))).log()

    def __repr__(self) -> str:
        """Python that rebuilds the value, so that a shrunk counterexample can be pasted."""
        parts = (f"{name}={literal(value)}" for name, value in vars(self).items())
        return f"{type(self).__name__}({', '.join(parts)})"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __setattr__(self, name: str, value: object) -> None:
        if name in vars(self):
            raise FrozenInstanceError(f"cannot change {name}: make a new {type(self).__name__}")
        vars(self)[name] = value


def _evaluate(function: Callable[[acb], acb], z: Point, prec: int) -> acb:
    if isinstance(z, arb | acb) and not z.is_exact():  # more bits would not narrow the result
        with CONTEXT_LOCK, precision(max(prec, ctx.prec)):
            return function(point(z))
    return tighten(lambda: [function(point(z))], prec)[0]

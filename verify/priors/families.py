"""The prior families. Each states its density, and apart from that its marginal in closed form."""

from abc import abstractmethod
from collections.abc import Sequence
from fractions import Fraction

from flint import acb, acb_series, arb, fmpq_poly

from verify.errors import BadInput
from verify.kernel.balls import exact
from verify.priors.candidate import Argument, Candidate, normal
from verify.priors.exact import Number, literal, point, positive, rational, real, written
from verify.priors.prior import Prior
from verify.priors.quadrature import Piece


class Atom(Prior):
    """All mass at one point."""

    def __init__(self, at: Number = 0) -> None:
        self.at = rational(at)

    def closed_form(self, z: Argument, noise: Fraction) -> Argument:
        return normal(z - real(self.at), noise)

    def joint_moments(self, y: Fraction, noise: Fraction, order: int) -> list[arb]:
        likelihood = normal(point(y - self.at), noise).real
        return [real(self.at**k) * likelihood for k in range(order + 1)]


class Mixture(Prior):
    """Mixture((weight, prior), …). Weights count in proportion to their sum."""

    def __init__(self, *components: tuple[Number, Prior]) -> None:
        if not components:
            raise BadInput("a mixture needs at least one component")
        self.components = tuple((positive("weight", w), p) for w, p in components)

    def closed_form(self, z: Argument, noise: Fraction) -> Argument:
        return sum(prior.closed_form(z, noise) * share for share, prior in self._shares())

    def joint_moments(self, y: Fraction, noise: Fraction, order: int) -> list[arb]:
        parts = [(share, prior.joint_moments(y, noise, order)) for share, prior in self._shares()]
        return [sum(share * joint[k] for share, joint in parts) for k in range(order + 1)]

    def _shares(self) -> list[tuple[arb, Prior]]:
        weights = [(real(weight), prior) for weight, prior in self.components]
        total = sum(weight for weight, _ in weights)
        return [(weight / total, prior) for weight, prior in weights]

    def __repr__(self) -> str:
        return f"Mixture({', '.join(f'({literal(w)}, {p!r})' for w, p in self.components)})"


def atoms(*locations: Number, weights: Sequence[Number] | None = None) -> Mixture:
    """A discrete prior, with equal weights unless they are given."""
    weights = [1] * len(locations) if weights is None else weights
    if len(weights) != len(locations):
        raise BadInput(f"there are {len(locations)} atoms and {len(weights)} weights")
    return Mixture(*zip(weights, map(Atom, locations), strict=True))


class Continuous(Prior):
    """A prior with a density, whose posterior is found by certified quadrature."""

    @abstractmethod
    def pieces(self) -> list[Piece]:
        """The density, one analytic piece at a time."""

    def joint_moments(self, y: Fraction, noise: Fraction, order: int) -> list[arb]:
        parts = [piece.joint_moments(y, noise, order) for piece in self.pieces()]
        return [sum(column) for column in zip(*parts, strict=True)]


class Gaussian(Continuous):
    """N(mean, variance)."""

    def __init__(self, mean: Number = 0, variance: Number = 1) -> None:
        self.mean, self.variance = rational(mean), positive("variance", variance)

    def pieces(self) -> list[Piece]:
        exponent = -(_from(self.mean) ** 2) / exact(2 * self.variance)
        return [Piece((2 * arb.pi() * real(self.variance)).rsqrt(), exponent)]

    def closed_form(self, z: Argument, noise: Fraction) -> Argument:
        return normal(z - real(self.mean), self.variance + noise)


class Uniform(Continuous):
    """Uniform on [lower, upper]."""

    def __init__(self, lower: Number = -1, upper: Number = 1) -> None:
        self.lower, self.upper = rational(lower), rational(upper)
        positive("length of the interval", self.upper - self.lower)

    def pieces(self) -> list[Piece]:
        return [Piece(1 / real(self.upper - self.lower), fmpq_poly(), self.lower, self.upper)]

    def closed_form(self, z: Argument, noise: Fraction) -> Argument:
        half, unit = real((self.upper - self.lower) / 2), real(2 * noise).sqrt()
        u = z - real((self.lower + self.upper) / 2)
        # m is even in u, and on the right both terms are small, so nothing cancels in the tail.
        if (u[0] if isinstance(u, acb_series) else u).real < 0:
            u = -u
        return (((u - half) / unit).erfc() - ((u + half) / unit).erfc()) / (4 * half)


class _LocationScale(Continuous):
    def __init__(self, location: Number = 0, scale: Number = 1) -> None:
        self.location, self.scale = rational(location), positive("scale", scale)


class Laplace(_LocationScale):
    """The density exp(−|μ − location|/scale) / (2·scale)."""

    def pieces(self) -> list[Piece]:
        height, rise = 1 / real(2 * self.scale), _from(self.location) / exact(self.scale)
        return [Piece(height, rise, upper=self.location), Piece(height, -rise, lower=self.location)]

    def closed_form(self, z: Argument, noise: Fraction) -> Argument:
        u, b, unit = z - real(self.location), real(self.scale), real(2 * noise).sqrt()
        pull = real(noise / self.scale)
        sides = (((v + pull / 2) / b).exp() * ((v + pull) / unit).erfc() for v in (u, -u))
        return sum(sides) / (4 * b)


class Cauchy(_LocationScale):
    """The Cauchy distribution, whose marginal is Voigt's profile."""

    def pieces(self) -> list[Piece]:
        return [_student(self.location, self.scale**2, 1, 1 / arb.pi())]

    def closed_form(self, z: Argument, noise: Fraction) -> Argument:
        u, width, unit = z - real(self.location), real(self.scale), real(2 * noise).sqrt()
        return sum(_erfcx(w) for w in _arguments(u, width, unit)) / (2 * arb.pi().sqrt() * unit)


class Student3(_LocationScale):
    """Student's t with 3 degrees of freedom."""

    def pieces(self) -> list[Piece]:
        return [_student(self.location, 3 * self.scale**2, 2, 2 / arb.pi())]

    def closed_form(self, z: Argument, noise: Fraction) -> Argument:
        # Density and marginal are both (1 − γ ∂/∂γ) of Cauchy's, at the scale γ = √3·scale.
        u, root_pi = z - real(self.location), arb.pi().sqrt()
        width, unit = real(3 * self.scale**2).sqrt(), real(2 * noise).sqrt()
        ratio = 2 * width / unit
        terms = (_erfcx(w) * (1 - w * ratio) + ratio / root_pi for w in _arguments(u, width, unit))
        return sum(terms) / (2 * root_pi * unit)


class Undersmoothed(Candidate):
    """A prior blurred by only a fraction of the noise's variance, and passed off as a marginal.

    If the prior has an atom, a component is narrower than the noise, and no prior gives this.
    """

    def __init__(self, prior: Prior, fraction: Number) -> None:
        self.prior, self.fraction = prior, positive("fraction", fraction)
        if self.fraction >= 1:
            raise BadInput(f"the fraction must be below 1, and is {written(self.fraction)}")

    def closed_form(self, z: Argument, noise: Fraction) -> Argument:
        return self.prior.closed_form(z, self.fraction * noise)

    def growth(self, x: Fraction) -> fmpq_poly:
        return fmpq_poly([0, 0, exact((1 / self.fraction - 1) / 2)])


def _from(location: Fraction) -> fmpq_poly:
    """The polynomial μ − location."""
    return fmpq_poly([-exact(location), 1])


def _student(location: Fraction, square: Fraction, power: int, constant: arb) -> Piece:
    """constant/γ · (1 + (μ − location)²/γ²)^−power, where γ² = square."""
    centre, pole = real(location), acb(0, real(square).sqrt())

    def factor(mu: acb) -> acb:
        u = (mu - centre) / pole
        return ((1 - u) * (1 + u)) ** -power

    return Piece(constant / pole.imag, fmpq_poly(), factor=factor)


def _arguments(u: Argument, width: arb, unit: arb) -> list[Argument]:
    """(γ ± iu)/σ√2: one term for each pole of the density."""
    return [(u * acb(0, sign) + width) / unit for sign in (1, -1)]


def _erfcx(w: Argument) -> Argument:
    """exp(w²) erfc(w), which is Faddeeva's function at iw."""
    return (w * w).exp() * w.erfc()

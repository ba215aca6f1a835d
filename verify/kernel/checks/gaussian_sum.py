"""Taylor coefficients of log m, for a sum m of Gaussians of one width, such as a prior's marginal.

Over the Gaussian factor that they share, the terms are exponentials. On a short panel their sum is
one polynomial, to within Cauchy's estimate, so that a point costs little however many they are.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import factorial
from operator import mul

from flint import arb, arb_mat, arb_poly, arb_series, ctx

from verify.errors import NotShown
from verify.kernel.balls import ball, precision
from verify.kernel.expr import tree as t
from verify.kernel.expr.polynomial import SMALL, polynomial
from verify.kernel.expr.real import enclose
from verify.kernel.measure import Component, Named
from verify.kernel.noise import Normal
from verify.kernel.work import spend

NEGLIGIBLE, STEADY = -70, 9  # logarithms of a term's size on a panel, over the leading term's
ROWS, COLUMNS = 6, 7  # a panel's polynomial has ROWS × COLUMNS coefficients, and a remainder
UNIT = arb(0, 1)  # the ball [−1, 1]


def rule_series(log_m: list[arb], y: arb, variance: arb) -> list[arb]:
    """The Taylor coefficients of δ = y + σ²(log m)′, from those of log m about y."""
    rule = [k * variance * coefficient for k, coefficient in enumerate(log_m)][1:]
    return [a + b for a, b in zip(rule, [y, 1, *[0] * len(rule)], strict=False)]


class GaussianSum:
    """m(y) = Σ weight·exp(−(y − mean)²/2·variance), for y among `points` or between them."""

    def __init__(
        self, atoms: list[tuple[arb, arb]], variance: arb, points: Sequence[Fraction]
    ) -> None:
        """Each atom is a mean and the logarithm of its weight."""
        self.variance, low, high = variance, ball(min(points)), ball(max(points))
        terms = [(mean / variance, log - mean * mean / (2 * variance)) for mean, log in atoms]
        radius = 5 * ((high - low) / 2 + variance.sqrt())
        self.root = _Panel(terms, len(terms), ((low + high) / 2).mid(), radius.mid())

    @classmethod
    def of_prior(
        cls, prior: list[Component], noise: Normal, points: Sequence[Fraction]
    ) -> "GaussianSum":
        """The marginal of a prior of atoms, up to a constant factor."""
        atoms = [
            (enclose(part.parameters[0]), enclose(part.weight).log())
            for part in prior
            if isinstance(part, Named) and part.family.name == "atom"
        ]
        if not (prior and len(atoms) == len(prior) and all((x + w).is_finite() for x, w in atoms)):
            raise NotShown("its prior is not made of atoms with positive weights")
        return cls(atoms, noise.variance(), points)

    @classmethod
    def of_density(cls, density: t.Node, points: Sequence[Fraction]) -> "GaussianSum | None":
        """The density, if it is a sum of w·exp(a + by + cy²) with w > 0 and one c < 0."""
        if not isinstance(density, t.Sum):
            return None
        atoms, curvature, noise = [], None, Normal()
        for term in density.terms:
            factor, exponent, _ = noise.transform("density", term)
            quadratic = None if factor.varies else polynomial(exponent, SMALL)
            if quadratic is None or quadratic.degree() != 2:
                return None
            (a, b, c), weight = quadratic.coeffs(), enclose(factor)
            if not (weight > 0 and c < 0 and curvature in (None, c)):
                return None
            atoms.append((arb(-b / (2 * c)), weight.log() + (a - b * b / (4 * c))))
            curvature = c
        return cls(atoms, arb(-1 / (2 * c)), points)

    def log_series(self, y: arb, length: int) -> list[arb]:
        """Taylor coefficients of log m about every point of the ball y; or NotShown."""
        panel = self.root
        while (fits := abs(x := y - panel.centre) < panel.reach) and not panel.is_steady:
            _spend(2)
            panel = panel.right if x.mid() > 0 else panel.left
        _spend(15 + 8 * length)
        if not (fits and (sums := [p(x) for p in panel.derivatives(length)])[0] > 0):
            raise NotShown("a mixture is not enclosed at this precision")
        with precision(length=length):
            series = arb_series(sums).log()
        rate, log = panel.leader
        curve = -1 / (2 * self.variance)
        rest = [log + (rate + curve * y) * y, rate + 2 * curve * y, curve, *[0] * length]
        return [series[k] + rest[k] for k in range(length)]

    def rule(self, y: arb, length: int = 1) -> list[arb]:
        """Taylor coefficients of the posterior mean, if the Gaussians are the noise's."""
        return rule_series(self.log_series(y, length + 1), y, self.variance)


class _Panel:
    """Q(x) = Σ exp(log + rate·(centre + x)) over its leading term, for complex |x| ≤ radius.

    A term is dropped if it is negligible throughout that disc, which holds the discs of both
    halves. On a steady panel no term is large. It serves the real x with |x| < reach.
    """

    def __init__(self, terms: list[tuple[arb, arb]], count: int, centre: arb, radius: arb) -> None:
        _spend(20 + 3 * len(terms))
        self.count, self.centre, self.radius, self.reach = count, centre, radius, radius * 2 / 7
        self.leader = rate, log = max(terms, key=lambda term: (term[1] + term[0] * centre).mid())
        sizes = [w - log + (x - rate) * centre + abs(x - rate) * radius for x, w in terms]
        self.terms = [x for x, size in zip(terms, sizes, strict=True) if not size < NEGLIGIBLE]
        self.is_steady = all(size < STEADY for size in sizes)
        self._derivatives: list[arb_poly] = []

    @cached_property
    def left(self) -> "_Panel":
        return _Panel(self.terms, self.count, self.centre - self.radius / 10, self.radius / 2)

    @cached_property
    def right(self) -> "_Panel":
        return _Panel(self.terms, self.count, self.centre + self.radius / 10, self.radius / 2)

    def derivatives(self, length: int) -> list[arb_poly]:
        """Polynomials that enclose Q⁽ᵏ⁾/k! within reach, for k < length."""
        known = self._derivatives = self._derivatives or [self._polynomial()]
        while len(known) < length:
            _spend(10)
            known.append(known[-1].derivative() * (1 / arb(len(known))))
        return known[:length]

    def _polynomial(self) -> arb_poly:
        """Taylor's, whose last coefficient holds Q⁽ⁿ⁾/n! everywhere within reach."""
        _spend(200 + 12 * len(self.terms))
        (rate, log), n = self.leader, ROWS * COLUMNS
        rates = [x - rate for x, _ in self.terms]
        logs = [w - log + d * self.centre for d, (_, w) in zip(rates, self.terms, strict=True)]
        with precision(min(ctx.prec, 96)):  # more would be lost in the remainder
            moments = _moments([+x for x in rates], [x.exp() for x in logs])
        most = 2 * len(self.terms) * arb(STEADY).exp() * UNIT  # of |Q| on the disc
        dropped = most * self.count * arb(NEGLIGIBLE).exp()
        known = [m / factorial(k) + dropped / self.radius**k for k, m in enumerate(moments)]
        return arb_poly([*known, most / (self.radius - self.reach) ** n])


def _moments(rates: list[arb], sizes: list[arb]) -> list[arb]:
    """Σ size·rateᵏ for k < ROWS × COLUMNS, as the entries of one product of matrices."""
    low, high = [[arb(1)] * len(rates)], [sizes]
    for _ in range(COLUMNS):
        low.append(list(map(mul, low[-1], rates)))
    for _ in range(ROWS - 1):
        high.append(list(map(mul, high[-1], low[-1])))
    return list((arb_mat(high) * arb_mat(low[:-1]).transpose()).entries())


def _spend(units: float) -> None:
    spend(units * max(1.0, ctx.prec / 256) ** 1.5)

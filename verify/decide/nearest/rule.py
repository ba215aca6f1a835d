"""A subject's rule on a stretch of the line, ready to be enclosed."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from flint import arb, fmpq_poly

from verify.decide.nearest.mixture import Mixture, recognise
from verify.decide.nearest.prior import BITS
from verify.decide.nearest.rough import value_and_slope
from verify.errors import NotShown
from verify.kernel.balls import fraction
from verify.kernel.expr import tree as t
from verify.kernel.expr.analytic import taylor
from verify.kernel.expr.between import settle
from verify.kernel.expr.pieces import has_switch
from verify.kernel.expr.polynomial import rational_function
from verify.kernel.expr.removable import taylor_through
from verify.kernel.subject import Subject


def tweedie(log_m: list[arb], y: arb, variance: arb) -> list[arb]:
    """The Taylor coefficients of δ = y + σ²(log m)′, from those of log m about y."""
    rule = [k * variance * coefficient for k, coefficient in enumerate(log_m)][1:]
    return [a + b for a, b in zip(rule, [y, 1, *[0] * len(rule)], strict=False)]


@dataclass(frozen=True, eq=False)
class Rule:
    """The tree is δ if `variance` is None, and otherwise log m. A mixture is its quicker form."""

    tree: t.Node
    variance: arb | None
    mixture: Mixture | None = None
    doubts: tuple[fmpq_poly, ...] = ()

    @classmethod
    def of(cls, subject: Subject, origin: Fraction) -> "Rule":
        if subject.kind == "rule":
            return cls(subject.tree, None)
        variance = subject.noise.sd(BITS) ** 2
        mixture = recognise(subject.tree, origin, BITS) if subject.kind == "density" else None
        factor, exponent, _ = subject.noise.transform(subject.kind, subject.tree)
        return cls(t.add(exponent, t.call("log", factor)), variance, mixture)

    @cached_property
    def has_switches(self) -> bool:
        return self.mixture is None and has_switch(self.tree)

    def between(self, low: Fraction, high: Fraction) -> "Rule":
        """The same rule on (low, high), or at low = high, with the switches there settled."""
        if not self.has_switches:
            return self
        tree, doubts = settle(self.tree, low, high)
        return replace(self, tree=tree, doubts=tuple(doubts))

    @cached_property
    def knots(self) -> list[Fraction]:
        """Rational points where a remaining switch may change."""
        return _rational_roots(list(self.doubts)) if self.has_switches else []

    @cached_property
    def gaps(self) -> list[Fraction]:
        """Points where the formula may divide by zero, or take a root or a logarithm of it."""
        if self.mixture is not None or self.has_switches:
            return []
        bases = [node.children[0] for node in t.nodes(self.tree) if _is_delicate(node)]
        parts = {id(part): part for base in bases for part in t.nodes(base) if part.size < 30}
        ratios = filter(None, map(rational_function, parts.values()))
        return _rational_roots([above for above, _ in ratios])

    def series(self, y: arb, length: int, through: Fraction | None = None) -> list[arb]:
        """δ's Taylor coefficients about every point of y, which may touch a gap; or NotShown."""
        if self.has_switches:
            raise NotShown
        extra = self.variance is not None
        if self.mixture is not None:
            series = self.mixture.log_series(y, length + extra)
        elif through is None:
            series = taylor(self.tree, y, length + extra, BITS)
        else:
            series = taylor_through(self.tree, through, y, length + extra, BITS)
        return series if self.variance is None else tweedie(series, y, self.variance)

    def roughly(self, y: arb) -> arb:
        """A ball that holds δ on y, smooth or not. It may be infinite."""
        if self.mixture is not None:
            return arb("nan")
        value, slope = value_and_slope(self.tree, y, BITS)
        if self.variance is None or not value.is_finite():
            return value
        return y + self.variance * slope


def _is_delicate(node: t.Node) -> bool:
    if isinstance(node, t.Power):
        return node.base.varies and (t.integer_exponent(node) or -1) < 0
    return isinstance(node, t.Call) and node.name == "log"


def _rational_roots(polynomials: list[fmpq_poly]) -> list[Fraction]:
    return sorted({fraction(root) for p in polynomials if p.degree() > 0 for root, _ in p.roots()})

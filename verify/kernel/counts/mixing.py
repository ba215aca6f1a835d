"""An integral or a sum whose body is weight(t)·at(t)^y: it gives the moments of a measure."""

from contextlib import suppress
from typing import NamedTuple

from verify.errors import NotShown
from verify.kernel.checks.sign.region import Fact, Region
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import entry_at
from verify.kernel.expr.functions import FUNCTIONS, has_special
from verify.kernel.expr.polynomial import polynomial
from verify.kernel.expr.ranges import NONNEGATIVE, POSITIVE
from verify.kernel.expr.strict import filled

T = t.Variable("t")
# DLMF 10.32.9, with the two halves of cosh(nt) side by side.
BESSEL_K = "integral(exp(n*t - u*cosh(t)), t, -inf, inf)/2"
# DLMF 13.4.4 after Kummer's transformation, 13.2.40. It suits the incomplete gamma function.
KUMMER_U = "u^(1 - b)*integral(exp(-u*t)*t^(a - b)*(1 + t)^(-a), t, 0, inf)/gamma(a - b + 1)"


class Mixing(NamedTuple):
    """The measure that puts `weight` at `at`, for each t between the ends."""

    over: type[t.Bound]
    weight: t.Node
    at: t.Node
    low: t.Node
    high: t.Node

    def of(self, f: t.Node) -> t.Bound:
        """The integral or the sum of weight·f."""
        return self.over(t.multiply(self.weight, f), T.name, self.low, self.high)

    def merged(self, f: t.Node) -> t.Bound:
        """The same, with like factors merged, so that e^(−t)·e^t is seen to be 1."""
        parts = factors(t.multiply(self.weight, f))
        plain = self.region.form(t.multiply(*(p for p in parts if not has_special(p)))).tree
        body = t.multiply(plain, *filter(has_special, parts))
        return self.over(body, T.name, self.low, self.high)

    @property
    def region(self) -> Region:
        signs = POSITIVE if self.over is t.Integral else NONNEGATIVE
        ends = (self.low, t.subtract(T, self.low)), (self.high, t.subtract(self.high, T))
        return Region().given(*(Fact(gap, signs) for end, gap in ends if end not in t.INFINITE))

    def same(self, f: t.Node, g: t.Node) -> bool:
        """Whether algebra shows that f = g, but for factors that they share."""
        f_only, g_only = list(factors(f)), []
        for factor in factors(g):
            f_only.remove(factor) if factor in f_only else g_only.append(factor)
        region, gap = self.region, t.subtract(t.multiply(*f_only), t.multiply(*g_only))
        with suppress(NotShown):
            return 0 in region.signs(gap) and region.is_zero(gap)
        return False

    def shift_to(self, other: "Mixing") -> int | None:
        """The j for which the other's moment y is this one's moment y + j."""
        if (self.over, *self[3:]) != (other.over, *other[3:]) or not self.same(self.at, other.at):
            return None
        tilted = self.weight, t.multiply(self.weight, self.at)
        return next((j for j, w in enumerate(tilted) if self.same(w, other.weight)), None)


def factors(f: t.Node) -> tuple[t.Node, ...]:
    """The factors of a product, with each divisor's factors apart."""
    match f:
        case t.Product(parts):
            return tuple(factor for part in parts for factor in factors(part))
        case t.Power(t.Product() as base, t.MINUS_ONE):
            return tuple(t.power(factor, t.MINUS_ONE) for factor in factors(base))
    return (f,)


def as_integral(node: t.Node) -> tuple[t.Node, t.Node] | None:
    """A special function of y as an integral, and the condition under which it is that."""
    if not (isinstance(node, t.Call) and node.varies and node.name in FUNCTIONS):
        return None
    if not (entry := FUNCTIONS[node.name]).special or entry.integral is None:
        return None
    gap = polynomial(t.subtract(*node.arguments[:2])) if node.name == "hyperu" else None
    if gap is not None and gap.degree() < 1:
        return entry_at(KUMMER_U, node), entry_at("a - b > -1", node)
    integral = BESSEL_K if node.name == "besselk" else entry.integral
    return entry_at(integral, node), entry_at(entry.integral_if or "0 < 1", node)


def split(node: t.Bound) -> tuple[t.Node, Mixing]:
    """The node as a factor that is free of t, times the moment y of a mixing; or NotShown."""
    if node.variable == "y" or t.free_names(node) != {"y"} or node.low.varies or node.high.varies:
        raise NotShown("an integral or a sum is not a sequence of moments by its look")
    outer, weights, places = [], [], []
    for factor in factors(t.substitute(node.body, {node.variable: T})):
        match t.free_names(factor), factor:
            case names, _ if T.name not in names:
                outer.append(factor)
            case names, _ if "y" not in names:
                weights.append(factor)
            case _, t.Call("exp", (exponent,)):
                start, slope = _line(exponent)
                weights.append(t.call("exp", start))
                places.append(t.call("exp", slope))
            case _:
                base, exponent = _as_power(factor)
                start, slope = _line(exponent)
                weights += [_raised(base, start)] * (start != t.ZERO)
                places += [_raised(base, slope)] * (slope != t.ZERO)
    mixing = Mixing(type(node), t.multiply(*weights), t.multiply(*places), node.low, node.high)
    return t.multiply(*outer), mixing


def _raised(base: t.Node, exponent: t.Node) -> t.Node:
    return base if exponent == t.ONE else t.power(base, exponent)


def _as_power(f: t.Node) -> tuple[t.Node, t.Node]:
    match f:
        case t.Power(base, t.MINUS_ONE):
            base, exponent = _as_power(base)
            return base, t.negate(exponent)
        case t.Power(base, exponent) if "y" not in t.free_names(base):
            return base, exponent
    raise NotShown("y is not only in the exponents of an integrand")


def _line(f: t.Node) -> tuple[t.Node, t.Node]:
    """The a and b with f = a + b·y."""
    everywhere = Region()
    start, after = (t.substitute(f, {"y": y}) for y in (t.ZERO, t.ONE))
    a, b = everywhere.form(start).tree, everywhere.form(t.subtract(after, start)).tree
    if not everywhere.is_zero(filled("a + b*y - f", a=a, b=b, f=f, y=t.Y)):
        raise NotShown("an exponent in an integrand is not linear in y")
    return a, b

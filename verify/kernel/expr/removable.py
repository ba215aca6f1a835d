"""Taylor coefficients through a point where a formula is 0/0, as (1 − e^(−y²/2))/y² is at 0.

If h(0) = 0, the k-th coefficient of h(y)/y at y is an average of the (k+1)-th of h between 0 and y.
So on a ball that holds 0, dividing by y just shifts a series.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from flint import acb_poly, acb_series, arb

from verify.errors import NotShown
from verify.kernel.balls import ball, precision
from verify.kernel.expr import tree as t
from verify.kernel.expr.analytic import continued
from verify.kernel.expr.calculus import substitute
from verify.kernel.expr.polynomial import SMALL, polynomial

MAX_ORDER = 12  # of the zeros that may cancel


@dataclass(frozen=True)
class _Laurent:
    """y^power·h(y), with the series of h at 0 and over the whole ball."""

    power: int
    at_zero: acb_series
    on_ball: acb_series

    def times(self, other: "_Laurent") -> "_Laurent":
        series = self.at_zero * other.at_zero, self.on_ball * other.on_ball
        return _Laurent(self.power + other.power, *series)

    def cancelled(self) -> "_Laurent":
        """The same function, with every exact zero of h at 0 moved into the power."""
        length = self.at_zero.prec
        shift = next((k for k in range(length) if not self.at_zero[k].is_zero()), 0)
        series = (
            acb_series([s[k] for k in range(shift, length)], prec=length - shift)
            for s in (self.at_zero, self.on_ball)
        )
        return _Laurent(self.power + shift, *series)

    def with_power(self, power: int, y: "_Laurent") -> "_Laurent":
        if self.power < power:
            raise NotShown  # a pole
        factor = (s ** (self.power - power) for s in (y.at_zero, y.on_ball))
        return self.times(_Laurent(power - self.power, *factor))


def taylor_through(tree: t.Node, point: Fraction, x: arb, length: int, bits: int) -> list[arb]:
    """Taylor coefficients about every point between `point` and the ball x; or NotShown."""
    shifted = substitute(tree, {"y": t.add(t.Y, t.number(point))})
    with precision(bits, length + MAX_ORDER):
        y = _Laurent(0, acb_series([0, 1]), acb_series([(x - ball(point)).union(0), 1]))
        whole = t.fold(shifted, lambda node, parts: _combine(node, parts, y))
        series = whole.cancelled().with_power(0, y).on_ball
        if series.prec < length:
            raise NotShown
        return [series[k].real for k in range(length)]


def _combine(node: t.Node, parts: list[_Laurent], y: _Laurent) -> _Laurent:
    def applied(function: t.Node, inner: _Laurent) -> _Laurent:
        return _Laurent(0, continued(function, inner.at_zero), continued(function, inner.on_ball))

    def composed(function: t.Node, inner: _Laurent) -> _Laurent:
        return applied(function, (inner.cancelled() if inner.power < 0 else inner).with_power(0, y))

    if not node.varies or isinstance(node, t.Variable):
        return applied(node, y)
    match node:
        case t.Sum() if (exact := polynomial(node, SMALL)) is not None:  # a zero is exactly 0
            on_ball = acb_poly(exact)(acb_poly([y.on_ball[0], 1]))
            return _Laurent(0, acb_series(exact.coeffs()), acb_series(on_ball.coeffs()))
        case t.Sum():
            power = min(part.power for part in parts)
            terms = [part.with_power(power, y) for part in parts]
            return _Laurent(power, sum(p.at_zero for p in terms), sum(p.on_ball for p in terms))
        case t.Product():
            return reduce(_Laurent.times, parts)
        case t.Power(_, exponent) if (n := t.integer_exponent(node)) is not None:
            base = parts[0].cancelled() if n < 0 else parts[0]
            result = applied(t.Power(t.Y, exponent), base)
            return _Laurent(n * base.power, result.at_zero, result.on_ball)
        case t.Power():
            return composed(
                t.call("exp", t.Y), parts[1].times(composed(t.call("log", t.Y), parts[0]))
            )
        case t.Call(name, (_,)):
            return composed(t.call(name, t.Y), parts[0])
    raise NotShown  # a switch

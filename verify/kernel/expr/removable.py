"""Taylor coefficients through a point where a formula is 0/0, as (1 − e^(−y²/2))/y² is at 0.

If h(0) = 0, the k-th coefficient of h(y)/y at y is an average of the (k+1)-th of h between 0 and y.
So on a ball that holds 0, dividing by y just shifts a series.
"""

from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from flint import acb_poly, acb_series, arb, ctx

from verify.errors import NotShown
from verify.kernel.balls import ball, precision
from verify.kernel.expr import tree as t
from verify.kernel.expr.analytic import SINGULAR, continued
from verify.kernel.expr.calculus import substitute
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.functions import FUNCTIONS
from verify.kernel.expr.polynomial import SMALL, polynomial

MAX_ORDER = 12  # of the zeros that may cancel


class _Laurent(NamedTuple):
    """y^power·h(y), with the series of h at 0 and over the whole ball."""

    power: int
    at_zero: acb_series
    on_ball: acb_series

    def times(self, other: "_Laurent") -> "_Laurent":
        series = self.at_zero * other.at_zero, self.on_ball * other.on_ball
        return _Laurent(self.power + other.power, *series)

    def inside(self, function: t.Node) -> "_Laurent":
        """A formula in y, applied to h."""
        return _Laurent(0, continued(function, self.at_zero), continued(function, self.on_ball))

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
            raise NotShown(SINGULAR)  # a pole
        factor = (s ** (self.power - power) for s in (y.at_zero, y.on_ball))
        return self.times(_Laurent(power - self.power, *factor))


def taylor_through(tree: t.Node, point: Fraction, x: arb, length: int) -> list[arb]:
    """Taylor coefficients about every point between `point` and the ball x; or NotShown."""
    shifted = substitute(tree, {"y": t.add(t.Y, t.number(point))})
    with precision(length=length + MAX_ORDER):
        y = _Laurent(0, acb_series([0, 1]), acb_series([(x - ball(point)).union(0), 1]))
        whole = evaluate(shifted, _LaurentSeries(y), ctx.cap)
        if (series := whole.cancelled().with_power(0, y).on_ball).prec < length:
            raise NotShown(SINGULAR)
        return [series[k].real for k in range(length)]


class _LaurentSeries(NamedTuple):
    """The domain, for a formula without switches."""

    y: _Laurent

    def order(self, left: _Laurent, right: _Laurent) -> None:
        return None

    def operate(self, node: t.Node, parts: list[_Laurent]) -> _Laurent:
        if not node.varies or isinstance(node, t.Variable):
            return self.y.inside(node)
        match node:
            case t.Sum() if (exact := polynomial(node, SMALL)) is not None:  # a zero is exactly 0
                on_ball = acb_poly(exact)(acb_poly([self.y.on_ball[0], 1]))
                return _Laurent(0, acb_series(exact.coeffs()), acb_series(on_ball.coeffs()))
            case t.Sum():
                power = min(part.power for part in parts)
                _, at_zero, on_ball = zip(
                    *(p.with_power(power, self.y) for p in parts), strict=True
                )
                return _Laurent(power, sum(at_zero), sum(on_ball))
            case t.Product():
                return reduce(_Laurent.times, parts)
            case t.Power(_, exponent) if (n := t.integer_exponent(node)) is not None:
                base = parts[0].cancelled() if n < 0 else parts[0]
                return base.inside(t.Power(t.Y, exponent))._replace(power=n * base.power)
            case t.Power():
                return self._call("exp", parts[1].times(self._call("log", parts[0])))
            case t.Call(name, arguments) if name in FUNCTIONS:
                k = FUNCTIONS[name].arguments.index("u")
                if not any(parameter.varies for parameter in arguments[:k] + arguments[k + 1 :]):
                    return self._inside(
                        t.call(name, *arguments[:k], t.Y, *arguments[k + 1 :]), parts[k]
                    )
            case t.Bound():
                return self.y.inside(node)
        raise NotShown(SINGULAR)

    def _call(self, name: str, u: _Laurent) -> _Laurent:
        return self._inside(t.call(name, t.Y), u)

    def _inside(self, function: t.Node, u: _Laurent) -> _Laurent:
        return (u.cancelled() if u.power < 0 else u).with_power(0, self.y).inside(function)

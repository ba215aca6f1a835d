"""A formula on a range of j, even an endless one, as a short sum of balls times monomials.

This is interval arithmetic that keeps track of orders of growth. It gives log(1 + 1/j) as a ball
close to 1 times 1/j, and what it gives holds at every j of the range: no bump or knot is missed.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, reduce
from typing import Any

from flint import arb

from verify.kernel.balls import ball, sign
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import applied
from verify.kernel.expr.functions import FUNCTIONS
from verify.kernel.expr.polynomial import polynomial
from verify.kernel.expr.real import NAN, enclose
from verify.sequence.scale import LOG, LOG_LOG, UNIT, J, Order, Window, minus, plus, times

BITS = 256
MOST_TERMS = 4
SMALL = 2.0**-8  # a perturbation below this is carried through a function by its derivative
LARGE = 100  # an argument beyond this is treated by its order of growth
STEEPEST = 10**6  # powers of j beyond this are rounded outward, to this or to infinity
LIMITS = {"tanh": t.ONE, "erf": t.ONE, "atan": t.multiply(t.HALF, t.Pi())}  # odd and increasing


@dataclass(frozen=True)
class Term:
    """c·g(j): c stays in the ball, and g lies between the monomials of orders `low` and `high`."""

    coefficient: arb
    low: Order = UNIT
    high: Order = UNIT

    def __mul__(self, other: "Term") -> "Term":
        orders = plus(self.low, other.low), plus(self.high, other.high)
        return Term(self.coefficient * other.coefficient, *orders)


Terms = list[Term]


def envelope(tree: t.Node, window: Window, parity: int) -> Term:
    """One term that holds the formula at each j of the window with j mod 2 = `parity`.

    Its coefficient is not finite if no bound was found. Call it with BITS of precision in force.
    """
    arithmetic = _Arithmetic(window, parity)
    return arithmetic.collapse(t.fold(tree, arithmetic.combine))


def _scaled(terms: Terms, factor: arb | int) -> Terms:
    return [Term(term.coefficient * factor, term.low, term.high) for term in terms]


@cache
def _slope(name: str) -> t.Node:
    slope = FUNCTIONS[name].slope
    return applied(slope, t.Y) if slope else t.UNDEFINED


@dataclass(frozen=True)
class _Arithmetic:
    window: Window
    parity: int

    def combine(self, node: t.Node, parts: list[Any]) -> Any:
        """Terms; for a condition, the truth values that it may take."""
        match node:
            case t.Number() | t.Pi():
                return self.add([Term(enclose(node, 0, BITS))])
            case t.Variable():
                return [Term(arb(1), J, J)]
            case t.Sum():
                return self.add(*parts)
            case t.Product():
                return reduce(self.multiply, parts)
            case t.Power(_, t.Number(exponent)):
                return self.power(parts[0], exponent)
            case t.Power(_, exponent):
                return self.general_power(parts[0], parts[1], exponent)
            case t.Call(name):
                return self.call(name, *parts)
            case t.Comparison(_, relation):
                side = self.sign(self.add(parts[0], _scaled(parts[1], -1)))
                return {True, False} if side is None else {side in t.RELATIONS[relation]}
            case t.Logic(connective):
                join = any if connective == "or" else all
                return {join(map(min, parts)), join(map(max, parts))}
        count, value = len(parts) // 2, parts[-1]
        for truths, branch in reversed(list(zip(parts[:count], parts[count:-1], strict=True))):
            if True in truths:
                value = self.either(branch, value) if False in truths else branch
        return value

    def add(self, *sums: Terms) -> Terms:
        exact: dict[Order, arb] = {}
        terms = []
        for term in (term for terms in sums for term in terms):
            if term.low == term.high:
                exact[term.low] = exact.get(term.low, 0) + term.coefficient
            else:
                terms.append(term)
        terms += [Term(coefficient, order, order) for order, coefficient in exact.items()]
        terms = [term for term in terms if not term.coefficient.is_zero()]
        if len(terms) > 1:
            terms.sort(key=self.importance, reverse=True)
        if len(terms) > MOST_TERMS:
            terms[MOST_TERMS - 1 :] = [self.collapse(terms[MOST_TERMS - 1 :])]
        return terms

    def importance(self, term: Term) -> Any:
        """What a sum is sorted by. Any order is sound, and this one keeps the balls narrow."""
        if self.window.stop:
            return (term.coefficient.abs_upper() * self.window.bounds(term.high)[1]).mid()
        return term.high

    def multiply(self, first: Terms, second: Terms) -> Terms:
        if not all(term.coefficient.is_finite() for term in first + second):
            return [Term(NAN)]  # zero times the undefined is undefined
        return self.add([a * b for a in first for b in second])

    def either(self, first: Terms, second: Terms) -> Terms:
        return self.add(second, _scaled(self.add(first, _scaled(second, -1)), arb(0).union(1)))

    def over(self, terms: Terms, low: Order = UNIT, high: Order = UNIT) -> arb:
        """A ball for the sum divided by any function between two monomials."""
        total = arb(0)
        for term in terms:
            least = self.window.bounds(minus(term.low, high))[0]
            most = self.window.bounds(minus(term.high, low))[1]
            total += term.coefficient * least.union(most)
        return total

    def collapse(self, terms: Terms) -> Term:
        if not terms:
            return Term(arb(0))
        lead = terms[0]
        rest = self.over(terms[1:], lead.low, lead.high)
        if rest.is_finite():
            return Term(lead.coefficient + rest, lead.low, lead.high)
        top = max(term.high for term in terms)  # no term is known to lead, as in e^(−j) + e^(−2j)
        return Term(NAN) if math.isinf(top[0]) else Term(self.over(terms, top, top), top, top)

    def sign(self, terms: Terms) -> int | None:
        return sign(self.collapse(terms).coefficient)

    def factor(self, terms: Terms) -> tuple[Term, Terms]:
        """The sum as lead · (1 + rest), with a rest that is small or else empty."""
        if len(terms) > 1:
            lead = terms[0]
            inverse = Term(1 / lead.coefficient, times(lead.high, -1), times(lead.low, -1))
            rest = [term * inverse for term in terms[1:]]
            if abs(self.over(rest)) < SMALL:
                return lead, rest
        return self.collapse(terms), []

    def smooth(self, function: t.Node, slope: t.Node, terms: Terms) -> Terms:
        """f(c + s) = f(c) + f′(somewhere between) · s, or else f on a ball that holds c + s."""
        centre = self.over([term for term in terms if term.low == term.high == UNIT])
        rest = [term for term in terms if not term.low == term.high == UNIT]
        reach = self.over(rest)
        if rest and abs(reach) < SMALL:
            derivative = enclose(slope, centre + reach.union(0), BITS)
            if derivative.is_finite():
                return self.add([Term(enclose(function, centre, BITS))], _scaled(rest, derivative))
        return self.add([Term(enclose(function, centre + reach, BITS))])

    def power(self, terms: Terms, exponent: Fraction) -> Terms:
        lead, rest = self.factor(terms)
        function = t.Power(t.Y, t.number(exponent))
        slope = t.multiply(t.number(exponent), t.Power(t.Y, t.number(exponent - 1)))
        orders = sorted(times(o, exponent) if exponent else UNIT for o in (lead.low, lead.high))
        first = Term(enclose(function, lead.coefficient, BITS), *orders)
        return self.multiply([first], self.smooth(function, slope, [Term(arb(1)), *rest]))

    def general_power(self, base: Terms, exponent: Terms, written: t.Node) -> Terms:
        signs = arb(1)
        if self.sign(base) == -1:
            base, signs = _scaled(base, -1), self.alternation(written)
        return _scaled(self.exp(self.multiply(exponent, self.log(base))), signs)

    def alternation(self, exponent: t.Node) -> arb:
        """(−1)^exponent. A polynomial is whole, or even, if it is at degree + 1 points in a row."""
        if (poly := polynomial(exponent)) is None:
            return NAN
        values = [poly(self.parity + 2 * k) for k in range(poly.degree() + 2)]
        if any(value.q != 1 for value in values):
            return NAN
        return reduce(arb.union, [arb(-1 if value.p % 2 else 1) for value in values])

    def log(self, terms: Terms) -> Terms:
        lead, rest = self.factor(terms)
        if lead.low[2] or lead.high[2] or math.isinf(lead.low[0]) or math.isinf(lead.high[0]):
            return [Term(self.over(terms).log())]
        logs = [Term(lead.coefficient.log())]
        for low, high, order in zip(lead.low, lead.high, (LOG, LOG_LOG), strict=False):
            power = ball(Fraction(low))
            if lead.low != lead.high:  # log g is a mean of the two monomials' logarithms
                power = power.union(ball(Fraction(high)))
            logs.append(Term(power, order, order))
        one_plus = [Term(arb(1)), *rest]
        return self.add(logs, self.smooth(t.call("log", t.Y), _slope("log"), one_plus))

    def exp(self, terms: Terms) -> Terms:
        """What is unbounded in the exponent becomes a power of j or of log j."""
        if not all(term.coefficient.is_finite() for term in terms):
            return [Term(NAN)]
        fast = [term for term in terms if term.high > LOG_LOG]
        slow = [term for term in terms if UNIT < term.high <= LOG_LOG]
        bounded = [term for term in terms if term.high <= UNIT]
        if self.window.stop and not abs(self.over(bounded)) < LARGE:
            fast, slow, bounded = terms, [], []  # it may outweigh them here, as in −(j − 10⁹)²
        (p_low, p_high), (q_low, q_high) = self.ratio(fast, LOG), self.ratio(slow, LOG_LOG)
        if math.isinf(q_low) or math.isinf(q_high):
            return [Term(NAN)]
        growth = Term(arb(1), (p_low, q_low, 0), (p_high, q_high, 0))
        return self.multiply([growth], self.smooth(t.call("exp", t.Y), _slope("exp"), bounded))

    def ratio(self, terms: Terms, order: Order) -> tuple[Fraction | float, Fraction | float]:
        """Bounds on the sum divided by a monomial, rounded outward."""
        term = self.collapse(terms)
        least = self.window.bounds(minus(term.low, order))[0]
        most = self.window.bounds(minus(term.high, order))[1]

        def upper(coefficient: arb) -> Fraction | float:
            bound = coefficient.upper() * (least if coefficient <= 0 else most)
            if bound < -STEEPEST:
                return -STEEPEST
            if bound < STEEPEST:
                return Fraction(int((bound * 2**64).upper().ceil().unique_fmpz()), 2**64)
            return math.inf

        return -upper(-term.coefficient), upper(term.coefficient)

    def call(self, name: str, terms: Terms, *others: Terms) -> Terms:
        if name in ("min", "max"):
            for other in others:
                side = self.sign(self.add(terms, _scaled(other, -1)))
                if side is None:
                    terms = self.either(terms, other)
                elif (side < 0) == (name == "max"):
                    terms = other
            return terms
        if name in ("exp", "log"):
            return self.exp(terms) if name == "exp" else self.log(terms)
        function, whole = t.call(name, t.Y), self.collapse(terms)
        side = sign(whole.coefficient)
        if not whole.coefficient.is_finite():
            return [Term(NAN)]
        if name == "abs" and side:
            return _scaled(terms, side)
        if name in ("abs", "sign"):
            orders = (whole.low, whole.high) if name == "abs" else ()
            return self.add([Term(enclose(function, whole.coefficient, BITS), *orders)])
        if not abs(self.over(terms)) < LARGE:
            if name in ("sinh", "cosh"):
                mirror = _scaled(self.exp(_scaled(terms, -1)), 1 if name == "cosh" else -1)
                return _scaled(self.add(self.exp(terms), mirror), arb(0.5))
            if name in LIMITS:
                least = whole.coefficient.abs_lower() * self.window.bounds(whole.low)[0]
                limit = enclose(LIMITS[name], 0, BITS)
                size = enclose(function, least.min(2**64), BITS).union(limit)
                return [Term(size * side if side else limit.union(-limit))]
            if name == "erfc" and side == 1:  # 0 < erfc x < exp(−x²)
                return _scaled(self.exp(_scaled(self.power(terms, Fraction(2)), -1)), arb(0.5, 0.5))
            if name in ("sin", "cos") and not self.over(terms).is_finite():
                return [Term(arb(0, 1))]
        return self.smooth(function, _slope(name), terms)

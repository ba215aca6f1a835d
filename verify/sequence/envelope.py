"""A formula on a range of j, even an endless one, as a short sum of balls times monomials.

This is interval arithmetic that keeps track of orders of growth. It gives log(1 + 1/j) as a ball
close to 1 times 1/j, and what it gives holds at every j of the range: no bump or knot is missed.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from flint import arb

from verify.errors import NotShown
from verify.kernel.balls import ball, sign
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import derivative
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.functions import FUNCTIONS, is_special
from verify.kernel.expr.polynomial import polynomial
from verify.kernel.expr.real import NAN, enclose
from verify.kernel.expr.strict import read
from verify.sequence.scale import LOG, LOG_LOG, UNIT, J, Order, Window, minus, plus, times

BITS = 256
MOST_TERMS = 4
SMALL = 2.0**-8  # a perturbation below this is carried through a function by its derivative
LARGE = 100  # an argument beyond this is treated by its order of growth
STEEPEST = 10**6  # powers of j beyond this are rounded outward, to this or to infinity
# Bounds on |f| over the whole line. A function that is not listed is treated as unbounded.
BOUNDS = {"sin": "1", "cos": "1", "tanh": "1", "erf": "1", "atan": "pi/2"}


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
NO_BOUND = [Term(NAN)]


def envelope(tree: t.Node, window: Window, parity: int) -> Term:
    """One term that holds the formula at each j of the window with j mod 2 = `parity`.

    Its coefficient is not finite if no bound was found. Call it with BITS of precision in force.
    """
    domain = _Envelopes(window, parity, [Term(arb(1), J, J)])
    return domain.collapse(evaluate(tree, domain))


def _scaled(terms: Terms, factor: arb | int) -> Terms:
    return [Term(term.coefficient * factor, term.low, term.high) for term in terms]


def _is_finite(terms: Terms) -> bool:
    return all(term.coefficient.is_finite() for term in terms)


@lru_cache
def _slope(function: t.Node) -> t.Node:
    try:
        return derivative(function, "y")
    except NotShown:
        return t.UNDEFINED


class _Envelopes(NamedTuple):
    """The domain whose values are sums of terms."""

    window: Window
    parity: int
    variable: Terms  # j itself, or the argument in a function's definition

    def order(self, left: Terms, right: Terms) -> int | None:
        return sign(self.collapse(self.add(left, _scaled(right, -1))).coefficient)

    def operate(self, node: t.Node, parts: list[Any]) -> Terms:
        match node:
            case t.Number() | t.Pi():
                return self.add([Term(enclose(node))])
            case t.Variable():
                return self.variable
            case t.Sum():
                return self.add(*parts)
            case t.Product():
                return reduce(self.multiply, parts)
            case t.Power(_, t.Number(exponent)):
                return self.power(parts[0], exponent)
            case t.Power(_, exponent):
                return self.general_power(parts[0], parts[1], exponent)
            case t.Piecewise():
                return reduce(lambda a, b: self.either(b, a), reversed(parts[len(parts) // 2 :]))
            case t.Call("min" | "max"):
                return reduce(self.either, parts)
            case t.Call("exp"):
                return self.exp(*parts)
            case t.Call("log"):
                return self.log(*parts)
            case _ if is_special(node):
                return NO_BOUND
            case t.Call(name):
                return self.call(name, *parts)
        return []  # an open condition, whose value nothing uses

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
        defined = _is_finite(first + second)  # zero times the undefined is undefined
        return self.add([a * b for a in first for b in second]) if defined else NO_BOUND

    def either(self, first: Terms, second: Terms) -> Terms:
        """A sum that holds both: second + s·(first − second), with 0 ≤ s ≤ 1."""
        return self.add(second, _scaled(self.add(first, _scaled(second, -1)), arb(0).union(1)))

    def relative(self, terms: Terms, low: Order = UNIT, high: Order = UNIT) -> arb:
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
        rest = self.relative(terms[1:], lead.low, lead.high)
        if rest.is_finite():
            return Term(lead.coefficient + rest, lead.low, lead.high)
        top = max(term.high for term in terms)  # no term is known to lead, as in e^(−j) + e^(−2j)
        return Term(NAN) if math.isinf(top[0]) else Term(self.relative(terms, top, top), top, top)

    def factor(self, terms: Terms) -> tuple[Term, Terms]:
        """The sum as lead · (1 + rest), with a rest that is small or else empty."""
        if len(terms) > 1:
            lead = terms[0]
            inverse = Term(1 / lead.coefficient, times(lead.high, -1), times(lead.low, -1))
            rest = [term * inverse for term in terms[1:]]
            if abs(self.relative(rest)) < SMALL:
                return lead, rest
        return self.collapse(terms), []

    def smooth(self, function: t.Node, terms: Terms) -> Terms:
        """f(c + s) = f(c) + f′(somewhere between) · s, or else f on a ball that holds c + s."""
        centre = self.relative([term for term in terms if term.low == term.high == UNIT])
        rest = [term for term in terms if not term.low == term.high == UNIT]
        reach = self.relative(rest)
        if rest and abs(reach) < SMALL:
            slope = enclose(_slope(function), centre + reach.union(0))
            if slope.is_finite():
                return self.add([Term(enclose(function, centre))], _scaled(rest, slope))
        return self.add([Term(enclose(function, centre + reach))])

    def power(self, terms: Terms, exponent: Fraction) -> Terms:
        lead, rest = self.factor(terms)
        function = t.Power(t.Y, t.number(exponent))
        orders = sorted(times(o, exponent) if exponent else UNIT for o in (lead.low, lead.high))
        first = Term(enclose(function, lead.coefficient), *orders)
        return self.multiply([first], self.smooth(function, [Term(arb(1)), *rest]))

    def general_power(self, base: Terms, exponent: Terms, written: t.Node) -> Terms:
        signs = arb(1)
        if self.order(base, []) == -1:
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
            return [Term(self.relative(terms).log())]
        logs = [Term(lead.coefficient.log())]
        for low, high, order in zip(lead.low, lead.high, (LOG, LOG_LOG), strict=False):
            power = ball(Fraction(low))
            if lead.low != lead.high:  # log g is a mean of the two monomials' logarithms
                power = power.union(ball(Fraction(high)))
            logs.append(Term(power, order, order))
        return self.add(logs, self.smooth(t.call("log", t.Y), [Term(arb(1)), *rest]))

    def exp(self, terms: Terms) -> Terms:
        """What is unbounded in the exponent becomes a power of j or of log j."""
        if not _is_finite(terms):
            return NO_BOUND
        fast = [term for term in terms if term.high > LOG_LOG]
        slow = [term for term in terms if UNIT < term.high <= LOG_LOG]
        bounded = [term for term in terms if term.high <= UNIT]
        if self.window.stop and not abs(self.relative(bounded)) < LARGE:
            fast, slow, bounded = terms, [], []  # it may outweigh them here, as in −(j − 10⁹)²
        (p_low, p_high), (q_low, q_high) = self.ratio(fast, LOG), self.ratio(slow, LOG_LOG)
        if math.isinf(q_low) or math.isinf(q_high):
            return NO_BOUND
        growth = Term(arb(1), (p_low, q_low, 0), (p_high, q_high, 0))
        return self.multiply([growth], self.smooth(t.call("exp", t.Y), bounded))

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

    def call(self, name: str, terms: Terms) -> Terms:
        function, whole = t.call(name, t.Y), self.collapse(terms)
        if not whole.coefficient.is_finite():
            return NO_BOUND
        if name not in FUNCTIONS:  # abs or sign, of an argument whose sign is open
            orders = (whole.low, whole.high) if name == "abs" else ()
            return self.add([Term(enclose(function, whole.coefficient), *orders)])
        if abs(self.relative(terms)) < LARGE:
            return self.smooth(function, terms)
        entry, side = FUNCTIONS[name], sign(whole.coefficient)
        if name in BOUNDS and (entry.direction or not self.relative(terms).is_finite()):
            bound = enclose(read(BOUNDS[name]))
            if not (side and entry.direction):
                return [Term(bound.union(-bound))]
            least = whole.coefficient.abs_lower() * self.window.bounds(whole.low)[0]
            nearest = enclose(function, side * least.min(2**64))
            return [Term(nearest.union(side * entry.direction * bound))]
        if name == "erfc" and side == 1:  # 0 < erfc x < exp(−x²)
            return _scaled(self.exp(_scaled(self.power(terms, Fraction(2)), -1)), arb(0.5, 0.5))
        definition = read(entry.definition, "u", "i") if entry.definition else None
        if definition and not entry.singular and t.Variable("i") not in t.nodes(definition):
            return evaluate(definition, self._replace(variable=terms))  # as cosh is by exp
        return self.smooth(function, terms)

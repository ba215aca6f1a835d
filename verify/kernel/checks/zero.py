"""The zero test: a marginal is positive everywhere.

The witness is an interval on which the density is continuous, and either nowhere positive, or
has a factor that changes sign. The zero itself may be irrational, and of even order.
"""

from fractions import Fraction
from typing import NamedTuple

from flint import arb, arb_poly

from verify.errors import NotShown
from verify.kernel.balls import ball
from verify.kernel.expr import tree as t
from verify.kernel.expr.pieces import may_jump, piece_on
from verify.kernel.expr.polynomial import SMALL, polynomial
from verify.kernel.expr.real import enclose
from verify.kernel.fields import Fields
from verify.kernel.subject import Subject
from verify.kernel.work import spend


class NotPositive(NamedTuple):
    """A factor vanishes in the interval; or else the density is negative in its middle, or is 0."""

    start: Fraction
    end: Fraction
    middle: arb
    factor: t.Node | None = None


def check(subject: Subject, witness: Fields) -> NotPositive:
    a, b = witness.rational("from"), witness.rational("to")
    if subject.kind != "density" or not a < b:
        raise NotShown("this test needs a density and an interval of some length")
    # With no switch left and a finite enclosure, the formula is continuous there.
    piece = piece_on(subject.tree, ball(a).union(ball(b)))
    if may_jump(piece):
        raise NotShown("an integral or a sum in the density may jump")
    middle = enclose(piece, (a + b) / 2)
    if middle < 0 or piece == t.ZERO:
        return NotPositive(a, b, middle)
    for factor in factors(piece):
        if _vanishes(factor, a, b):
            return NotPositive(a, b, middle, factor)
    raise NotShown("the density is not shown to be zero or negative in the interval")


def factors(tree: t.Node) -> list[t.Node]:
    """Parts at whose zeros the whole is zero, given that it is finite."""
    found, waiting = [], [tree]
    while waiting:
        match node := waiting.pop():
            case t.Product(parts):
                waiting.extend(parts)
            case t.Power(base, t.Number(exponent)):
                waiting.extend([base] * (exponent > 0))
            case _ if node.varies:
                found.append(node)
    return found


def _vanishes(factor: t.Node, a: Fraction, b: Fraction) -> bool:
    if enclose(factor, a) * enclose(factor, b) <= 0:
        return True
    if (p := polynomial(factor, SMALL)) is None or p.degree() < 2:
        return False
    spend(p.length() ** 2 * (1 + p.numer().height_bits() / 1000))
    simple = arb_poly(p // p.gcd(p.derivative()))  # the same zeros, each once
    return bool(simple(ball(a)) * simple(ball(b)) <= 0)

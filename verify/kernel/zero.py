"""The zero test: a marginal is positive everywhere.

The witness is an interval on which the density is continuous, and either nowhere positive, or
has a factor that changes sign. The zero itself may be irrational, and of even order.
"""

from fractions import Fraction

from flint import arb, arb_poly

from verify.kernel import tree as t
from verify.kernel.balls import ball, precision, show
from verify.kernel.certificate import Certificate, Fields, Invalid
from verify.kernel.enclosure import enclose
from verify.kernel.polynomial import small_polynomial
from verify.kernel.premises import conclusion
from verify.kernel.subject import Subject
from verify.kernel.switches import piece_on
from verify.kernel.text import shorten, to_text
from verify.kernel.work import Work


def check(certificate: Certificate) -> str:
    subject, fields = Subject.from_json(certificate.subject), Fields(certificate.witness)
    a, b, work = fields.rational("from"), fields.rational("to"), Work(fields.bits())
    if subject.kind != "density" or not a < b:
        raise Invalid("this test needs a density and an interval of some length")
    between = f"between y = {show(a, 12)} and y = {show(b, 12)}"
    work.spend(6 * work.cost(subject.tree))
    with precision(work.bits):
        interval = ball(a).union(ball(b))
        # With no switch left and a finite enclosure, the formula is continuous there.
        piece = piece_on(subject.tree, interval, work.bits)
        if piece is None:
            raise Invalid(f"the density is not shown to be continuous {between}")
        middle = enclose(piece, (a + b) / 2, work.bits)
        if middle < 0:
            fact = f"The density is negative at y = {show((a + b) / 2, 12)}: it is {show(middle)}"
        elif enclose(piece, interval, work.bits).is_zero():
            fact = f"The density is 0 throughout the interval {between}"
        else:
            factor = shorten(to_text(_vanishing_factor(piece, a, b, work)), 60)
            fact = f"The density is 0 at a point {between}, where its factor {factor} vanishes"
    return (
        f"{fact}. Under any prior the marginal is a mixture of normal densities, which is "
        f"positive everywhere. {conclusion(subject)}"
    )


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


def _vanishing_factor(piece: t.Node, a: Fraction, b: Fraction, work: Work) -> t.Node:
    for factor in factors(piece):
        ends: list[arb] = [enclose(factor, x, work.bits) for x in (a, b)]
        if ends[0] * ends[1] <= 0:
            return factor
        p = small_polynomial(factor)
        if p is not None and p.degree() > 1:
            work.spend(p.length() ** 2 * (1 + p.numer().height_bits() / 1000))
            simple = arb_poly(p // p.gcd(p.derivative()))  # the same zeros, each once
            if simple(ball(a)) * simple(ball(b)) <= 0:
                return factor
    raise Invalid("the density is not shown to be zero or negative in the interval")

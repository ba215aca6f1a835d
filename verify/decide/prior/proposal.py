"""Confirm the prior that a user proposes: convolve it exactly, and compare."""

from fractions import Fraction
from itertools import combinations, pairwise

from verify.decide.answer import Prior
from verify.decide.prior.branches import branches
from verify.decide.prior.compact import marginal_of_pieces
from verify.decide.prior.interval import Interval
from verify.decide.prior.search import Found, accept, exact_form
from verify.decide.prior.sign import negative_point
from verify.errors import BadInput, NotShown
from verify.formula.grammar import parse
from verify.formula.numbers import show
from verify.kernel.balls import precision
from verify.kernel.expr import tree as t
from verify.kernel.expr.exact.comparison import is_zero, sign
from verify.kernel.expr.exact.functions import derivative, substitute
from verify.kernel.expr.exact.germ import Near, germ, tweedie_gap
from verify.kernel.expr.exact.heat import Measure
from verify.kernel.expr.exact.ring import Sum
from verify.kernel.expr.real import enclose
from verify.kernel.subject import Subject


class Mismatch(Exception):
    """The proposal is shown to be no prior, or not the formula's. The message says which."""


def confirm_proposal(subject: Subject, density: t.Node) -> Found:
    """Raises Mismatch, or NotShown if the identity is neither shown nor refuted."""
    pieces = _pieces(density)
    for interval, f in pieces:
        if (point := negative_point(f, interval)) is not None:
            raise Mismatch(f"it is negative at mu = {show(point)}, so it is no prior")
    if all(is_zero(f) for _, f in pieces):
        raise Mismatch("it is zero everywhere, so it is no prior")
    steps = [(left[0].high, left[1] - right[1]) for left, right in pairwise(pieces)]
    measure = Measure((), pieces[-1][1], tuple((x, f) for x, f in steps if x and not is_zero(f)))
    s, near = germ(subject.noise.tree) ** 2, Near(Interval().ordinary_point())
    marginal = marginal_of_pieces(measure, s)
    form = exact_form(subject, near)
    if subject.kind == "rule":
        gap = tweedie_gap(form, marginal, s)
    else:
        gap = derivative(form) * marginal - form * derivative(marginal)
        if sign(substitute(form, near.point)) <= 0:
            raise Mismatch("its marginal is positive, and the formula is not")
    if is_zero(gap):
        return accept(subject, near, form, measure, marginal)
    if sign(substitute(gap, near.point)):
        raise Mismatch(f"it gives another {'rule' if subject.kind == 'rule' else 'marginal'}")
    raise NotShown("algebra did not show the identity")


def _pieces(density: t.Node) -> list[tuple[Interval, Sum]]:
    """The density between its knots. Where no condition of a piecewise density holds, it is 0."""
    filled = t.fold(density, lambda n, parts: t.ZERO if n == t.UNDEFINED else t.rebuild(n, parts))
    pieces: dict[Interval, Sum] = {}
    for interval, f in branches(lambda near: germ(filled, near)):
        if not is_zero(pieces.setdefault(interval, f) - f):
            raise NotShown("its knots were not found exactly")
    if any(left.high is None or left.high != right.low for left, right in pairwise(pieces)):
        raise NotShown("its knots were not found exactly")
    return list(pieces.items())


def differs(density: t.Node, prior: Prior) -> bool:
    """Whether balls show that a density is not that of a prior, up to a constant factor."""
    if prior.atoms or prior.density is None:
        return bool(prior.atoms)
    try:
        other = parse(prior.density, "mu")
    except BadInput:  # it is past the grammar's limits
        return False
    points = [Fraction(k, 1009) for k in (313, -1117, 1721, -4099, 9001)]
    values = [(enclose(density, x, 256), enclose(other, x, 256)) for x in points]
    with precision(256):
        return any(f * v != g * u for (f, g), (u, v) in combinations(values, 2))

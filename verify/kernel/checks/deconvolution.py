"""The prior itself: the only signed measure that gives the marginal is negative, or there is none.

A marginal is entire, so one that equals the formula near a point equals the formula's exact form
m everywhere. If m = G∗N(0, σ²) for a signed measure G, then G is the only such measure, since a
Laplace transform determines its measure. A negative atom or a negative density then convicts.

Otherwise m·exp(y²/2σ²) is a Laplace transform, which is bounded on vertical lines, plus terms
p(y)·exp(Ay² + By) that are not. Among those of fastest growth along the line, the phases differ,
so their mean square is the sum of their own and they cannot cancel. Hence m is no marginal.
"""

from typing import NamedTuple

from flint import arb

from verify.errors import NotShown
from verify.kernel.balls import exact
from verify.kernel.expr.exact.comparison import is_zero, sign
from verify.kernel.expr.exact.division import reciprocal
from verify.kernel.expr.exact.functions import exp, real_and_imaginary, substitute
from verify.kernel.expr.exact.germ import Near, germ, tweedie_gap
from verify.kernel.expr.exact.heat import Measure, Term, deconvolve
from verify.kernel.expr.exact.ring import Sum, number
from verify.kernel.expr.exact.values import approximately, is_nonzero
from verify.kernel.fields import Fields
from verify.kernel.subject import Subject


class NoDeconvolution(NamedTuple):
    """The deconvolution has a negative `size` at a "point" or at an "atom".

    Or a term has none: it is "narrow", with a variance `size` below the noise's, or it is as wide
    as the noise and has a "polynomial" or a "wave" as a factor.
    """

    flaw: str
    size: arb
    place: arb = arb(0)


def check(subject: Subject, witness: Fields) -> NoDeconvolution:
    finding = witness.choice("finding", "point", "atom", "narrow")
    near = Near(number(exact(witness.rational("near"))))
    mu = number(exact(witness.rational("mu"))) if finding == "point" else None
    s = germ(subject.noise.tree) ** 2
    measure, narrow = deconvolve(_marginal(subject, witness, near, s), s)
    if finding == "narrow":
        return _narrow(narrow, s)
    if narrow:
        raise NotShown("the formula has no deconvolution")
    if mu is None:
        return negative_atom(measure)
    if sign(value := measure.density_at(mu)) >= 0:
        raise NotShown("the deconvolution is not negative at its point")
    return NoDeconvolution("point", approximately(value), approximately(mu))


def _marginal(subject: Subject, witness: Fields, near: Near, s: Sum) -> Sum:
    """The marginal near the point, up to a positive factor. A rule's is given, and checked."""
    form = germ(subject.tree, near)
    if subject.kind != "rule":
        return form if subject.kind == "density" else exp(form, near.sign)
    marginal = germ(witness.formula("marginal", "y"), near)
    if sign(substitute(marginal, near.point)) <= 0 or not is_zero(tweedie_gap(form, marginal, s)):
        raise NotShown("the marginal that it gives is not shown to be that of the rule")
    return marginal


def negative_atom(measure: Measure) -> NoDeconvolution:
    for index, (location, weight) in enumerate(measure.atoms):
        others = measure.atoms[:index] + measure.atoms[index + 1 :] if sign(weight) < 0 else None
        if others is not None and all(is_nonzero(location - other) for other, _ in others):
            return NoDeconvolution("atom", approximately(weight), approximately(location))
    raise NotShown("the deconvolution has no negative atom")


def _narrow(terms: list[Term], s: Sum) -> NoDeconvolution:
    if (term := next((term for term in terms if term.survives(terms)), None)) is None:
        raise NotShown("no term is too narrow to deconvolve")
    rate = real_and_imaginary(term.a)[0] * -2
    if sign(rate * s - 1) == 0:
        return NoDeconvolution("polynomial" if len(term.polynomial) > 1 else "wave", arb(0))
    return NoDeconvolution("narrow", approximately(s - reciprocal(rate)))

"""Deconvolve a formula, and come back with a prior or with a certificate that there is none."""

from dataclasses import dataclass
from functools import partial

from verify.decide.answer import Prior
from verify.decide.prior.branches import branches
from verify.decide.prior.compact import behind_pole, marginal_of_pieces
from verify.decide.prior.confirmation import confirm
from verify.decide.prior.description import describe
from verify.decide.prior.integration import factors_of, marginal_of
from verify.decide.prior.interval import Interval, cells
from verify.decide.prior.mass import is_proper
from verify.decide.prior.sign import negative_point
from verify.decide.prior.spelling import spell_terms
from verify.errors import NotShown
from verify.formula.numbers import rational_text
from verify.formula.text import to_text
from verify.kernel.balls import fraction
from verify.kernel.certificate import Certificate
from verify.kernel.expr.exact.comparison import is_zero, sign
from verify.kernel.expr.exact.division import cancel
from verify.kernel.expr.exact.functions import exp, real_and_imaginary
from verify.kernel.expr.exact.germ import Near, germ
from verify.kernel.expr.exact.heat import Measure, convolve, deconvolve
from verify.kernel.expr.exact.ring import Sum, conjugate
from verify.kernel.subject import Subject


@dataclass(frozen=True)
class Found:
    """A prior, shown non-negative, that gives the formula exactly."""

    prior: Prior
    proper: bool


def prior_itself(subject: Subject) -> Found | Certificate:
    """The certificate is yet to be put to the kernel. With neither, this raises NotShown."""
    s, near = germ(subject.noise.tree) ** 2, Near(Interval().ordinary_point())
    form = exact_form(subject, near)
    marginal = _marginal(subject, form, near)
    if (compact := behind_pole(marginal, s)) is not None and flaw(compact) is None:
        return accept(subject, near, form, compact, marginal_of_pieces(compact, s))
    measure, narrow = deconvolve(marginal, s)
    witness = {"finding": "narrow"} if narrow else flaw(measure)
    if witness is None:
        return accept(subject, near, form, measure, convolve(measure, s))
    witness = {"test": "deconvolution", "near": str(fraction(near.point.rational)), **witness}
    if subject.kind == "rule":
        witness["marginal"] = to_text(spell_terms(marginal))
    return Certificate(subject.to_json(), witness, 2)


def exact_form(subject: Subject, near: Near) -> Sum:
    """The rule, or the density, near a point."""
    form = germ(subject.tree, near)
    if subject.kind == "rule":
        return form
    return cancel(form if subject.kind == "density" else exp(form, near.sign))


def signed_measure(subject: Subject) -> Prior:
    """The deconvolution of a formula that has one, whatever its sign."""
    near = Near(Interval().ordinary_point())
    marginal = _marginal(subject, exact_form(subject, near), near)
    return describe(deconvolve(marginal, germ(subject.noise.tree) ** 2)[0], marginal, proper=False)


def _marginal(subject: Subject, form: Sum, near: Near) -> Sum:
    """For a rule, the real multiple of its marginal that is positive near the point."""
    if subject.kind != "rule":
        return form
    marginal = marginal_of(factors_of(form, germ(subject.noise.tree) ** 2))
    if marginal != conjugate(marginal):
        marginal = next(part for part in real_and_imaginary(marginal) if not is_zero(part))
    return marginal * Near(near.point).sign(marginal)


def flaw(measure: Measure) -> dict[str, str] | None:
    """Where the measure is negative, or None if it is proved not to be."""
    if any(sign(weight) < 0 for _, weight in measure.atoms):
        return {"finding": "atom"}
    unsettled = None
    for interval, density in cells(measure):
        try:
            if (point := negative_point(density, interval)) is not None:
                return {"finding": "point", "mu": rational_text(point)}
        except NotShown as error:
            unsettled = error
    if unsettled is not None:
        raise unsettled
    return None


def accept(subject: Subject, near: Near, form: Sum, measure: Measure, marginal: Sum) -> Found:
    """A non-negative measure gives the formula near a point: show that it does everywhere."""
    if near.asked:
        forms = branches(partial(exact_form, subject), marginal)
        if not all(is_zero(other - form) for _, other in forms):
            raise NotShown("a prior gives one branch of it, but was not shown to give the others")
    confirm(subject, measure, marginal, germ(subject.noise.tree) ** 2)
    proper = is_proper(measure)
    return Found(describe(measure, marginal, proper), proper)

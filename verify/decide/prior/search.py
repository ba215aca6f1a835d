"""Deconvolve a formula, and propose its prior, or the flaw that rules one out."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from verify.decide.accept import Witness
from verify.decide.prior import components
from verify.decide.prior.compact import behind_pole
from verify.decide.prior.integration import factors_of, marginal_of
from verify.decide.prior.spelling import spell, spell_terms
from verify.decide.prior.stretches import followed
from verify.decide.sign import Negative, prove_nonnegative
from verify.errors import NotShown
from verify.kernel.balls import fraction
from verify.kernel.checks.prior.check import exact_form, noise_variance
from verify.kernel.checks.prior.marginal import is_finite
from verify.kernel.checks.prior.product import Factors
from verify.kernel.checks.sign.interval import ORDINARY
from verify.kernel.expr.exact.comparison import is_zero, sign
from verify.kernel.expr.exact.functions import real_and_imaginary
from verify.kernel.expr.exact.germ import Near
from verify.kernel.expr.exact.heat import Measure, deconvolve
from verify.kernel.expr.exact.ring import ONE, Sum, conjugate
from verify.kernel.measure import Component, Named
from verify.kernel.subject import Subject


def search(subject: Subject) -> Iterator[Witness]:
    """Where there is nothing to propose, this raises NotShown with the obstacle."""
    s, factors = noise_variance(subject), _factors(subject)
    try:
        marginal = _marginal(subject, factors)
    except NotShown:
        if len(factors) > 2:
            yield {"test": "prior", "verdict": "bayes", **_hints(subject, factors, None)}
        raise
    if (compact := behind_pole(marginal, s)) is not None:
        with suppress(Negative):
            yield prior_witness(subject, compact, marginal, [])
    measure, narrow = deconvolve(marginal, s)
    flaw: Witness = {"finding": "narrow" if narrow else "atom"}
    try:
        if not (narrow or has_negative_atom(measure)):
            # A long marginal is compared with its rule far more cheaply by its factors.
            long = subject.kind == "rule" and (len(factors) > 3 or len(marginal.terms) > 4)
            yield from variants(prior_witness(subject, measure, marginal, factors if long else []))
            return
    except Negative as negative:
        flaw = {"finding": "point", "mu": negative.point}
    given = {"marginal": spell_terms(marginal)} if subject.kind == "rule" else {}
    yield {"test": "deconvolution", "near": fraction(ORDINARY.rational), **flaw, **given}


def variants(witness: Witness) -> Iterator[Witness]:
    """The witness, and then the same without its mass, which the kernel may not recognise."""
    yield witness
    if "mass" in witness:
        yield {name: value for name, value in witness.items() if name != "mass"}


def signed_measure(subject: Subject) -> list[Component]:
    """The deconvolution of a formula that has one, whatever its sign."""
    s = noise_variance(subject)
    measure, _ = deconvolve(_marginal(subject, _factors(subject)), s)
    return components.plain(measure).components(s)[0]


def has_negative_atom(measure: Measure) -> bool:
    return any(sign(weight) < 0 for _, weight in measure.atoms)


def _factors(subject: Subject) -> Factors:
    form = exact_form(subject, Near(ORDINARY))
    return factors_of(form, noise_variance(subject)) if subject.kind == "rule" else [(form, 1)]


def _marginal(subject: Subject, factors: Factors) -> Sum:
    """For a rule, the real multiple of its marginal that is positive at the ordinary point."""
    return _upright(marginal_of(factors)) if subject.kind == "rule" else factors[0][0]


def _upright(f: Sum) -> Sum:
    if f != conjugate(f):
        f = next(part for part in real_and_imaginary(f) if not is_zero(part))
    return f * Near(ORDINARY).sign(f)


def prior_witness(
    subject: Subject, measure: Measure, marginal: Sum, factors: Factors, multiple: Sum = ONE
) -> Witness:
    """The subject's marginal is `multiple` times the measure's. This may raise Negative."""
    s = noise_variance(subject)
    try:
        stated = _stated(components.named(measure), s, multiple)
    except NotShown:
        stated = _stated(components.plain(measure), s, multiple)
    return {"test": "prior", **stated, **_hints(subject, factors, marginal)}


def _stated(parts: components.Decomposition, s: Sum, multiple: Sum) -> Witness:
    prior, divisor, mass = parts.components(s)
    entries, unsettled = [], None
    for part in prior:
        try:
            entries.append(_entry(part))
        except Negative:
            raise
        except NotShown as error:  # another part may yet be negative
            unsettled = error
    if unsettled is not None:
        raise unsettled
    verdict = "bayes" if all(map(is_finite, parts.cells)) else "generalized-bayes"
    found = {"verdict": verdict, "prior": entries, "multiple": spell(divisor * multiple)}
    return found | ({"mass": mass} if mass else {})


def _entry(part: Component) -> Witness:
    if isinstance(part, Named):
        parameters = dict(zip(part.family.parameters, part.parameters, strict=True))
        return {"family": part.family.name, "weight": part.weight, **parameters}
    ends = {name: end for name, end in zip(("from", "to"), part.span[1:], strict=True) if end}
    proof = prove_nonnegative(part.formula, part.span)
    return {"family": "density", "formula": part.formula, **ends, "proof": proof}


def _hints(subject: Subject, factors: Factors, marginal: Sum | None) -> Witness:
    form = exact_form(subject, near := Near(ORDINARY))
    positive = marginal if subject.kind == "rule" else form
    stretches = followed(partial(exact_form, subject), positive) if near.asked else []
    hints: Witness = {"stretches": stretches} if any(stretches) else {}
    if factors and all(n > 0 and g == conjugate(g) for g, n in factors):
        hints["factors"] = [{"formula": spell_terms(_upright(g)), "power": n} for g, n in factors]
    return hints

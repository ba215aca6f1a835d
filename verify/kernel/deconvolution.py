"""The prior itself: the only signed measure that gives the marginal is negative, or there is none.

A marginal is entire, so one that equals the formula near a point equals the formula's exact form
m everywhere. If m = G∗N(0, σ²) for a signed measure G, then G is the only such measure, since a
Laplace transform determines its measure. A negative atom or a negative density then convicts.

Otherwise m·exp(y²/2σ²) is a Laplace transform, which is bounded on vertical lines, plus terms
p(y)·exp(Ay² + By) that are not. Among those of fastest growth along the line, the phases differ,
so their mean square is the sum of their own and they cannot cancel. Hence m is no marginal.
"""

from verify.errors import BadInput
from verify.kernel.balls import exact, show
from verify.kernel.certificate import Certificate, Fields, Invalid
from verify.kernel.exact.budget import Outside, limited
from verify.kernel.exact.comparison import is_zero, sign
from verify.kernel.exact.division import reciprocal
from verify.kernel.exact.functions import exp, real_and_imaginary, substitute
from verify.kernel.exact.germ import Near, germ, tweedie_gap, variance
from verify.kernel.exact.heat import Measure, Term, deconvolve
from verify.kernel.exact.ring import Sum, number
from verify.kernel.exact.values import approximately, is_nonzero
from verify.kernel.grammar import parse
from verify.kernel.limits import collector_paused
from verify.kernel.premises import conclusion
from verify.kernel.subject import Subject
from verify.kernel.work import Work

FINDINGS = ("point", "atom", "narrow")
UNITS_PER_PART = 40  # of the formula, allowed beyond the usual limit: a long mixture is no abuse
UNIQUE = "No other signed measure gives the same marginal."


def check(certificate: Certificate) -> str:
    subject, fields = Subject.from_json(certificate.subject), Fields(certificate.witness)
    finding = certificate.witness.get("finding")
    if finding not in FINDINGS:
        raise BadInput(f'the certificate\'s "finding" must be one of {", ".join(FINDINGS)}')
    near = Near(number(exact(fields.rational("near"))))
    mu = number(exact(fields.rational("mu"))) if finding == "point" else None
    work = Work(bits=0)  # the algebra chooses its own precisions, and counts them
    work.spend(-UNITS_PER_PART * subject.tree.size)
    try:
        with limited(work=work), collector_paused():
            s = variance(subject)
            measure, narrow = deconvolve(_marginal(subject, certificate, near, s), s)
            if finding == "narrow":
                argument = _narrow(narrow, s)
            elif narrow:
                raise Invalid("the formula has no deconvolution")
            else:
                argument = _negative_atom(measure) if mu is None else _negative_point(measure, mu)
    except Outside as error:
        raise Invalid(f"the formula was not deconvolved, because {error}") from None
    return f"{argument} {conclusion(subject)}"


def _marginal(subject: Subject, certificate: Certificate, near: Near, s: Sum) -> Sum:
    """The marginal near the point, up to a positive factor. A rule's is given, and checked."""
    form = germ(subject.tree, near)
    if subject.kind != "rule":
        return form if subject.kind == "density" else exp(form, near.sign)
    text = certificate.witness.get("marginal")
    if not isinstance(text, str):
        raise BadInput('the certificate\'s "marginal" must be a formula in quotes')
    marginal = germ(parse(text), near)
    if sign(substitute(marginal, near.point)) <= 0 or not is_zero(tweedie_gap(form, marginal, s)):
        raise Invalid("the marginal that it gives is not shown to be that of the rule")
    return marginal


def _negative_point(measure: Measure, mu: Sum) -> str:
    value = measure.density_at(mu)
    if sign(value) >= 0:
        raise Invalid(f"the deconvolution is not negative at μ = {_show(mu)}")
    return (
        f"Taking the noise out of the marginal, in closed form, leaves a density that is negative "
        f"at μ = {_show(mu)}, where it is {_show(value)}. {UNIQUE}"
    )


def _negative_atom(measure: Measure) -> str:
    for index, (location, weight) in enumerate(measure.atoms):
        others = measure.atoms[:index] + measure.atoms[index + 1 :] if sign(weight) < 0 else None
        if others is not None and all(is_nonzero(location - other) for other, _ in others):
            return (
                f"Taking the noise out of the marginal, in closed form, leaves an atom of negative "
                f"weight {_show(weight)} at μ = {_show(location)}. {UNIQUE}"
            )
    raise Invalid("the deconvolution has no negative atom")


def _narrow(terms: list[Term], s: Sum) -> str:
    for t in terms:
        if t.survives(terms):
            return (
                f"With like terms collected, the marginal has a term {_width(t, s)}. Along "
                "vertical lines in the complex plane that term makes m(y)·exp(y²/2σ²) unbounded, "
                "and no other can cancel it. Under any prior it is bounded there."
            )
    raise Invalid("no term is too narrow to deconvolve")


def _width(t: Term, s: Sum) -> str:
    rate = real_and_imaginary(t.a)[0] * -2
    if sign(rate * s - 1) == 0:
        factor = "polynomial" if len(t.polynomial) > 1 else "wave"
        return f"that is exactly as wide as the noise and is multiplied by a {factor}"
    shortfall = _show(s - reciprocal(rate))
    return f"that is narrower than the noise, with a variance {shortfall} below σ² = {_show(s)}"


def _show(constant: Sum) -> str:
    return show(approximately(constant))

"""The moments test: the posterior mean of a square cannot be negative.

Given y = x, u = (μ − centre)/σ has E exp(su) = exp(−s·centre/σ)·M(x + σs)/M(x), so the formula's
Taylor series at x fixes every posterior moment. The witness is a polynomial p with E p(u)² < 0:
its coefficients are a vector v with vᵀAv < 0 for the Hankel matrix A of those moments.
"""

from fractions import Fraction

from flint import arb, arb_poly, arb_series

from verify.kernel import tree as t
from verify.kernel.analytic import Singular, taylor
from verify.kernel.balls import ball, precision, show
from verify.kernel.certificate import Certificate, Fields, Invalid
from verify.kernel.premises import conclusion, exponent_and_factor, noise_variance, piece_at
from verify.kernel.subject import Subject
from verify.kernel.work import Work

MAX_ORDER = 400


def check(certificate: Certificate) -> str:
    subject, fields = Subject.from_json(certificate.subject), Fields(certificate.witness)
    x, centre = fields.rational("at"), fields.rational("centre")
    vector, work = fields.rationals("vector", MAX_ORDER + 1), Work(fields.bits())
    order = max(len(vector) - 1, 1)
    moments = posterior_moments(subject, x, centre, 2 * order + 1, work)
    with precision(work.bits):
        mean = mean_square(vector, moments)
        if not mean < 0:
            raise Invalid(f"the mean of the square at y = {show(x)} is not shown to be negative")
        variance = (moments[2] - moments[1] ** 2) * noise_variance(subject, work)
    return f"{_reason(subject.kind, x, order, mean, variance)} {conclusion(subject)}"


def mean_square(vector: list[Fraction], moments: list[arb]) -> arb:
    p = arb_poly([ball(v) for v in vector])
    return sum((c * moments[k] for k, c in enumerate((p * p).coeffs())), arb(0))


def _reason(kind: str, x: Fraction, order: int, mean: arb, variance: arb) -> str:
    if variance < 0:
        law = (
            "σ²·δ′(y), so a Bayes rule never decreases" if kind == "rule" else "σ² + σ⁴·(log m)″(y)"
        )
        return (
            f"Under any prior the posterior variance is {law}. At y = {show(x, 20)} that variance "
            f"would be {show(variance)}, which is negative."
        )
    return (
        f"Under any prior the derivatives of the {'rule' if kind == 'rule' else 'log density'} at "
        f"y = {show(x, 12)} are the posterior's cumulants. The first {2 * order} are those of no "
        f"distribution: they give the square of a polynomial in μ of degree {order}, which the "
        f"certificate lists, the posterior mean {show(mean)}."
    )


def posterior_moments(
    subject: Subject, x: Fraction, centre: Fraction, length: int, work: Work
) -> list[arb]:
    """E uᵏ given y = x, for k below `length`, as the formula would have them."""
    piece = piece_at(subject, x, work)
    work.evaluation(t.call("exp", t.Product((piece, piece, t.Y))), length)
    with precision(work.bits, length):
        sigma = noise_variance(subject, work).sqrt()

        def series(tree: t.Node) -> arb_series:
            """Of s ↦ tree(x + σs)."""
            try:
                coefficients = taylor(tree, x, length, work.bits)
            except Singular:
                raise Invalid(f"the formula is not shown to be analytic at y = {show(x)}") from None
            return arb_series([c * sigma**k for k, c in enumerate(coefficients)], prec=length)

        if subject.kind == "rule":
            generating = ((series(piece) - ball(centre)) / sigma).integral().exp()
        else:
            exponent, factor = map(series, exponent_and_factor(subject.kind, piece))
            if factor[0].contains(0):
                raise Invalid(f"the density may be 0 at y = {show(x)}")
            noise = arb_series([0, ball(x - centre) / sigma, arb(1) / 2], prec=length)
            generating = (_without_constant(exponent) + noise).exp() * factor / factor[0]
        return [generating[k] * arb.fac_ui(k) for k in range(length)]


def _without_constant(series: arb_series) -> arb_series:
    return arb_series([0, *series.coeffs()[1:]], prec=series.prec)

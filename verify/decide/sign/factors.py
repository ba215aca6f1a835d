"""The exact zeros and the square factors that algebra finds easily."""

from contextlib import suppress

from flint import fmpq, fmpq_poly

from verify.errors import NotShown
from verify.kernel.expr.exact.comparison import lowest_terms, sign
from verify.kernel.expr.exact.division import quotient, reciprocal
from verify.kernel.expr.exact.functions import derivative, log, power, substitute
from verify.kernel.expr.exact.heat import Y2, coefficients, collect
from verify.kernel.expr.exact.ring import HALF, ONE, ZERO, Sum, Y, total
from verify.kernel.expr.exact.values import is_nonzero

MAX_DEGREE = 60  # flint's factoring cannot be stopped at a deadline


def zeros(f: Sum) -> list[Sum]:
    """Some real zeros of polynomial × exp(quadratic), or of a difference of two Gaussians."""
    with suppress(NotShown):
        terms = collect(f)
        if any(term.edge is not None or term.is_wave for term in terms):
            return []
        if len(terms) == 1:
            return _of_polynomial(terms[0].factor())
        if len(terms) == 2 and all(len(term.polynomial) == 1 for term in terms):
            first, second = terms
            (u,), (v,) = first.polynomial, second.polynomial
            if sign(u) * sign(v) < 0:
                # Squaring leaves no square root in the ratio, so that a double zero is recognised.
                balance = log(u * u * reciprocal(v * v)) * HALF
                return _of_polynomial(
                    Y2 * (first.a - second.a) + Y * (first.b - second.b) + balance
                )
    return []


def _of_polynomial(p: Sum) -> list[Sum]:
    """The real zeros of its linear and quadratic factors."""
    if len(c := coefficients(p)) < 2 or not sign(c[-1]):
        return []
    if len(c) == 2:
        return [lowest_terms(-c[0] * reciprocal(c[1]))]
    if len(c) == 3:
        if (count := sign(discriminant := c[1] * c[1] - c[0] * c[2] * 4) + 1) == 0:
            return []
        root, scale = power(discriminant, HALF), reciprocal(c[2]) * HALF
        return [(root - c[1]) * scale, (-root - c[1]) * scale][:count]
    ratios = [None if (q := quotient(a, c[-1])) is None else q.rational for a in c]
    if len(c) > MAX_DEGREE or any(ratio is None for ratio in ratios):
        return []
    factors = [g.coeffs() for g, _ in fmpq_poly(ratios).factor()[1] if g.degree() <= 2]
    return [x for g in factors for x in _of_polynomial(total(Y**k * a for k, a in enumerate(g)))]


def square_factor(p: Sum) -> tuple[Sum, Sum]:
    """Polynomials r and q with p = r²·q, where q has no repeated zero."""
    *_, below, lead = c = (ZERO, *coefficients(p))
    centre = lowest_terms(-below * _over(lead) * fmpq(1, max(len(c) - 2, 1)))
    p = lowest_terms(substitute(p, Y + centre))  # the coefficients are shortest about it
    # Each gcd with the derivative lowers the order of every zero by one.
    r, rest = ONE, p
    while (once := _gcd(rest, derivative(rest))).varies:
        rest = _gcd(once, derivative(once))
        r *= _divide(once, rest)[0]
    return substitute(r, Y - centre), substitute(_divide(p, r * r)[0], Y - centre)


def _gcd(p: Sum, q: Sum) -> Sum:
    while c := coefficients(q):
        q = lowest_terms(q * _over(c[-1]))
        p, q = q, _divide(p, q)[1]
    return p


def _divide(p: Sum, q: Sum) -> tuple[Sum, Sum]:
    """The quotient and the remainder."""
    divisor, whole = coefficients(q), ZERO
    over_lead = _over(divisor[-1])
    while len(c := coefficients(p)) >= len(divisor):
        step = lowest_terms(c[-1] * over_lead) * Y ** (len(c) - len(divisor))
        whole, p = whole + step, lowest_terms(p - step * q)
    return whole, p


def _over(leading: Sum) -> Sum:
    if not is_nonzero(leading):
        raise NotShown("a polynomial's degree was not settled")
    return reciprocal(leading)

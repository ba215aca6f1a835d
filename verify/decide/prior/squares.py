"""Take the square factors out of a polynomial with irrational coefficients, by Euclid's algorithm.

They do not change its sign, and bisection cannot pass a double zero at an irrational point.
"""

from flint import acb, acb_mat

from verify.errors import NotShown
from verify.kernel.balls import precision
from verify.kernel.expr.exact.comparison import lowest_terms
from verify.kernel.expr.exact.division import reciprocal
from verify.kernel.expr.exact.functions import derivative
from verify.kernel.expr.exact.heat import coefficients
from verify.kernel.expr.exact.ring import ZERO, Sum, Y
from verify.kernel.expr.exact.values import ball, is_nonzero

MAX_DEGREE = 16
BITS = 4096


def without_squares(p: Sum) -> Sum:
    """p over a square. With g = gcd(p, p′), the gcd of g and p/g has each repeated zero once."""
    while _may_repeat_a_zero(p):
        g = _gcd(p, derivative(p))
        if not (repeated := _gcd(g, _divide(p, g)[0])).varies:
            break
        p = _divide(p, repeated * repeated)[0]
    return p


def _may_repeat_a_zero(p: Sum) -> bool:
    """Whether Sylvester's determinant of p and p′ may be 0. Balls tell far sooner than algebra."""
    if not 2 <= (n := len(coefficients(p)) - 1) <= MAX_DEGREE:
        return False
    own, slope = ([ball(c, BITS) for c in coefficients(f)] for f in (p, derivative(p)))
    rows = [
        [acb(0)] * k + row + [acb(0)] * (count - 1 - k)
        for row, count in ((own, n - 1), (slope, n))
        for k in range(count)
    ]
    with precision(BITS):
        return bool(acb_mat(rows).det().contains(0))


def _gcd(p: Sum, q: Sum) -> Sum:
    while c := coefficients(q):
        p, q = lowest_terms(q * _over(c[-1])), _divide(p, q)[1]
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

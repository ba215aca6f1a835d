"""A proof that g(ν) = Σ (a + bν)·exp(log + tν) is positive on an interval or on the whole line.

Bounded cells are bisected until a Taylor bound is positive. In a tail one term outgrows the rest.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import factorial

from flint import arb, arb_series, ctx

from verify.errors import NotShown
from verify.kernel.balls import ball, exact, precision
from verify.kernel.work import spend

ORDER = 12
MAX_TERMS = 2_000


@dataclass(frozen=True)
class Term:
    """(a + bν)·exp(log + tν)."""

    t: Fraction
    log: arb
    a: arb
    b: arb


Stretch = tuple[list[Term], Fraction | None, Fraction | None]  # g, and its ends; None is infinite


def require_positive(stretches: Iterable[Stretch]) -> None:
    """Raise NotShown unless each sum is shown positive between its ends."""
    bits = ctx.prec
    cost = 7 * max(1.0, bits / 256) ** 1.5  # of one term on one cell
    with precision(bits, ORDER):
        for unmerged, start, end in stretches:
            spend(sum(2 * cost + exact(term.t).height_bits() / 30 for term in unmerged))
            terms = _merged(unmerged)
            rates = [ball(term.t) for term in terms]
            cells = [(start, end)]
            while cells:
                low, high = cells.pop()
                spend(cost * (len(terms) + 6))
                if low is not None and high is not None:
                    middle = (low + high) / 2
                    done = _on_cell(terms, rates, ball(middle), ball(high - middle))
                elif low is not None:
                    middle, done = low + abs(low) + 1, _on_tail(terms, ball(low), 1)
                elif high is not None:
                    middle, done = high - abs(high) - 1, _on_tail(terms, ball(high), -1)
                else:
                    middle, done = Fraction(0), False
                if max(middle.numerator.bit_length(), middle.denominator.bit_length()) > 4 * bits:
                    raise NotShown("its weighted sum was not shown positive at this precision")
                if not done:
                    cells += [(low, middle), (middle, high)]


def _merged(terms: list[Term]) -> list[Term]:
    """One term for each t, in increasing order of t."""
    by_rate: dict[Fraction, Term] = {}
    for term in terms:
        if (other := by_rate.get(term.t)) is not None:
            factor = (term.log - other.log).exp()
            term = Term(term.t, other.log, other.a + factor * term.a, other.b + factor * term.b)
        by_rate[term.t] = term
    if not by_rate:
        raise NotShown("it has no terms")
    return [by_rate[t] for t in sorted(by_rate)]


def _on_cell(terms: list[Term], rates: list[arb], centre: arb, radius: arb) -> bool:
    """Whether g(centre + x) > 0 is shown for |x| ≤ radius.

    Dividing by the exponential that is largest at the centre keeps the sign, and leaves terms
    (A + Bx)·e^(τx) with small τ where they matter.
    """
    exponents = [term.log + t * centre for term, t in zip(terms, rates, strict=True)]
    pivot = max(range(len(terms)), key=lambda index: exponents[index].mid())
    value, slack, series = arb(0), arb(0), arb_series([0])
    for term, t, exponent in zip(terms, rates, exponents, strict=True):
        size, tau = (exponent - exponents[pivot]).exp(), t - rates[pivot]
        A, B = (term.a + term.b * centre) * size, term.b * size
        value += A
        reach = abs(tau) * radius
        if reach < 2:
            # e^(τx) is its Taylor polynomial to within reachⁿ·e^reach/n!, for every n.
            series += arb_series([A, B]) * arb_series([0, tau]).exp()
            tail = (abs(A) * reach / ORDER + abs(B) * radius) * reach.upper() ** (ORDER - 1)
            slack += tail * reach.exp() / factorial(ORDER - 1)
        else:
            slack += _negative_part(A - abs(B) * radius) * reach.exp()
    if not value > 0:
        raise NotShown("its weighted sum is not positive for every μ")
    first, *rest = series.coeffs() or [arb(0)]
    return bool(first > slack + sum(abs(c) * radius ** (k + 1) for k, c in enumerate(rest)))


def _on_tail(terms: list[Term], start: arb, direction: int) -> bool:
    """Whether g(start + direction·x) > 0 is shown for x ≥ 0.

    Divided by the leading exponential, another term is (A + Bx)·e^(−dx) ≥ −A⁻ − B⁻/d.
    """
    leader, *others = terms[::-direction]
    if not (direction * leader.b > 0 or (leader.b.is_zero() and leader.a > 0)):
        raise NotShown("its weighted sum is not positive for large |μ|")
    slack = arb(0)
    for term in others:
        gap = ball(term.t - leader.t)
        loss = _negative_part(term.a + term.b * start)
        loss += _negative_part(direction * term.b) / abs(gap)
        slack += loss * (term.log - leader.log + gap * start).exp()
    return bool(leader.a + leader.b * start > slack)


def _negative_part(x: arb) -> arb:
    """An upper bound on max(0, −x)."""
    return arb(0) if x >= 0 else x.abs_upper()

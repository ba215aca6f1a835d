"""The search for a posterior whose moments are impossible.

Chebyshev's algorithm builds the polynomials that are orthogonal under the moments that a formula
implies. The first whose square has a negative mean is the witness.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from flint import arb, arb_poly

from verify.decide.accept import Witness, at_precisions
from verify.decide.deadline import Deadline
from verify.decide.decimals import approximate, decade, to_digits, to_multiple
from verify.decide.landmarks import bits_for, landmarks, zeros
from verify.decide.roots import grid, noise_unit
from verify.errors import NotShown
from verify.kernel.allowance import Allowance, TooMuchWork
from verify.kernel.balls import precision
from verify.kernel.checks.moments import mean_square, posterior_moments
from verify.kernel.expr import tree as t
from verify.kernel.expr.functions import has_bound
from verify.kernel.recheck import MAX_PRECISION
from verify.kernel.subject import Subject
from verify.kernel.work import metered

Ladder = list[tuple[int, int, int]]  # the order, the precision, and at how many points to try them

LADDER = [(1, 1200, 400), (4, 512, 200), (12, 1024, 80), (48, 1536, 12)]
SPARING = [(5, 64, 1), (3, 48, 4)]
PLAIN = [
    Fraction(x) for x in ("0", "1/2", "2", "-1", "1/10", "4", "-3", "8", "-8", "20", "-20", "1/100")
]
OFFSETS = [Fraction(1, 10**k) for k in (1, 2, 4, 8, 14, 40, 160)]


def search(subject: Subject, deadline: Deadline, ladder: Ladder = LADDER) -> Iterator[Witness]:
    points = list(dict.fromkeys(_points(subject, deadline.share(0.3))))
    for order, bits, count in ladder:
        for x in deadline.during(points[:count]):
            yield from proposals_at(subject, x, order, bits + bits_for(x) - 128)


convexity = partial(search, ladder=[(1, 128, 100)])  # order 1: a negative posterior variance
high_orders = partial(search, ladder=[(150, 3072, 2)])


def sparing(subject: Subject, deadline: Deadline, ladder: Ladder = SPARING) -> Iterator[Witness]:
    """At a few plain points and with few bits, for a formula whose every value is dear."""
    unit = noise_unit(subject)
    for order, bits, count in ladder:
        for x in deadline.during(PLAIN[:count]):
            yield from proposals_at(subject, x * unit, order, bits)


sparing_deeper = partial(sparing, ladder=[(6, 96, 3), (2, 48, 12), (14, 160, 2), (24, 256, 1)])


def _points(subject: Subject, deadline: Deadline) -> Iterator[Fraction]:
    """Plain points; those beside a zero or a singular point, where c″ is wild; then the rest."""
    unit = noise_unit(subject)
    plain = grid(subject.tree, unit)
    yield from plain[:9]
    marks = landmarks(subject.tree, deadline)
    if subject.kind == "density":
        marks |= set(zeros(subject.tree, marks, deadline))
    for offset in (unit * offset for offset in OFFSETS):
        for mark in sorted(marks, key=abs)[:4]:
            yield from (to_multiple(mark, offset / 10) + side * offset for side in (1, -1))
    yield from plain[9:]


def proposals_at(subject: Subject, x: Fraction, order: int, bits: int) -> Iterator[Witness]:
    """A witness at x, of this order or less."""
    bits = min(bits, MAX_PRECISION)
    try:
        with precision(bits), metered(Allowance()):
            with precision(32 if has_bound(subject.tree) else bits):
                centre = _centre(subject, x)
            moments = posterior_moments(subject, x, centre, 2 * order + 1)
    except (NotShown, TooMuchWork):
        return
    with precision(bits):
        p = negative_square(moments)
        vector = p and rounded(p, moments, min(bits // 4, t.MAX_DIGITS // 3))
    if vector:
        witness: Witness = {"test": "moments", "at": x, "centre": centre, "vector": vector}
        yield from at_precisions(witness, [b for b in (128, 512, 2048) if b < bits] + [bits])


def _centre(subject: Subject, x: Fraction) -> Fraction:
    """The posterior mean, to a hundredth of σ."""
    mean, sigma = posterior_moments(subject, x, Fraction(0), 2)[1], subject.noise.sd()
    centre, unit = approximate(mean * sigma), approximate(sigma / 100)
    return to_multiple(centre, decade(unit)) if centre and unit else Fraction(0)


def negative_square(moments: list[arb]) -> arb_poly | None:
    """The first orthogonal polynomial p with E p² < 0, if one comes before precision runs out."""
    # row[j] is E[p(u)·u^(k + j)], for the monic orthogonal polynomial p of degree k.
    p, row = arb_poly([1]), arb_poly(moments)
    p_before, row_before = arb_poly([]), arb_poly([1])
    for _ in range(len(moments) // 2):
        if not row[0] > 0:
            break
        a, b = row[1] / row[0] - row_before[1] / row_before[0], row[0] / row_before[0]
        p, p_before = p.left_shift(1) - a * p - b * p_before, p
        following = row.right_shift(2) - a * row.right_shift(1) - b * row_before.right_shift(2)
        row, row_before = following, row
    return p if row[0] < 0 else None


def rounded(p: arb_poly, moments: list[arb], most: int) -> list[Fraction] | None:
    """The coefficients to few digits, with the mean of the square still negative."""
    coefficients = [
        Fraction(0) if c.contains(0) else approximate(c) or Fraction(0) for c in p.coeffs()
    ]
    digits = 3
    while digits < 2 * most:
        vector = [to_digits(c, min(digits, most)) for c in coefficients]
        if mean_square(vector, moments) < 0:
            return vector
        digits *= 2
    return None

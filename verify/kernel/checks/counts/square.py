"""No prior gives it, by a few of its values: one is out of range, or a square is negative."""

from typing import NamedTuple

from flint import arb, fmpq_poly

from verify.errors import NotShown
from verify.kernel.balls import exact
from verify.kernel.counts.moments import moments, value_at
from verify.kernel.counts.subject import MAX_COUNT, CountSubject
from verify.kernel.expr import tree as t
from verify.kernel.fields import Fields, misshapen, rational
from verify.kernel.work import product_cost, spend

MAX_SIZE = 501


class NegativeSquare(NamedTuple):
    start: int
    size: int  # of the Hankel matrix that is not positive semidefinite
    values: list[arb]  # of the rule or the density, at the first counts


class OutOfRange(NamedTuple):
    y: int
    value: arb
    other: int | None = None  # where the rule is not at the same end, if at y it is at one


def square(subject: CountSubject, witness: Fields) -> NegativeSquare:
    """The witness is a polynomial q for which L(x^start·q²) < 0."""
    start = witness.integer("start", 0, subject.last)
    q = [exact(rational(c, "polynomial")) for c in witness.items("polynomial", MAX_SIZE)]
    if not q or (end := start + 2 * len(q) - 2) > subject.last:
        raise misshapen("polynomial", "short enough for its square to stay among the counts")
    spend(len(q) * 30 * (1 + product_cost(sum(int(c.q).bit_length() for c in q) / 8)))
    spend(len(q) * 30 * product_cost(max(c.height_bits() for c in q)))
    squared = fmpq_poly(q) ** 2
    if not sum(s * squared[k] for k, s in enumerate(moments(subject, start, end))) < 0:
        raise NotShown("the integral of its square is not shown to be negative")
    counts = range(start, min(start + 3, end + (subject.kind != "rule")))
    return NegativeSquare(start, len(q), [value_at(subject.function, y) for y in counts])


def out_of_range(subject: CountSubject, witness: Fields) -> OutOfRange:
    """A posterior mean is at an end of the range only if the prior has no mass inside it."""
    last = subject.noise.trials or MAX_COUNT
    value = value_at(subject.function, count := witness.integer("count", 0, last))
    if subject.kind != "rule":
        if value < 0 or (value.is_zero() and count == 0 and subject.noise.trials is None):
            return OutOfRange(count, value)
        raise NotShown("the density is not shown to be impossible at its count")
    gaps = [subject.tree, *[t.subtract(t.ONE, subject.tree)] * subject.noise.bend]
    for gap in gaps:
        if (room := value_at(gap, count)) < 0:
            return OutOfRange(count, value)
        if room.is_zero():
            other = witness.integer("other", 0, last)
            if last == 1 and not any(value_at(g, y) != 0 for y, g in enumerate(gaps)):
                raise NotShown("atoms at 0 and 1 give the rule 0, 1 for one trial")
            if value_at(gap, other) != 0:
                return OutOfRange(count, value, other)
    raise NotShown("the rule is not shown to be out of range at its count")

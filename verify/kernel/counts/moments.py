"""A marginal or a rule as the moments s₀, s₁, ... of a measure G in the odds x, which is x = μ
for Poisson noise, and x = μ/(1 − μ) for binomial noise. There G may have mass at x = ∞, which adds
to the last moment alone.

A marginal is carrier(y)·s_y, and the odds of a rule are s_(y+1)/s_y. L(p) is the integral that
the moments give to a polynomial p.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from flint import arb, arb_poly, ctx

from verify.errors import NotShown
from verify.kernel.balls import ball, exact
from verify.kernel.counts.algebraic import flattened, inverse, vanishes
from verify.kernel.counts.exact import Counts
from verify.kernel.counts.subject import CountSubject
from verify.kernel.expr import tree as t
from verify.kernel.expr.exact import values
from verify.kernel.expr.exact.ring import ONE, Sum
from verify.kernel.expr.real import enclose
from verify.kernel.work import METERS, product_cost, spend


def value_at(tree: t.Node, count: int) -> arb:
    """A ball about the formula's value. Algebra settles a tie in a condition, and 0⁰."""
    return _value_at(tree, count, ctx.prec, METERS.get())


@lru_cache(maxsize=1024)  # apart for each set of meters, so that no check's work is lessened
def _value_at(tree: t.Node, count: int, *_: object) -> arb:
    value = enclose(tree, count)
    if not value.is_finite() or value.rel_accuracy_bits() < ctx.prec // 2:
        with suppress(NotShown):
            form = Counts().at(tree, count)
            value = arb(0) if vanishes(form) else values.ball(form, ctx.prec).real
    if not value.is_finite():
        raise NotShown(f"the formula is not shown to have a value at y = {count}")
    return value


def moments(subject: CountSubject, start: int, end: int) -> Iterator[arb]:
    """s_start to s_end, up to a positive factor."""
    noise, scale = subject.noise, arb(1)
    for y in range(start, end + 1):
        if subject.kind != "rule":
            scale /= ball(noise.step(y - 1) if y > start else Fraction(1))
            yield value_at(subject.function, y) * scale
            continue
        if y > start:
            mean = value_at(subject.function, y - 1)
            scale *= mean / (1 - noise.bend * mean)
        yield scale


def exact_moments(subject: CountSubject, end: int) -> list[Sum]:
    """s₀ to s_end. Those of a rule start from 1."""
    noise, counts, scale, found = subject.noise, Counts(), ONE, []
    for y in range(end + 1):
        if subject.kind != "rule":
            scale *= 1 / exact(noise.step(y - 1) if y else 1)
            found.append(flattened(counts.at(subject.function, y)) * scale)
            continue
        if y:
            mean = flattened(counts.at(subject.function, y - 1))
            scale *= mean * inverse(ONE - mean * noise.bend)
        found.append(scale)
    return found


class Stage(NamedTuple):
    """Stage d of Stieltjes's continued fraction.

    With e = d mod 2, q is the monic polynomial of degree ⌊d/2⌋ that is orthogonal under x^e·dG to
    those of lower degree. The pivot L(x^e·q²) is the ratio of two successive leading minors of the
    Hankel matrix (s_(i+j+e)).
    """

    d: int
    nodes: arb_poly  # x^e·q, whose roots are those of a quadrature that is exact below degree d
    row: arb_poly  # its coefficient i is L(x^(e+i)·q·x^⌊d/2⌋), so that the first is the pivot


def first_doubt(s: Sequence[arb]) -> Stage:
    """The first stage whose pivot is not shown to be positive. Past the last, the row is empty."""
    last, row = Stage(0, arb_poly([1]), arb_poly(list(s))), arb_poly(list(s[1:]))
    if not s[0] > 0:
        return last
    stage = Stage(1, arb_poly([0, 1]), row)
    while stage.d < len(s) and stage.row[0] > 0:
        left = len(s) - stage.d - 1
        spend(20 + (left + stage.d / 2) * (0.3 + product_cost(ctx.prec) / 2))
        c = stage.row[0] / last.row[0]
        nodes = stage.nodes.left_shift(1 - stage.d % 2) - last.nodes * c
        row = (stage.row - last.row * c).right_shift(1).truncate(left)
        last, stage = stage, Stage(stage.d + 1, nodes, row)
    return stage

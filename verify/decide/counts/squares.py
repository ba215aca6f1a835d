"""Witnesses against a formula for counts: a value out of range, or a negative square."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from flint import arb, arb_poly, ctx

from verify.decide.accept import Witness
from verify.decide.decimals import approximate, to_digits
from verify.errors import NotShown
from verify.kernel.balls import ball, precision
from verify.kernel.counts.moments import Stage, first_doubt, moments, value_at
from verify.kernel.counts.subject import MAX_COUNT, CountSubject
from verify.kernel.expr import tree as t

WINDOW = 12  # moments


def nearby(subject: CountSubject, start: int, end: int, bits: int) -> Iterator[Witness]:
    """The plainest witnesses, from the values at one, two or three successive counts."""
    found: list[Witness] = []
    with precision(bits), suppress(NotShown):
        counts = range(start, min(end, subject.noise.trials or MAX_COUNT) + 1)
        values = {y: value_at(subject.function, y) for y in counts}
        ends = (0, 1)[: 1 + subject.noise.bend] if subject.kind == "rule" else ()
        for y, value in values.items():
            if value < 0 or (value > 1 and 1 in ends):
                found.append({"test": "count-range", "count": y})
        for y, value in values.items():
            if any(value == end for end in ends) or (y == 0 and value == 0):
                others = [k for k, other in values.items() if other != value]
                found.append({"test": "count-range", "count": y, "other": [*others, y][0]})
        s = list(moments(subject, start, min(end, subject.last)))
        for k, (a, b, c) in enumerate(zip(s, s[1:], s[2:], strict=False)):
            if a > 0 and a * c < b * b:
                found += _rounded(s, k, arb_poly([-b / a, 1]), start)
                break
    return ({**witness, "bits": bits} for witness in found[:4])


def negative_square(s: Sequence[arb], stage: Stage, start: int = 0) -> list[Witness]:
    """From the stage at which the pivots stop being positive. A ball about 0 is taken for 0.

    After a pivot of 0, the first other entry i of the row is L(x^(e+i)·q²). If it is positive, and
    not the last, then L(x^(e+i−1)·q²·(c − x)²) is negative for a large c.
    """
    row, odd = [stage.row[i] for i in range(len(s) - stage.d)], stage.d % 2
    q = stage.nodes.right_shift(odd)
    i = next((i for i, entry in enumerate(row) if not entry.contains(0)), None)
    if i is None or (row[i] > 0 and i + 1 == len(row)):
        return []
    if row[i] < 0:
        return _rounded(s, odd + i, q, start)
    c = abs(_integral(s, odd + i + 1, q) / row[i]) + 1
    return _rounded(s, odd + i - 1, q * arb_poly([c, -1]), start)


def squares(subject: CountSubject, start: int, length: int, bits: int) -> list[Witness]:
    with precision(bits), suppress(NotShown):
        s = list(moments(subject, start, min(start + length, subject.last)))
        return negative_square(s, first_doubt(s), start)
    return []


def far_counts(subject: CountSubject) -> list[int]:
    """Where to look beyond the first counts: at the formula's own numbers, and at powers of 4."""
    numbers = {abs(n.value) for n in t.nodes(subject.tree) if isinstance(n, t.Number) and n.value}
    places = {int(x) - WINDOW // 2 for number in numbers for x in (number, 1 / number)}
    own = sorted(y for y in places if WINDOW < y < MAX_COUNT / 2)
    return [*own[:40], *(4**k for k in range(3, 16))]


def _integral(s: Sequence[arb], shift: int, q: arb_poly) -> arb:
    return sum(c * s[shift + k] for k, c in enumerate((q * q).coeffs()))


def _rounded(s: Sequence[arb], shift: int, q: arb_poly, start: int) -> list[Witness]:
    """The witness with the fewest digits, if there is one."""
    exact = [approximate(c) or Fraction(0) for c in q.coeffs()]
    digits = 2
    while digits < min(ctx.prec, 3600):
        short = [to_digits(c, digits) for c in exact]
        if _integral(s, shift, arb_poly(list(map(ball, short)))) < 0:
            witness = {"start": start + shift, "polynomial": short, "bits": ctx.prec}
            return [{"test": "count-square", **witness}]
        digits += 1 + digits // 2
    return []

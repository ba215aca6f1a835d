"""The search for a point where a density is zero or negative."""

from collections.abc import Iterator
from fractions import Fraction

from verify.decide.accept import Witness
from verify.decide.deadline import Deadline
from verify.decide.decimals import decade, to_multiple
from verify.decide.landmarks import bits_for, landmarks, stretches, zeros
from verify.decide.roots import grid, is_positive, noise_unit
from verify.kernel.expr.real import enclose
from verify.kernel.subject import Subject

WIDTHS = [Fraction(1, 10**k) for k in (2, 5, 12)]


def search(subject: Subject, deadline: Deadline) -> Iterator[Witness]:
    tree = subject.tree
    if subject.kind != "density" or is_positive(tree):
        return
    marks = landmarks(tree, deadline.share(0.3))
    found = set(zeros(tree, marks, deadline.share(0.5)))
    by_distance = sorted(stretches(marks | found), key=lambda stretch: abs(stretch.point))
    for stretch in deadline.during(by_distance):
        x = stretch.point
        if enclose(tree, x, bits_for(x)) <= 0:
            yield from _about(x, decade(stretch.margin))
    for x in sorted(found, key=abs):
        yield from _about(x, Fraction(1))


def at_plain_points(subject: Subject, deadline: Deadline) -> Iterator[Witness]:
    """Only where the density is negative, at a few points and with few bits."""
    points = grid(subject.tree, noise_unit(subject))[:30:3] if subject.kind == "density" else []
    for x in deadline.during(points):
        if enclose(subject.tree, x, 32) < 0:
            yield from ({**witness, "bits": 64} for witness in _about(x, Fraction(1)))


def _about(x: Fraction, scale: Fraction) -> Iterator[Witness]:
    for width in WIDTHS:
        middle = to_multiple(x, scale * width / 10)
        a, b = middle - scale * width, middle + scale * width
        yield {"test": "zero", "from": a, "to": b, "bits": bits_for(a)}

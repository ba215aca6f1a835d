"""The search for a point where a density is zero or negative."""

from fractions import Fraction

from verify.decide.accept import accept
from verify.decide.deadline import Deadline
from verify.decide.decimals import decade, to_multiple
from verify.decide.landmarks import bits_for, landmarks, stretches, zeros
from verify.decide.roots import is_positive
from verify.kernel.certificate import Certificate
from verify.kernel.expr.real import enclose
from verify.kernel.subject import Subject

WIDTHS = [Fraction(1, 10**k) for k in (2, 5, 12)]


def search(subject: Subject, deadline: Deadline) -> Certificate | None:
    tree = subject.tree
    if subject.kind != "density" or is_positive(tree):
        return None
    marks = landmarks(tree, deadline.share(0.3))
    found = set(zeros(tree, marks, deadline.share(0.5)))
    by_distance = sorted(stretches(marks | found), key=lambda stretch: abs(stretch.point))
    for stretch in deadline.during(by_distance):
        x = stretch.point
        if enclose(tree, x, bits_for(x)) <= 0 and (
            certificate := _about(subject, x, decade(stretch.margin), deadline)
        ):
            return certificate
    for x in deadline.during(sorted(found, key=abs)):
        if certificate := _about(subject, x, Fraction(1), deadline):
            return certificate
    return None


def _about(
    subject: Subject, x: Fraction, scale: Fraction, deadline: Deadline
) -> Certificate | None:
    for width in WIDTHS:
        middle = to_multiple(x, scale * width / 10)
        a, b = middle - scale * width, middle + scale * width
        witness = {"test": "zero", "from": a, "to": b}
        if certificate := accept(subject, witness, deadline, [bits_for(a)]):
            return certificate
    return None

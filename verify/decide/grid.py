"""The search for equally spaced points at which M is no sequence of moments."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from verify.decide.accept import Witness
from verify.decide.deadline import Deadline
from verify.decide.moments import negative_square, rounded
from verify.decide.roots import noise_unit
from verify.errors import NotShown
from verify.kernel.balls import precision
from verify.kernel.checks.grid import transform_near
from verify.kernel.subject import Subject

Ladder = list[tuple[int, Fraction, int]]  # the degree, the step in units of σ, and the precision

SHORT = [(2, Fraction(1, 4), 40)]
LONG = [(6, Fraction(1, 2), 80), (10, Fraction(1), 80)]


def search(subject: Subject, deadline: Deadline, ladder: Ladder = SHORT) -> Iterator[Witness]:
    """The grid lies about 0, but avoids 0 itself, where a density may be infinite."""
    unit = noise_unit(subject)
    for degree, step, bits in deadline.during(ladder):
        start, vector = (Fraction(1, 10) - degree) * step * unit, None
        with precision(bits), suppress(NotShown):
            values = [
                transform_near(subject, start + k * step * unit) for k in range(2 * degree + 1)
            ]
            p = negative_square(values)
            vector = p and rounded(p, values, bits // 3)
        if vector:
            yield {
                "test": "grid",
                "from": start,
                "step": step * unit,
                "vector": vector,
                "bits": bits,
            }


def longer(subject: Subject, deadline: Deadline) -> Iterator[Witness]:
    return search(subject, deadline, LONG)

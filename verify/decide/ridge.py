"""The search for a point x + it with |M(x + it)| > M(x), for any formula."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

from flint import arb

from verify.decide.accept import Witness
from verify.decide.deadline import Deadline
from verify.decide.decimals import to_digits
from verify.decide.landmarks import bits_for
from verify.decide.roots import grid, noise_unit
from verify.errors import NotShown
from verify.kernel.balls import Point, ball, complex_ball, precision
from verify.kernel.expr.analytic import any_logarithm, continued
from verify.kernel.expr.functions import has_bound
from verify.kernel.subject import Subject

Rises = Iterator[tuple[Point, arb]]  # points x + it, each with a multiple of log |M(x + it)/M(x)|

HEIGHTS = [to_digits(Fraction(5, 4) ** k, 2) for k in range(-4, 45)]
RADII = [Fraction(10) ** k for k in (1, 2, 3, 4, 6, 9, 15, 31, 62, 151, 302, 610)]
DIRECTIONS = [(0, 1), (1, 1), (1, 2), (2, 1), (1, 4), (4, 1), (9, 1), (30, 1)]
LARGE = 400  # parts of a formula, beyond which each evaluation counts
ATTEMPTS, PER_LINE = 12, 2  # proposals to the kernel: in all, and from one vertical line


def search(subject: Subject, deadline: Deadline) -> Iterator[Witness]:
    """Up vertical lines from plain points, and then far out along rays."""
    unit = noise_unit(subject)
    points, heights = grid(subject.tree, unit), [unit * height for height in HEIGHTS]
    coarse = [(x, heights[8::8]) for x in points[:3]] if subject.tree.size > LARGE else []
    lines = coarse + [(x, heights) for x in points[:15]]
    radii = [unit * r for r in RADII]
    rays = [(side * a * r, [b * r]) for r in radii for a, b in DIRECTIONS for side in (1, -1)]
    lines += rays + [(x, heights) for x in points[15:]]
    proposals = (z for line in deadline.during(lines) for z in _on_line(subject, *line, deadline))
    for z in islice(proposals, ATTEMPTS):
        yield {"test": "ridge", "point": z, "bits": max(map(bits_for, z))}


def sparing(subject: Subject, deadline: Deadline) -> Iterator[Witness]:
    """Long strides up a few lines, with few bits, for a formula whose every value is dear."""
    unit = noise_unit(subject)
    heights = [unit * height for height in HEIGHTS[3:28:2]]
    if subject.kind == "rule" and has_bound(subject.tree):
        return  # the kernel could not afford an integral of integrals
    for x, bits in product((Fraction(0), unit / 2, 3 * unit), (48, 128)):
        for z in _on_line(subject, x, heights, deadline, bits):
            yield {"test": "ridge", "point": z, "bits": bits}


def _on_line(
    subject: Subject, x: Fraction, heights: list[Fraction], deadline: Deadline, bits: int = 0
) -> list[Point]:
    """The first few points above x at which the rise seems positive."""
    found: list[Point] = []
    with precision(bits or max(bits_for(x), bits_for(heights[-1]))), suppress(NotShown):
        rises = (_rule_rises if subject.kind == "rule" else _density_rises)(subject, x, heights)
        for point, rise in deadline.during(rises):
            found += [point] if rise > 0 else []
            if len(found) == PER_LINE or (bits and not rise.rad() < 1):  # the bits are used up
                break
    return found


def _density_rises(subject: Subject, x: Fraction, heights: list[Fraction]) -> Rises:
    (factor, exponent, _), sigma = subject.near(x), subject.noise.sd()

    def log_modulus(height: Fraction) -> arb:
        z = complex_ball((x, height))
        parts = continued(exponent, z, any_logarithm), continued(factor, z, any_logarithm)
        return parts[0].real + abs(parts[1]).log() - (ball(height) / sigma) ** 2 / 2

    on_line = log_modulus(Fraction(0))
    for height in heights:
        yield (x, height), log_modulus(height) - on_line


def _rule_rises(subject: Subject, x: Fraction, heights: list[Fraction]) -> Rises:
    """σ² times the rise is −∫ Im δ(x + is) ds, here by the midpoint rule."""
    rule, rise, below = subject.near(x).rule, arb(0), Fraction(0)
    steps = heights if len(heights) > 1 else [heights[0] * k / 4 for k in range(1, 5)]
    for height in steps:
        value = continued(rule, complex_ball((x, (below + height) / 2)), any_logarithm)
        rise, below = rise - value.imag * ball(height - below), height
        yield (x, height), rise

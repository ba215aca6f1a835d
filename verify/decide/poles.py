"""The search for a pole or a branch point, real or complex, that no prior allows."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import partial
from itertools import islice, product
from typing import NamedTuple

from flint import acb, arb

from verify.decide.accept import Witness
from verify.decide.deadline import Deadline
from verify.decide.decimals import approximate, decade, to_multiple
from verify.decide.landmarks import (
    bits_for,
    landmarks,
    piece_at,
    pieces,
    singular_arguments,
    stretches,
)
from verify.decide.roots import complex_zeros, noise_unit, polish
from verify.errors import NotShown
from verify.kernel.balls import Point, ball, precision
from verify.kernel.checks.zero import factors
from verify.kernel.expr import tree as t
from verify.kernel.expr.analytic import any_logarithm, continued, is_many_valued
from verify.kernel.subject import Subject


class Effort(NamedTuple):
    starts: int  # of Newton's method, for each denominator
    suspects: int  # for the integrals; the order test, which is cheap, takes four times as many
    digits: tuple[int, ...]  # to which a suspect is located for the order test
    branch_points: int  # how many of the suspects are also tried as these
    closeness: int  # a suspect is examined from a distance of 2^-closeness
    shrinkings: tuple[int, ...]  # of the square, in powers of ten
    precisions: tuple[int, ...]


QUICK = Effort(2, 6, (12,), 2, 128, (0,), (128, 512))
THOROUGH = Effort(15, 30, (12, 120, 700), 4, 1200, (0, -1, 2, 8, 40), (128, 512, 2304))
GUESSES = [(2, 2), (0.1, 1.5), (3, 4), (-2, 2)]  # at a zero, in units of σ


class Suspect(NamedTuple):
    """A zero of a denominator, or of the argument of a logarithm or a root."""

    factor: t.Node
    zero: acb
    centre: Point


def search(subject: Subject, deadline: Deadline, effort: Effort = THOROUGH) -> Iterator[Witness]:
    if not any(map(singular_arguments, t.nodes(subject.tree))):
        return
    marks = landmarks(subject.tree, deadline.share(0.3))
    for stretch, piece in islice(pieces(subject.tree, marks, deadline), 2):
        if stretch.low is None and stretch.high is None:
            stretch = min(stretches(marks)[::-1], key=lambda s: abs(s.point))
        yield from _proposals(subject, piece, stretch.point, effort, deadline)


quick = partial(search, effort=QUICK)


def sparing(subject: Subject, deadline: Deadline) -> Iterator[Witness]:
    """The order test alone, from a few starts and with few bits, where every value is dear."""
    start, unit = Fraction(1, 2), noise_unit(subject)
    if (piece := piece_at(subject.tree, start, 48)) is None:
        return
    arguments = (u for node in t.nodes(piece) for u in singular_arguments(node))
    parts = list(dict.fromkeys(factor for u in arguments for factor in factors(u)))
    for guess, part in deadline.during(product(GUESSES, parts)):
        z = polish(part, acb(*guess) * ball(unit), 48, steps=9, spare=28)
        if z is not None and abs(z) < 100 * ball(unit):
            radius = decade(unit) / 10**8
            centre = [
                to_multiple(approximate(x) or Fraction(0), radius / 100) for x in (z.real, z.imag)
            ]
            witness = {"test": "order", "from": start, "part": part, "centre": centre}
            yield {**witness, "radius": radius, "bits": 64}


def _proposals(
    subject: Subject, piece: t.Node, start: Fraction, effort: Effort, deadline: Deadline
) -> Iterator[Witness]:
    suspects = _suspects(piece, effort, deadline.share(0.5))[: 4 * effort.suspects]
    for suspect in deadline.share(0.5).during(suspects):
        yield from _by_order(suspect, start, effort)
    suspects = _distinct(suspects)
    unit = noise_unit(subject)
    many_valued = any(map(is_many_valued, t.nodes(piece)))
    for rank, suspect in enumerate(deadline.during(suspects[: effort.suspects])):
        centre = suspect.centre
        others = (_distance(centre, other.centre) for other in suspects if other is not suspect)
        # Far from 0, exp(−z²/σ²) changes greatly across any but a small square.
        gentle = unit * min(Fraction(1), 10 * unit / (unit + _distance(centre)))
        reach = min(gentle, 2 * centre[1] or gentle, *others)
        if many_valued and rank < effort.branch_points:
            for bits in effort.precisions:
                yield _on_square({"test": "branch"}, start, centre, decade(reach / 5), bits)
        z = polish(suspect.factor, suspect.zero, 12 * effort.closeness) or suspect.zero
        powers = _powers(subject, piece, z, effort.closeness, many_valued)
        for bits, shrinking, power in product(effort.precisions, effort.shrinkings, powers):
            radius = decade(reach / 5) / Fraction(10) ** shrinking
            yield _on_square({"test": "pole", "power": power}, start, centre, radius, bits)


def _on_square(
    test: Mapping[str, object], start: Fraction, centre: Point, radius: Fraction, bits: int
) -> Witness:
    rounded = [to_multiple(part, radius / 1000) for part in centre]
    bits += max(0, bits_for(radius) + bits_for(start) - 320)
    return {**test, "from": start, "via": [], "centre": rounded, "radius": radius, "bits": bits}


def _by_order(suspect: Suspect, start: Fraction, effort: Effort) -> Iterator[Witness]:
    """Smaller and smaller squares, in case a zero of the numerator lies very near."""
    size = _distance(suspect.centre) or Fraction(1)
    for digits in effort.digits:
        radius = decade(size) / 10**digits
        bits = bits_for(radius) + bits_for(size) + bits_for(start) - 256
        z = polish(suspect.factor, suspect.zero, bits)
        if z is None or (x := approximate(z.real)) is None or (y := approximate(z.imag)) is None:
            return
        centre = [to_multiple(part, radius / 10) for part in (x, y)]
        witness = {"test": "order", "from": start, "part": suspect.factor}
        yield {**witness, "centre": centre, "radius": radius, "bits": bits}


def _distance(a: Point, b: Point = (Fraction(0), Fraction(0))) -> Fraction:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def _suspects(piece: t.Node, effort: Effort, deadline: Deadline) -> list[Suspect]:
    """Each zero of each argument once, the nearest to 0 first."""
    found: list[Suspect] = []
    arguments = (u for node in t.nodes(piece) for u in singular_arguments(node))
    for argument in dict.fromkeys(deadline.during(arguments)):
        zeros = []
        for factor, z in complex_zeros(argument, effort.starts, deadline):
            x, y = approximate(z.real), approximate(z.imag)
            if x is not None and y is not None:
                unit = _size((x, y)) / 10**60
                zeros.append(Suspect(factor, z, (to_multiple(x, unit), to_multiple(y, unit))))
        found += _distinct(zeros)
    return sorted(found, key=lambda suspect: _distance(suspect.centre))


def _size(point: Point) -> Fraction:
    return decade(max(_distance(point), Fraction(1, 10**15)))


def _distinct(suspects: list[Suspect]) -> list[Suspect]:
    kept: list[Suspect] = []
    for suspect in suspects:
        least = _size(suspect.centre) / 10**15
        if all(_distance(suspect.centre, other.centre) > least for other in kept):
            kept.append(suspect)
    return kept


def _powers(subject: Subject, piece: t.Node, z: acb, closeness: int, any_sign: bool) -> list[int]:
    """The powers for which the pole test is worth trying, by how the formula grows very near z."""
    with precision(12 * closeness):
        sigma = subject.noise.sd(12 * closeness)
        near = sigma * arb(2) ** -closeness * acb(1, 0.25)
        nearer = near / 2**32
        try:
            a, b = (continued(piece, z.mid() + h, any_logarithm) for h in (near, nearer))
        except NotShown:
            return [0, 1]
        growth = (b - a).real if subject.kind == "log-density" else abs(b / a).log()
        if not abs(growth) < 10**6:  # an essential singularity, most likely
            return [0, 1]
        order = round(float(growth / (32 * arb(2).log())))
        if order < 1:
            return []
        if subject.kind != "rule" or order > 1:
            return [0, order - 1] if subject.kind == "rule" else [order - 1]
        residue = b * nearer / sigma**2
        if any_sign:  # on the sheet that was evaluated, a root may have the other sign
            residue = acb(abs(residue))
        whole = (residue.real.mid() + 0.5).floor()
        return [0] if whole < 1 or abs(residue - whole) > abs(near) / sigma * 2**20 else []

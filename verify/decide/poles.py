"""The search for a pole or a branch point, real or complex, that no prior allows."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product

from flint import acb, arb

from verify.decide.accept import accept
from verify.decide.deadline import Deadline
from verify.decide.decimals import approximate, decade, to_multiple
from verify.decide.landmarks import bits_for, landmarks, pieces, singular_arguments, stretches
from verify.decide.roots import complex_zeros, polish
from verify.kernel import tree as t
from verify.kernel.analytic import Singular, any_logarithm, evaluate, is_many_valued
from verify.kernel.balls import Point, precision
from verify.kernel.certificate import Certificate
from verify.kernel.subject import Subject
from verify.kernel.text import to_text


@dataclass(frozen=True)
class Effort:
    starts: int  # of Newton's method, for each denominator
    candidates: int
    closeness: int  # a singular point is examined from a distance of 2^-closeness
    shrinkings: tuple[int, ...]  # of the square, in powers of ten
    precisions: tuple[int, ...]


QUICK = Effort(2, 6, 128, (0,), (128, 512))
THOROUGH = Effort(15, 60, 1200, (0, 2, 8, 40), (128, 512, 2304, 4096))


def quick(subject: Subject, deadline: Deadline) -> Certificate | None:
    return _search(subject, QUICK, deadline)


def search(subject: Subject, deadline: Deadline) -> Certificate | None:
    return _search(subject, THOROUGH, deadline)


def _search(subject: Subject, effort: Effort, deadline: Deadline) -> Certificate | None:
    if not any(map(singular_arguments, t.nodes(subject.tree))):
        return None
    marks = landmarks(subject.tree, deadline.share(0.3))
    for stretch, piece in islice(pieces(subject.tree, marks, deadline), 2):
        if stretch.low is None and stretch.high is None:
            stretch = min(stretches(marks)[::-1], key=lambda s: abs(s.point))
        found = _candidates(piece, effort, deadline.share(0.5))
        for centre in deadline.during(sorted(found, key=_size)[: effort.candidates]):
            tests = list(_tests(subject, piece, *found[centre], effort))
            others = (_size((centre[0] - x, centre[1] - y)) for x, y in found if (x, y) != centre)
            reach = min(Fraction(1), 10 / (1 + _size(centre)), 2 * centre[1] or 1, *others)
            for bits, shrinking, test in product(effort.precisions, effort.shrinkings, tests):
                radius = decade(reach / 5) / 10**shrinking
                rounded = tuple(to_multiple(part, radius / 1000) for part in centre)
                loop = {"from": stretch.point, "via": [], "centre": rounded, "radius": radius}
                extra = max(0, bits_for(radius) + bits_for(stretch.point) - 320)
                if certificate := accept(subject, {**test, **loop}, deadline, [bits + extra]):
                    return certificate
    return None


def _size(z: Point) -> Fraction:
    return abs(z[0]) + abs(z[1])


def _candidates(
    piece: t.Node, effort: Effort, deadline: Deadline
) -> dict[Point, tuple[t.Node, acb]]:
    """Zeros of denominators and of the arguments of logarithms and roots, each once."""
    found: dict[Point, tuple[t.Node, acb]] = {}
    arguments = (u for node in t.nodes(piece) for u in singular_arguments(node))
    for argument in {to_text(u): u for u in deadline.during(arguments)}.values():
        for factor, z in complex_zeros(argument, effort.starts, deadline):
            x, y = approximate(z.real), approximate(z.imag)
            if x is None or y is None:
                continue
            unit = decade(_size((x, y)) or Fraction(1)) / 10**60
            point = to_multiple(x, unit), to_multiple(y, unit)
            if all(_size((point[0] - a, point[1] - b)) > unit * 10**45 for a, b in found):
                found[point] = factor, z
    return found


def _tests(
    subject: Subject, piece: t.Node, factor: t.Node, z: acb, effort: Effort
) -> Iterator[dict[str, object]]:
    """The tests worth trying at z, by how fast the formula grows very near it."""
    if any(map(is_many_valued, t.nodes(piece))):
        yield {"test": "branch"}
    bits = 12 * effort.closeness
    z = polish(factor, z, bits) or z
    with precision(bits):
        near = arb(2) ** -effort.closeness * acb(1, 0.25)
        nearer = near / 2**32
        try:
            a, b = (evaluate(piece, z.mid() + h, any_logarithm) for h in (near, nearer))
            growth = (b - a).real if subject.kind == "log-density" else abs(b / a).log()
            order = growth / (32 * arb(2).log())
        except Singular:
            order = arb("nan")
        if not abs(order) < 10_000:  # an essential singularity, most likely
            yield from ({"test": "pole", "power": power} for power in (0, 1))
        elif order > 0.5 and subject.kind != "rule":
            yield {"test": "pole", "power": max(round(float(order)) - 1, 0)}
        elif order > 1.5:
            yield from ({"test": "pole", "power": power} for power in (0, round(float(order)) - 1))
        elif order > 0.5:
            residue = b * nearer / subject.noise(bits) ** 2
            whole = (residue.real.mid() + 0.5).floor()
            if whole < 1 or abs(residue - whole) > abs(near) * 2**20:
                yield {"test": "pole", "power": 0}

"""Three tests that continue the formula along a path, and find what no entire M allows."""

from fractions import Fraction
from typing import NamedTuple

from flint import acb, arb

from verify.errors import NotShown
from verify.kernel.balls import Point, ball
from verify.kernel.checks.continuation import Sheet
from verify.kernel.expr import tree as t
from verify.kernel.expr.pieces import piece_near
from verify.kernel.fields import Fields, point
from verify.kernel.subject import Subject

MAX_VERTICES, MAX_POWER = 20, 10_000


class Square(NamedTuple):
    centre: Point
    radius: Fraction

    @property
    def corners(self) -> list[Point]:
        """Anticlockwise from the lower right corner, and back to it."""
        (x, y), r = self
        return [(x + r, y - r), (x + r, y + r), (x - r, y + r), (x - r, y - r), (x + r, y - r)]


class TwoPieces(NamedTuple):
    start: Fraction
    end: Fraction
    piece: t.Node  # in force at the start
    detour: bool
    continued: acb
    actual: acb


class BranchPoint(NamedTuple):
    square: Square
    change: acb


class Singularity(NamedTuple):
    """∮ (z − centre)^power f(z) dz/2πi round the square, for f = m or δ/σ².

    For a rule and a positive power, simple poles with residues that total `zeros` give at `most`.
    """

    square: Square
    power: int
    integral: acb
    zeros: acb | None = None
    most: arb | None = None


def pieces(subject: Subject, witness: Fields) -> TwoPieces:
    """The formula in force at one real point must hold at every other, by the identity theorem.

    This convicts every kink and jump, rational or not, and never a knot that changes nothing.
    """
    a, b = witness.rational("from"), witness.rational("to")
    piece, path = piece_near(subject.tree, a), _path(witness, (b, Fraction(0)))
    continued = Sheet.at(piece, a).along(path).value
    actual = Sheet.at(piece_near(subject.tree, b), b).value
    if not _differ(subject, continued, actual):
        raise NotShown("the piece at one of its points may hold at the other as well")
    return TwoPieces(a, b, piece, len(path) > 2, continued, actual)


def branch(subject: Subject, witness: Fields) -> BranchPoint:
    """A marginal or a rule has one value at each point of the complex plane."""
    square, before = _reach_square(subject.tree, witness)
    after = before.along(square.corners)
    if not _differ(subject, before.value, after.value):
        raise NotShown("the formula may come back to its value after a turn round the square")
    return BranchPoint(square, after.value - before.value)


def pole(subject: Subject, witness: Fields) -> Singularity:
    """A marginal m is entire, so ∮ (z − c)ᵏ m(z) dz = 0.

    A rule is σ²M′/M, so ∮ (z − c)ᵏ δ(z) dz/2πiσ² is the sum of (z − c)ᵏ over the zeros of M in the
    square: their count for k = 0, and at most that count times (√2·r)ᵏ in modulus.
    """
    k = witness.integer("power", 0, MAX_POWER)
    tree = t.call("exp", subject.tree) if subject.kind == "log-density" else subject.tree
    square, sheet = _reach_square(tree, witness)

    def integral(power: int) -> acb:
        return sheet.integral(square.corners, square.centre, power) / acb(0, 2 * arb.pi())

    if subject.kind != "rule":
        if (residue := integral(k)).contains(0):
            raise NotShown("the integral round the square may be 0")
        return Singularity(square, k, residue)
    count = integral(0) / subject.noise.variance()
    if k == 0:
        return Singularity(square, k, require_no_count(count, 0))
    moment = integral(k) / subject.noise.variance()
    most = abs(count).upper() * (arb(2).sqrt() * ball(square.radius)) ** k
    if not abs(moment) > most:
        raise NotShown("simple poles in the square may account for the integral round it")
    return Singularity(square, k, moment, count, most)


def require_no_count(n: acb, least: int) -> acb:
    """n, once it is shown to be none of least, least + 1, ..."""
    if not (n.imag != 0 or n.real < least or not n.real.contains_integer()):
        raise NotShown(f"the residue may be one of {least}, {least + 1}, {least + 2}, ...")
    return n


def _path(witness: Fields, end: Point) -> list[Point]:
    via = (point(pair, "via") for pair in witness.items("via", MAX_VERTICES))
    return [(witness.rational("from"), Fraction(0)), *via, end]


def _reach_square(tree: t.Node, witness: Fields) -> tuple[Square, Sheet]:
    square = Square(witness.point("centre"), witness.rational("radius"))
    path = _path(witness, square.corners[0])
    if not square.radius > 0:
        raise NotShown("the square's radius is not positive")
    return square, Sheet.at(piece_near(tree, path[0][0]), path[0][0]).along(path)


def _differ(subject: Subject, a: acb, b: acb) -> bool:
    """Whether two values certainly differ. Logarithms a whole turn apart are of one density."""
    gap = a - b
    if subject.kind == "log-density":
        return bool(gap.real != 0 or not (gap.imag / (2 * arb.pi())).contains_integer())
    return not gap.contains(0)

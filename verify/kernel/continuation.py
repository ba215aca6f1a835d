"""Analytic continuation of a formula from a real point, and its integral along the way.

If a formula agrees near a real point with a function that is meromorphic in the whole plane, then
so does its continuation along any path. A path is covered by boxes that touch, the formula is
shown analytic on each, and every logarithm takes the branch that agrees with the box before.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from flint import acb, arb

from verify.kernel import tree as t
from verify.kernel.analytic import (
    Singular,
    any_logarithm,
    evaluate,
    is_many_valued,
    real_logarithm,
)
from verify.kernel.balls import Point, complex_ball, show, show_complex
from verify.kernel.certificate import Fields, Invalid
from verify.kernel.work import Work

MAX_VERTICES = 20


@dataclass(frozen=True)
class Sheet:
    """A formula on one box: its values there, and those of each of its logarithms."""

    tree: t.Node
    value: acb
    logarithms: tuple[acb, ...]
    work: Work
    cost: float

    @classmethod
    def at(cls, tree: t.Node, x: Fraction, work: Work) -> "Sheet":
        """The formula as it is meant, at a real point where it is analytic."""
        found = []

        def logarithm(u: acb) -> acb:
            found.append(real_logarithm(u))
            return found[-1]

        work.spend(cost := work.cost(tree) + 15)
        try:
            value = evaluate(tree, complex_ball((x, Fraction(0))), logarithm)
        except Singular:
            raise Invalid(f"the formula is not shown to be analytic at y = {show(x)}") from None
        return cls(tree, value, tuple(found), work, cost)

    def on(self, box: acb) -> "Sheet":
        """The continuation to a box that shares a point with this one; or Singular."""
        found: list[acb] = []

        def logarithm(u: acb) -> acb:
            # At the shared point the two branches differ by a whole number of turns.
            turn, branch = 2 * arb.pi(), any_logarithm(u)
            turns = ((self.logarithms[len(found)] - branch).imag / turn).unique_fmpz()
            if turns is None:
                raise Singular
            found.append(branch + acb(0, turn * turns))
            return found[-1]

        self.work.spend(self.cost + 10 * len(self.logarithms))
        value = evaluate(self.tree, box, logarithm)
        return Sheet(self.tree, value, tuple(found), self.work, self.cost)

    def along(self, path: Sequence[Point]) -> "Sheet":
        """The continuation to the end of a path that starts where this sheet is."""
        sheet = self
        for _, _, sheet in self._steps(path):  # noqa: B007 (only the last is wanted)
            pass
        try:
            return sheet.on(complex_ball(path[-1]))
        except Singular:
            raise _blocked(path[-1]) from None

    def integral(self, path: Sequence[Point], centre: Point, power: int) -> acb:
        """∫ (z − centre)^power f(z) dz along a path that starts where this sheet is."""
        total = sum(
            (
                sheet._segment(a, b, complex_ball(centre), power)
                for a, b, sheet in self._steps(path)
            ),
            acb(0),
        )
        if not total.is_finite():
            raise Invalid("the formula is not shown to be analytic along the path")
        return total

    def _segment(self, a: acb, b: acb, centre: acb, power: int) -> acb:
        errors: list[BaseException] = []  # flint cannot pass one on, so it is raised afterwards

        def integrand(z: acb, _: bool = False) -> acb:
            # Each ball that flint asks about meets the segment, and so this sheet's box.
            try:
                if not errors:
                    self.work.spend(power.bit_length() * (self.work.bits / 1024) ** 1.5 * 6)
                    return self.on(z).value * (z - centre) ** power
            except Singular:
                pass
            except BaseException as error:
                errors.append(error)
            return acb("nan")

        self.work.spend(self.work.bits**2 / 250)  # for flint's quadrature nodes
        accuracy = arb(2) ** -(self.work.bits // 2)
        size = (abs(integrand(a)) + abs(integrand(b))) * abs(b - a)
        value = acb("nan")
        if size.is_finite():
            goals = {"rel_tol": accuracy, "abs_tol": (size * accuracy).upper()}
            limits = {"deg_limit": 200, "eval_limit": 8 * self.work.bits}
            value = acb.integral(integrand, a, b, **goals, **limits)
        if errors:
            raise errors[0]
        return value

    def _steps(self, path: Sequence[Point]) -> Iterator[tuple[acb, acb, "Sheet"]]:
        """Short segments that make up the path, each with the sheet over it."""
        sheet = self
        # With no logarithm a formula has one value, and singular points too few to bar the way.
        single_valued = not any(map(is_many_valued, t.nodes(self.tree)))
        for start, end in pairwise(path):
            done, step = Fraction(0), Fraction(1)
            while done < 1:
                step = min(step, 1 - done)
                a, b = (complex_ball(_between(start, end, s)) for s in (done, done + step))
                try:
                    sheet = sheet if single_valued else sheet.on(a.union(b))
                except Singular:
                    if step.denominator.bit_length() > self.work.bits // 2:
                        raise _blocked(_between(start, end, done)) from None
                    step /= 2
                else:
                    yield a, b, sheet
                    done, step = done + step, 2 * step
                self.work.spend(40 + sum(_length(x) for x in (*start, *end, done)) / 10)


def _between(a: Point, b: Point, s: Fraction) -> Point:
    return a[0] + s * (b[0] - a[0]), a[1] + s * (b[1] - a[1])


def _length(x: Fraction) -> int:
    return x.numerator.bit_length() + x.denominator.bit_length()


def _blocked(point: Point) -> Invalid:
    return Invalid(f"the formula is not shown to be analytic at {show_complex(point)}")


@dataclass(frozen=True)
class Loop:
    """A square, run anticlockwise from its lower right corner, and a way there from the line."""

    start: Fraction
    via: tuple[Point, ...]
    centre: Point
    radius: Fraction

    @classmethod
    def read(cls, fields: Fields) -> "Loop":
        via = tuple(fields.points("via", MAX_VERTICES))
        loop = cls(fields.rational("from"), via, fields.point("centre"), fields.rational("radius"))
        if not loop.radius > 0:
            raise Invalid("the square's radius is not positive")
        return loop

    @property
    def square(self) -> list[Point]:
        (x, y), r = self.centre, self.radius
        return [(x + r, y - r), (x + r, y + r), (x - r, y + r), (x - r, y - r), (x + r, y - r)]

    @property
    def approach(self) -> list[Point]:
        return [(self.start, Fraction(0)), *self.via, self.square[0]]

    def __str__(self) -> str:
        return f"the square of half-side {show(self.radius)} about {show_complex(self.centre, 12)}"

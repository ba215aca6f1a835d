"""Analytic continuation of a formula from a real point, and its integral along the way.

If a formula agrees near a real point with a function that is meromorphic in the whole plane, then
so does its continuation along any path. A path is covered by boxes that touch, the formula is
shown analytic on each, and every logarithm takes the branch that agrees with the box before.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from flint import acb, arb, ctx

from verify.errors import NotShown
from verify.kernel.balls import Point, ball, complex_ball
from verify.kernel.expr import tree as t
from verify.kernel.expr.analytic import any_logarithm, continued, is_many_valued, real_logarithm
from verify.kernel.work import product_cost, spend


class Sheet(NamedTuple):
    """A formula on one box: its values there, and those of each of its logarithms."""

    tree: t.Node
    value: acb
    logarithms: list[acb]

    @classmethod
    def at(cls, tree: t.Node, x: Fraction) -> "Sheet":
        """The formula as it is meant, at a real point where it is analytic."""
        found = []

        def logarithm(u: acb) -> acb:
            found.append(real_logarithm(u))
            return found[-1]

        return cls(tree, continued(tree, acb(ball(x)), logarithm), found)

    def on(self, box: acb) -> "Sheet":
        """The continuation to a box that shares a point with this one; or NotShown."""
        found: list[acb] = []

        def logarithm(u: acb) -> acb:
            # At the shared point the two branches differ by a whole number of turns.
            turn, branch = 2 * arb.pi(), any_logarithm(u)
            turns = ((self.logarithms[len(found)] - branch).imag / turn).unique_fmpz()
            found.append(acb("nan") if turns is None else branch + acb(0, turn * turns))
            return found[-1]

        spend(15 + 10 * len(self.logarithms))
        return Sheet(self.tree, continued(self.tree, box, logarithm), found)

    def along(self, path: Sequence[Point]) -> "Sheet":
        """The continuation to the end of a path that starts where this sheet is."""
        sheets = [self, *(sheet for _, _, sheet in self._steps(path))]
        return sheets[-1].on(complex_ball(path[-1]))

    def integral(self, path: Sequence[Point], centre: Point, power: int) -> acb:
        """∫ (z − centre)^power f(z) dz along a path that starts where this sheet is."""
        c = complex_ball(centre)
        total = sum((sheet._segment(a, b, c, power) for a, b, sheet in self._steps(path)), acb(0))
        if not total.is_finite():
            raise NotShown("the formula is not shown to be analytic along the path")
        return total

    def _segment(self, a: acb, b: acb, centre: acb, power: int) -> acb:
        errors: list[BaseException] = []  # flint cannot pass one on, so it is raised afterwards

        def integrand(z: acb, _: bool = False) -> acb:
            # Each ball that flint asks about meets the segment, and so this sheet's box.
            try:
                if not errors:
                    spend(6 * power.bit_length() * product_cost(ctx.prec))
                    return self.on(z).value * (z - centre) ** power
            except BaseException as error:
                errors.extend([] if isinstance(error, NotShown) else [error])
            return acb("nan")

        spend(ctx.prec**2 / 250)  # for flint's quadrature nodes
        accuracy = arb(2) ** -(ctx.prec // 2)
        value = (abs(integrand(a)) + abs(integrand(b))) * abs(b - a)
        if value.is_finite():
            goals = {"rel_tol": accuracy, "abs_tol": (value * accuracy).upper()}
            value = acb.integral(integrand, a, b, **goals, deg_limit=200, eval_limit=8 * ctx.prec)
        if errors:
            raise errors[0]
        return value

    def _steps(self, path: Sequence[Point]) -> Iterator[tuple[acb, acb, "Sheet"]]:
        """Short segments that make up the path, each with the sheet over it."""
        # With no logarithm a formula has one value, and singular points too few to bar the way.
        sheet, single_valued = self, not any(map(is_many_valued, t.nodes(self.tree)))
        for start, end in pairwise(map(complex_ball, path)):
            done, step = Fraction(0), Fraction(1)
            while done < 1:
                spend(40)
                step = min(step, 1 - done)
                a, b = (start * ball(1 - s) + end * ball(s) for s in (done, done + step))
                try:
                    sheet = sheet if single_valued else sheet.on(a.union(b))
                except NotShown:
                    if (step := step / 2).denominator.bit_length() > ctx.prec // 2 + 1:
                        raise
                else:
                    yield a, b, sheet
                    done, step = done + step, 2 * step

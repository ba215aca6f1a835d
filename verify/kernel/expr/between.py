"""A formula strictly between two constants, which may be its knots, or at a single rational.

A switch is settled by an enclosure if it can be, and beside a knot by exact algebra.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from flint import arb, arb_poly, fmpq_poly

from verify.errors import NotShown
from verify.kernel.balls import exact, sign
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import derivative, substitute, taylor
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.exact.comparison import is_zero
from verify.kernel.expr.exact.germ import germ
from verify.kernel.expr.pieces import Piece, Pieces
from verify.kernel.expr.polynomial import Ratio, rational_function
from verify.kernel.expr.real import enclose
from verify.kernel.work import spend

ORDERS = 4  # a zero of a switch's argument is understood if its order is below this


def settle(tree: t.Node, low: t.Node, high: t.Node, x: arb) -> Piece:
    """The formula less its settled switches, and its values, on the part of x in (low, high)."""
    return evaluate(tree, Between(x, low, high))


def vanishes(tree: t.Node, point: t.Node) -> bool:
    """Whether the formula is shown to be exactly 0 at a constant where it is defined."""
    with suppress(NotShown):
        value = substitute(tree, {"y": point})
        return enclose(value).contains(0) and is_zero(germ(value))
    return False


@dataclass
class Between(Pieces):
    """Values at isolated points do not count, unless low = high."""

    low: t.Node
    high: t.Node
    doubts: list[t.Node] = field(default_factory=list)  # the open switches change at their zeros

    def operate(self, node: t.Node, parts: list[Any]) -> Any:
        match node:
            case t.Comparison(_, "==" | "!=" as relation, _) if self.low != self.high:
                with suppress(NotShown):  # if a derivative has no zero, the zeros are isolated
                    if any(map(sign, taylor(t.subtract(parts[0][0], parts[1][0]), self.x, ORDERS))):
                        return relation == "!="
            case t.Power() if t.integer_exponent(node) is None and parts[0][1].contains(0):
                if self.order(parts[0], (t.ZERO, arb(0))) == 1:  # the ball overstates the base
                    parts = [(parts[0][0], parts[0][1].nonnegative_part()), parts[1]]
        return super().operate(node, parts)

    def order(self, left: Piece, right: Piece) -> int | None:
        if (order := sign(left[1] - right[1])) is not None:
            return order
        if self.low == self.high and not (left[1].is_finite() and right[1].is_finite()):
            return None  # perhaps 0/0, which the algebra below would cancel
        gap = t.subtract(left[0], right[0])
        ratio = rational_function(gap, 10**7)
        order = super().order(left, right) if ratio is None else self._sign_of_ratio(ratio)
        for end, side in ((self.low, 1), (self.high, -1)) if self.low != self.high else ():
            if order is None and not (ratio and isinstance(end, t.Number)):  # that is done above
                order = self._sign_beside(gap, end, side)
        if order is None:
            self.doubts.append(gap)
        return order

    def _sign_of_ratio(self, ratio: Ratio) -> int | None:
        product = ratio[0] * ratio[1]  # it has the sign of the quotient
        sides = (self.low, 1), (self.high, -1)
        ends = [(exact(end.value), side) for end, side in sides if isinstance(end, t.Number)]
        words = sum(end.height_bits() for end, _ in ends) / 64 + 1
        spend(100 + product.length() ** 2 * (product.length() + words**2) / 100)
        if self.low == self.high:
            return sign(arb(product(ends[0][0]))) if ends and ratio[1](ends[0][0]) else None
        # Factors y − low and high − y are positive here, so dividing them out keeps the sign.
        for factor in (side * fmpq_poly([-end, 1]) for end, side in ends):
            while not product.is_zero() and (product % factor).is_zero():
                product //= factor
        return sign(arb_poly(product)(self.x))

    def _sign_beside(self, f: t.Node, end: t.Node, side: int) -> int | None:
        """If f and k − 1 derivatives are 0 at the end, f has the sign of f⁽ᵏ⁾·(y − end)ᵏ."""
        with suppress(NotShown):
            if (at := enclose(end)).overlaps(self.x):
                for k, coefficient in enumerate(taylor(f, self.x.union(at), ORDERS)):
                    if order := sign(coefficient):
                        return order * side if k % 2 else order
                    if not vanishes(f, end):
                        break
                    f = derivative(f, "y")
        return None

"""A formula strictly between two rationals, which may be its knots, or at a single rational.

Switches whose arguments are rational functions are settled exactly; others by enclosure.
"""

from dataclasses import dataclass, field
from fractions import Fraction

from flint import arb, arb_poly, fmpq_poly

from verify.kernel.balls import ball, exact, sign
from verify.kernel.expr import tree as t
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.pieces import Piece, Pieces
from verify.kernel.expr.polynomial import rational_function
from verify.kernel.work import spend


def settle(tree: t.Node, low: Fraction, high: Fraction) -> tuple[t.Node, list[fmpq_poly]]:
    """The formula on (low, high), or at low = high, less every switch that keeps one position.

    Also returned are polynomials at whose roots the remaining switches may change.
    """
    domain = _Between(ball(low).union(ball(high)), low, high)
    return evaluate(tree, domain)[0], domain.doubts


@dataclass
class _Between(Pieces):
    low: Fraction
    high: Fraction
    doubts: list[fmpq_poly] = field(default_factory=list)

    def order(self, left: Piece, right: Piece) -> int | None:
        if (order := sign(left[1] - right[1])) is not None:
            return order
        if self.low == self.high and not (left[1].is_finite() and right[1].is_finite()):
            return None  # perhaps 0/0, which the algebra below would cancel
        if (ratio := rational_function(t.subtract(left[0], right[0]), 10**7)) is None:
            return super().order(left, right)
        product = ratio[0] * ratio[1]  # it has the sign of the quotient
        words = sum(exact(end).height_bits() for end in (self.low, self.high)) / 64 + 1
        spend(100 + product.length() ** 2 * (product.length() + words**2) / 100)
        if self.low == self.high:
            return sign(arb(product(exact(self.low)))) if ratio[1](exact(self.low)) else None
        # Factors y − low and high − y are positive here, so dividing them out keeps the sign.
        for factor in fmpq_poly([-exact(self.low), 1]), fmpq_poly([exact(self.high), -1]):
            while not product.is_zero() and (product % factor).is_zero():
                product //= factor
        if (order := sign(arb_poly(product)(self.x))) is None:
            self.doubts.append(product)
        return order

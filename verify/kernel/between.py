"""A formula strictly between two rationals, which may be its knots, or at a single rational.

Switches whose arguments are rational functions are settled exactly; others by enclosure.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from flint import arb, arb_poly, fmpq_poly

from verify.kernel import tree as t
from verify.kernel.balls import ball, exact, precision, sign
from verify.kernel.enclosure import real_operation
from verify.kernel.polynomial import rational_function
from verify.kernel.work import Work, words

Part = tuple[t.Node, Any]  # a part of the formula, and its enclosure


def settle(
    tree: t.Node, low: Fraction, high: Fraction, bits: int, work: Work | None = None
) -> tuple[t.Node, list[fmpq_poly]]:
    """The formula on (low, high), or at low = high, less every switch that keeps one position.

    Also returned are polynomials at whose roots the remaining switches may change.
    """
    with precision(bits):
        stretch = _Stretch(low, high, ball(low).union(ball(high)), work)
        return t.fold(tree, stretch.combine)[0], stretch.doubts


@dataclass
class _Stretch:
    low: Fraction
    high: Fraction
    x: arb
    work: Work | None
    doubts: list[fmpq_poly] = field(default_factory=list)

    def combine(self, node: t.Node, parts: list[Part]) -> Part:
        match node:
            case t.Comparison(_, relation) if (order := self.order(*parts)) is not None:
                return node, {order in t.RELATIONS[relation]}
            case t.Piecewise(conditions):
                parts = _possible(parts[: len(conditions)], parts[len(conditions) :])
                if len(parts) == 1:
                    return parts[0]
                count = len(parts) // 2
                pieces = tuple(piece for piece, _ in parts)
                node = t.Piecewise(pieces[:count], pieces[count:])
            case t.Call("abs" | "sign" as name):
                if (order := self.order(parts[0], (t.ZERO, arb(0)))) is not None:
                    piece, value = parts[0] if name == "abs" else (t.ONE, arb(1))
                    return t.multiply(t.number(order), piece), order * value
            case t.Call("min" | "max" as name):
                parts = self.contenders(parts, 1 if name == "max" else -1)
                if len(parts) == 1:
                    return parts[0]
                node = t.call(name, *(piece for piece, _ in parts))
        value = real_operation(node, [value for _, value in parts], self.x)
        return t.rebuild(node, [piece for piece, _ in parts]), value

    def contenders(self, parts: list[Part], direction: int) -> list[Part]:
        """The arguments of a max (1) or min (−1), less those that a comparison rules out."""
        best = max(parts, key=lambda part: direction * part[1].mid())
        others = [(part, self.order(best, part)) for part in parts if part is not best]
        kept = [part for part, order in others if order not in (0, direction)]
        return kept if any(order == -direction for _, order in others) else [best, *kept]

    def order(self, left: Part, right: Part) -> int | None:
        """The sign of left − right throughout, if it is shown to have one."""
        if (order := sign(left[1] - right[1])) is not None:
            return order
        if self.low == self.high and not (left[1].is_finite() and right[1].is_finite()):
            return None  # perhaps 0/0, which the algebra below would cancel
        difference = t.subtract(left[0], right[0])
        if self.work is not None:
            length = max(map(words, (self.low, self.high)))
            bulk = min(t.fold(difference, _bulk), 10**9)
            self.work.spend(10 * difference.size + bulk**2 * (bulk + length**2) / 100)
        if (ratio := rational_function(difference)) is None:
            return None
        product = ratio[0] * ratio[1]  # it has the sign of the quotient
        if self.low == self.high:
            return sign(arb(product(exact(self.low)))) if ratio[1](exact(self.low)) else None
        # Factors y − low and high − y are positive here, so dividing them out keeps the sign.
        for factor in fmpq_poly([-exact(self.low), 1]), fmpq_poly([exact(self.high), -1]):
            while not product.is_zero() and (product % factor).is_zero():
                product //= factor
        if (order := sign(arb_poly(product)(self.x))) is None:
            self.doubts.append(product)
        return order


def _bulk(node: t.Node, parts: list[int]) -> int:
    """A bound on the degree, and on the words of a coefficient, once all is multiplied out."""
    if isinstance(node, t.Power):
        return parts[0] * abs(t.integer_exponent(node) or 1)
    return words(node.value) if isinstance(node, t.Number) else sum(parts) or 1


def _possible(conditions: list[Part], values: list[Part]) -> list[Part]:
    """The conditions and then the values of a piecewise formula, less those that cannot apply."""
    last = next(
        (k for k, (_, truths) in enumerate(conditions) if truths == {True}), len(conditions)
    )
    kept = [k for k in range(last) if conditions[k][1] != {False}]
    return [conditions[k] for k in kept] + [values[k] for k in (*kept, last)]

"""A formula's values and slopes on a short interval where it need not be smooth."""

from contextlib import suppress

from flint import arb

from verify.errors import NotShown
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import derivative
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.real import NAN, Real


class _WhereDefined(Real):
    def operate(self, node: t.Node, parts: list[arb]) -> arb:
        if isinstance(node, t.Power) and t.integer_exponent(node) is None and parts[0].contains(0):
            parts[0] = parts[0].nonnegative_part()  # the rest is outside the formula's domain
        return super().operate(node, parts)


def value_and_slope(tree: t.Node, x: arb, bits: int) -> tuple[arb, arb]:
    """Balls that hold the formula and its derivative wherever on x they are defined."""
    value = slope = NAN
    with suppress(NotShown):
        value = evaluate(tree, _WhereDefined({"y": x}))
        slope = evaluate(derivative(tree, "y"), _WhereDefined({"y": x}))
    return value, slope

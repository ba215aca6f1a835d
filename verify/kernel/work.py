"""A limit on what a certificate may ask of its checker, the same on every machine."""

from fractions import Fraction

from verify.errors import BadInput
from verify.kernel import tree as t

MAX_WORK = 1_500_000  # a unit is about a microsecond


class TooMuchWork(BadInput):
    """The certificate is past the limit, whether or not it is true."""


class Work:
    """Counts a check's arithmetic before it is done."""

    def __init__(self, bits: int) -> None:
        self.bits, self.spent = bits, 0.0

    def spend(self, units: float) -> None:
        self.spent += units
        if self.spent > MAX_WORK:
            raise TooMuchWork("the certificate asks for more arithmetic than the limit allows")

    def cost(self, tree: t.Node, length: int = 1) -> float:
        """Of one evaluation: on a ball, or on a series of this length."""
        product = (self.bits / 1024) ** 1.5
        total = 0.0
        for node, places in tree.steps:
            operations, once = _weights(node)
            total += 1 + len(places) + once * product
            if length > 1 and node.varies:
                total += 4 + length * (len(places) / 4 + operations * (1 + 4 * self.bits / 1024))
        return total

    def evaluation(self, tree: t.Node, length: int = 1) -> None:
        self.spend(self.cost(tree, length))


def _weights(node: t.Node) -> tuple[float, float]:
    """How many products of series, and of numbers, the operation is worth."""
    match node:
        case t.Call("erf" | "erfc" | "gamma"):
            return 4, 1000
        case t.Call(name):
            return (20, 200) if name in t.MANY_VALUED else (6, 60)
        case t.Power():
            n = t.integer_exponent(node)
            return (10, 120) if n is None else (n.bit_length() + 2 * (n < 0), 6 * n.bit_length())
        case t.Product(factors):
            return sum(factor.varies for factor in factors) - 1, 3 * len(factors)
    return 0, 1


def words(number: Fraction) -> int:
    """Its length in machine words, on which the cost of exact arithmetic depends."""
    return 1 + (number.numerator.bit_length() + number.denominator.bit_length()) // 64

"""Python's arithmetic as a way to write the text of a formula, with the brackets that it needs."""

from dataclasses import dataclass
from fractions import Fraction

from tests.decide.known.evaluation import evaluate, value_at

SUM, PRODUCT, POWER, CLOSED = range(4)  # how tightly a text binds


@dataclass(frozen=True)
class Formula:
    """Rational numbers are folded, and 0 and 1 are dropped. Nothing else is simplified."""

    text: str
    binding: int = CLOSED
    rational: Fraction | None = None

    def __str__(self):
        return self.text

    @property
    def value(self):
        return evaluate(self.text)

    def at(self, x):
        return value_at(self.text, x)

    def within(self, binding):
        return self.text if self.binding >= binding else f"({self.text})"

    def __add__(self, other):
        other = formula(other)
        if None not in (self.rational, other.rational):
            return formula(self.rational + other.rational)
        if 0 in (self.rational, other.rational):
            return other if self.rational == 0 else self
        return Formula(f"{self} + {other}".replace("+ -", "- "), SUM)

    def __neg__(self):
        if self.rational is not None:
            return formula(-self.rational)
        return Formula(f"-{self.within(PRODUCT)}", SUM)

    def __sub__(self, other):
        return self + -formula(other)

    def __mul__(self, other):
        other = formula(other)
        if None not in (self.rational, other.rational):
            return formula(self.rational * other.rational)
        for a, b in ((self, other), (other, self)):
            if a.rational in (-1, 0, 1):
                return {-1: -b, 0: a, 1: b}[a.rational]
        return Formula(f"{self.within(PRODUCT)}*{other.within(PRODUCT)}", PRODUCT)

    def __truediv__(self, other):
        other = formula(other)
        if None not in (self.rational, other.rational):
            return formula(self.rational / other.rational)
        if other.rational == 1 or self.rational == 0:
            return self
        return Formula(f"{self.within(PRODUCT)}/{other.within(POWER)}", PRODUCT)

    def __pow__(self, exponent):
        if self.rational is not None:
            return formula(self.rational**exponent)
        return self if exponent == 1 else Formula(f"{self.within(CLOSED)}^{exponent}", POWER)

    def __radd__(self, other):
        return formula(other) + self

    def __rsub__(self, other):
        return formula(other) - self

    def __rmul__(self, other):
        return formula(other) * self

    def __rtruediv__(self, other):
        return formula(other) / self


def formula(x):
    if isinstance(x, Formula):
        return x
    binding = SUM if x < 0 else CLOSED if x.denominator == 1 else PRODUCT
    return Formula(str(x), binding, Fraction(x))


def function(name):
    return lambda *arguments: Formula(f"{name}({', '.join(map(str, arguments))})")


def holds(*words):
    """`holds(a, "<", y)` is 1 where a < y, and 0 elsewhere."""
    return Formula(f"({' '.join(map(str, words))})")


y, mu, pi, e = map(Formula, ["y", "mu", "pi", "e"])
exp, log, sqrt, sin, cos, tan, atan = map(
    function, ["exp", "log", "sqrt", "sin", "cos", "tan", "atan"]
)
sinh, cosh, tanh, coth, sigmoid = map(function, ["sinh", "cosh", "tanh", "coth", "sigmoid"])
erf, erfc, erfi, phi, Phi = map(function, ["erf", "erfc", "erfi", "phi", "Phi"])
absolute, sign, larger, smaller = map(function, ["abs", "sign", "max", "min"])
piecewise, atom = map(function, ["piecewise", "atom"])
ZERO, ONE = formula(0), formula(1)

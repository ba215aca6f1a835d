"""Intervals as a domain. Unlike a ball, an interval may have an end that is open or infinite.

A range holds a formula's values at those points where it has one. Whether it has is not asked here.
"""

from collections.abc import Callable, Mapping
from functools import reduce
from itertools import product
from typing import Any, NamedTuple

from flint import arb, ctx

from verify.errors import NotShown
from verify.kernel.balls import ball
from verify.kernel.expr import tree as t
from verify.kernel.expr.functions import FUNCTIONS, is_special
from verify.kernel.expr.real import enclose
from verify.kernel.expr.strict import read
from verify.kernel.work import product_cost, spend

Signs = frozenset[int]
ANY, NONZERO = frozenset({-1, 0, 1}), frozenset({-1, 1})
POSITIVE, NONNEGATIVE = frozenset({1}), frozenset({0, 1})
NEGATIVE, NONPOSITIVE = frozenset({-1}), frozenset({-1, 0})
INFINITY, ZERO = arb("inf"), arb(0)


class End(NamedTuple):
    """A lower bound. The tighter of two is the greater, as tuples compare."""

    value: arb  # exact, or infinite
    open: bool = False


NO_END = End(-INFINITY, True)


def _below(value: arb, is_open: bool = False) -> End:
    return End(value.lower(), is_open) if value.is_finite() else NO_END


class Range(NamedTuple):
    """Lower bounds on x and on −x, so that one rule serves both ends."""

    low: End = NO_END
    minus_high: End = NO_END
    nonzero: bool = False

    @classmethod
    def of(cls, value: arb) -> "Range":
        return cls(_below(value), _below(-value))

    @property
    def ends(self) -> tuple[End, End]:
        """A plain minus sign would round an end that was found at a higher precision."""
        return self.low, End(self.minus_high.value.neg(exact=True), self.minus_high.open)

    @property
    def signs(self) -> Signs:
        (low, low_open), (minus_high, high_open), nonzero = self
        if low > (high := minus_high.neg(exact=True)) or (low == high and (low_open or high_open)):
            return frozenset()
        if low > ZERO or minus_high > ZERO:
            return POSITIVE if low > ZERO else NEGATIVE
        zero = not nonzero and max(self.low, self.minus_high) <= End(ZERO)
        return frozenset([-1] * (low < ZERO) + [0] * zero + [1] * (high > ZERO))

    def meet(self, other: "Range") -> "Range":
        return Range(*map(max, self, other))  # type: ignore[arg-type]

    def join(self, other: "Range") -> "Range":
        nonzero = 0 not in self.signs | other.signs
        return Range(min(self.low, other.low), min(self.minus_high, other.minus_high), nonzero)

    def having(self, signs: Signs) -> "Range":
        end = End(ZERO, 0 not in signs)
        low, minus_high = (NO_END if s in signs else end for s in (-1, 1))
        return self.meet(Range(low, minus_high, end.open))

    def negated(self) -> "Range":
        return Range(self.minus_high, self.low, self.nonzero)

    def plus(self, other: "Range") -> "Range":
        pairs = (self.low, other.low), (self.minus_high, other.minus_high)
        return Range(*(_below(a.value + b.value, a.open or b.open) for a, b in pairs))  # type: ignore[arg-type]

    def times(self, other: "Range") -> "Range":
        """The extremes are at corners. One is attained if both its ends are, or one that is 0."""
        spend(4 * product_cost(ctx.prec))
        lows, highs = [], []
        for (a, a_open), (b, b_open) in product(self.ends, other.ends):
            if a.is_zero() or b.is_zero():
                corner, is_open = ZERO, (a_open or not a.is_zero()) and (b_open or not b.is_zero())
            else:
                corner, is_open = a * b, a_open or b_open
            lows.append((corner.lower(), is_open))
            highs.append((-corner.upper(), is_open))
        nonzero = (self.nonzero or other.nonzero) and 0 not in self.signs | other.signs
        return Range(End(*min(lows)), End(*min(highs)), nonzero)

    def through(self, h: Callable[[arb], arb]) -> "Range":
        """The image under a function that increases strictly on its domain, an interval."""
        low, high = (h(end.value) if end.value.is_finite() else INFINITY for end in self.ends)
        return Range(_below(low, self.low.open), _below(-high, self.minus_high.open))

    def size(self) -> "Range":
        low = max(self.low, self.minus_high, End(ZERO, self.nonzero))
        return Range(low, min(self.low, self.minus_high))

    def reciprocal(self) -> "Range":
        if (signs := self.signs) <= NONNEGATIVE:
            return self.through(lambda x: -1 / x).negated().having(POSITIVE)
        return self.negated().reciprocal().negated() if 1 not in signs else Range(nonzero=True)


class Ranges(NamedTuple):
    variables: Mapping[str, Range]

    def order(self, left: Range, right: Range) -> None:
        return None

    def operate(self, node: t.Node, parts: list[Any]) -> Range:
        match node:
            case t.Number(value):
                return Range.of(ball(value))
            case t.Pi():
                return Range.of(arb.pi())
            case t.Variable(name):
                return self.variables.get(name, Range())
            case t.Sum():
                return reduce(Range.plus, parts)
            case t.Product():
                return reduce(Range.times, parts)
            case t.Power():
                return _power(parts[0], parts[1], t.integer_exponent(node))
            case t.Piecewise():
                return reduce(Range.join, parts[len(parts) // 2 :])
            case t.Call("max"):
                return _greatest(parts)
            case t.Call("min"):
                return _greatest([part.negated() for part in parts]).negated()
            case _ if is_special(node):
                return _special(node, parts)
            case t.Call(name):
                return _call(name, parts[0])
        return Range()  # an open condition


def _special(node: t.Node, parts: list[Range]) -> Range:
    """Only a sign is known, and only where the function has a value."""
    if not node.varies and (value := enclose(node)).is_finite():
        return Range.of(value)
    match node:
        case t.Call("erfi" | "dawson"):
            return Range()
        case t.Call("gamma" | "besselk" | "expint") if parts[-1].signs <= POSITIVE:
            return Range().having(POSITIVE)
        case t.Call("besseli") if parts[0].signs <= NONNEGATIVE and parts[1].signs <= POSITIVE:
            return Range().having(POSITIVE)
        case t.Call("hyperu") if parts[0].signs | parts[-1].signs <= POSITIVE:
            return Range().having(POSITIVE)
    raise NotShown("the range of a special function, an integral or a sum is not known")


def _greatest(parts: list[Range]) -> Range:
    return Range(max(part.low for part in parts), min(part.minus_high for part in parts))


def _power(base: Range, exponent: Range, n: int | None) -> Range:
    if n is None:
        value = _call("exp", exponent.times(_call("log", base)))
        return value.join(Range.of(ZERO)) if 0 in base.signs else value
    if n == 0:
        return Range.of(arb(1))
    spend(n.bit_length() * (1 + 4 * product_cost(ctx.prec)))
    value = (base if n % 2 else base.size()).through(lambda x: x ** abs(n))
    value = value._replace(nonzero=base.nonzero)
    return value if n > 0 else value.reciprocal()


def _call(name: str, u: Range) -> Range:
    if name == "abs":
        return u.size()
    if name == "sign":
        return reduce(Range.join, [Range.of(arb(s)) for s in u.signs] or [Range()])
    h, function = getattr(arb, name), FUNCTIONS[name]
    spend(20 + 2 * function.cost * product_cost(ctx.prec))
    if function.direction > 0 or name == "cosh":
        value = (u.size() if name == "cosh" else u).through(h)
    elif function.direction < 0:
        value = u.through(lambda x: -h(x)).negated()
    else:
        low, high = (end.value for end in u.ends)
        value = Range.of(h(low.union(high))) if (high - low).is_finite() else Range()
    # A function that is monotone on the whole line does not attain its bounds.
    is_open = bool(function.direction) and function.defined is None
    low, high = (enclose(read(text)) if text else INFINITY for text in function.bounds)
    return value.meet(Range(_below(low, is_open), _below(-high, is_open)))

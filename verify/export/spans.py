"""A forecast of what Coq's `interval` tactic will compute.

Each span is wider than Coq's at the same precision, so what is positive here is positive there.
A wrong forecast could only make Coq reject a file.
"""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import islice, product
from typing import NamedTuple

from flint import arb

from verify.errors import NotShown
from verify.kernel.balls import ball, precision
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import taylor
from verify.kernel.work import spend

DOUBLE = 53  # With no i_prec, Coq uses the machine's floats, which are twenty times as fast.
INFINITY = arb("inf")
HUGE, TINY = arb((1, 500)), arb((1, -500))  # the magnitudes within which doubles are relied on
LOST = 16  # bits that an elementary function may lose


class Span(NamedTuple):
    low: arb
    high: arb

    @property
    def size(self) -> arb:
        return max(abs(self.low), abs(self.high))


class Arithmetic:
    """Interval arithmetic on an unfolded formula without switches."""

    def __init__(self, bits: int, divided: bool = False) -> None:
        """If the box is one that Coq's bisection makes, then it may be `divided` in another way."""
        self.divided = divided
        self.bits, self.rounding, self.loss = bits, arb((1, 3 - bits)), arb((1, LOST - bits))

    def between(self, low: Fraction | None, high: Fraction | None) -> Span:
        """An end that is None is infinite."""
        with precision(self.bits + 16):
            return Span(
                -INFINITY if low is None else self._number(low).low,
                INFINITY if high is None else self._number(high).high,
            )

    def span(
        self,
        tree: t.Node,
        box: Mapping[str, Span],
        is_positive: Callable[[t.Node], bool] = lambda _: False,
    ) -> Span:
        """NotShown if Coq may find no value. `is_positive` lets ln u and 1/u near their pole."""

        def combine(node: t.Node, parts: list[Span]) -> Span:
            match node:
                case t.Variable(name):
                    return box[name]
                case t.Number(value):
                    return self._number(value)
                case t.Sum():
                    return reduce(self._add, parts)
                case t.Product((*sign, u, t.Call("log", (v,)))) if (
                    u == v and sign in ([], [t.MINUS_ONE]) and parts[-2].low <= 0
                ):  # the logarithm has a span, so u is positive: −2√u ≤ u·ln u ≤ u²
                    high = parts[-2].high
                    entropy = self._loose(-2 * high.sqrt(), high * high, arb(0))
                    return reduce(self._multiply, [*parts[:-2], entropy])
                case t.Product() if any(part.low == -INFINITY for part in parts):
                    return self._loose(*reduce(self._multiply, parts), arb(0))  # it may hold u·ln u
                case t.Product():
                    return reduce(self._multiply, parts)
                case t.Pi():
                    return self._loose(arb.pi(), arb.pi(), arb(0))
                case t.Power(u, t.HALF) if parts[0].low * 2**30 < -parts[0].high:
                    # Coq gives no upper bound on the root of what is negative throughout.
                    if self.divided or not any(self.span(u, c).low >= 0 for c in _corners(box)):
                        return Span(arb(0), INFINITY)
                case t.Call("log", (u,)) | t.Power(u, t.MINUS_ONE) if parts[0].low <= 0:
                    if 0 < (high := parts[0].high) < INFINITY and is_positive(u):
                        edge = combine(node, [Span(high, high)])
                        is_log = isinstance(node, t.Call)
                        return Span(-INFINITY, edge.high) if is_log else Span(edge.low, INFINITY)
            if isinstance(node, t.Power):
                return self._power(parts[0], t.integer_exponent(node))
            assert isinstance(node, t.Call)
            return self._call(node.name, parts[0])

        spend(len(tree.steps))
        with precision(self.bits + 16):
            return t.fold(tree, combine)

    def _number(self, value: Fraction) -> Span:
        x, length = ball(value), max(abs(value.numerator), value.denominator).bit_length()
        if self.bits == DOUBLE and length > 900:
            raise NotShown("a number is too long for a double")
        error = abs(x) * self.rounding * (length // 64) * (length > 128)  # of a power of ten
        return self._rounded(x - error, x + error)

    def _rounded(self, low: arb, high: arb) -> Span:
        return Span(-self._up(-low), self._up(high))

    def _up(self, x: arb) -> arb:
        if not x.is_finite():
            return -INFINITY if x < 0 else INFINITY
        if self.bits == DOUBLE:  # doubles are rounded outwards even when they are exact
            if abs(x) > HUGE:
                raise NotShown("a value is too large for a double")
            return (x + abs(x) * self.rounding + TINY).upper()
        if x.is_exact() and x.bits() < self.bits - 8:
            return x
        return (x + abs(x) * self.rounding).upper()

    def _loose(self, low: arb, high: arb, error: arb) -> Span:
        """An elementary function's values, each good to 1 + |x| + `error` times the loss."""
        slack = [self.loss * (1 + abs(x) + error) if x.is_finite() else 0 for x in (low, high)]
        return self._rounded(low - slack[0], high + slack[1])

    def _add(self, a: Span, b: Span) -> Span:
        return self._rounded(a.low + b.low, a.high + b.high)

    def _multiply(self, a: Span, b: Span) -> Span:
        products = [arb(0) if x.is_zero() or y.is_zero() else x * y for x in a for y in b]
        return self._rounded(min(products, key=arb.mid), max(products, key=arb.mid))

    def _power(self, u: Span, n: int | None) -> Span:
        if n is None:  # Coq's square root of a negative number is 0
            roots = (arb(0) if x <= 0 else x.sqrt() if x.is_finite() else x for x in u)
            return self._rounded(*roots)
        if n == -1:
            if not (u.low > 0 or u.high < 0):
                raise NotShown("a divisor may be 0")
            return self._rounded(*(1 / x if x.is_finite() else arb(0) for x in reversed(u)))
        result, factor = Span(arb(1), arb(1)), u if n % 2 else self._call("abs", u)
        if n % 2 and u.low < 0 < u.high:
            return Span(*(self._power(Span(x, x), n)[k] for k, x in enumerate(u)))
        for bit in bin(n)[2:]:
            result = self._multiply(result, result)
            result = self._multiply(result, factor) if bit == "1" else result
        return result

    def _call(self, name: str, u: Span) -> Span:
        low, high = u
        if name == "abs":
            return Span(max(low, -high, arb(0)), u.size)
        if name == "exp":
            return Span(self._exp(low, -1), self._exp(high, 1))
        if name == "log":
            if not low > 0:
                raise NotShown("a logarithm may have no value")
            return self._loose(low.log(), high.log() if high.is_finite() else high, arb(0))
        if name == "atan":
            return self._loose(low.atan(), high.atan(), arb(0))
        if name == "sin" and u.size < 1.5:
            return self._loose(low.sin(), high.sin(), arb(0))
        if name == "cos" and u.size < 3:
            return self._loose(u.size.cos(), self._call("abs", u).low.cos(), arb(0))
        if not (u.size < 2**20 and high - low < 1):  # farther out, Coq has only |slope| ≤ 1
            return self._loose(arb(-1), arb(1), arb(0))
        middle = getattr((low + high) / 2, name)()
        return self._loose(middle - (high - low), middle + (high - low), u.size**2)

    def _exp(self, x: arb, side: int) -> arb:
        if not x.is_finite():
            return x if x > 0 else side * self._up(arb(0))
        if abs(x) > 2**40:
            raise NotShown("an exponential is too large")
        return side * self._up(side * (x + side * self.loss * (1 + abs(x))).exp())


def _corners(box: Mapping[str, Span]) -> Iterator[dict[str, Span]]:
    """Some corners of a box that is more than a point."""
    for ends in islice(product(*box.values()), 16 * any(low < high for low, high in box.values())):
        yield {name: Span(x, x) for name, x in zip(box, ends, strict=True)}


class Model(NamedTuple):
    """A Taylor polynomial about the middle of an interval, and a bound on its error there."""

    coefficients: list[arb]
    truncation: arb
    rounding: arb


def model(tree: t.Node, low: Fraction, high: Fraction, degree: int, bits: int) -> Model:
    """The forecast of Coq's Taylor model, for a formula in one variable; or NotShown."""
    arithmetic, middle, names = Arithmetic(bits), (low + high) / 2, t.free_names(tree)
    in_y = _in_y(tree)
    with precision(bits + 16):
        values = [
            arithmetic.span(tree, dict.fromkeys(names, arithmetic.between(x, x)))
            for x in (low, middle, high)
        ]
        radius = ball(high - middle)
        last = taylor(in_y, ball(low).union(ball(high)), degree + 2)[-1]
        coefficients = taylor(in_y, middle, degree + 1)
        rounding = 4 * max((value.high - value.low).upper() for value in values)
        return Model(coefficients, 2 * abs(last).upper() * radius ** (degree + 1), rounding)


@lru_cache(maxsize=64)
def _in_y(tree: t.Node) -> t.Node:
    return t.substitute(tree, dict.fromkeys(t.free_names(tree), t.Y))


def degree_at(bits: int) -> int:
    return 10 if bits == DOUBLE else min(bits // 7, 24)


@lru_cache(maxsize=256)
def seconds(tree: t.Node, bits: int, degree: int = 0) -> float:
    """About how long Coq takes over one evaluation, or over one Taylor model of that degree."""
    operations = [node for node in t.nodes(tree) if node.children]
    functions = sum(isinstance(node, t.Call) and node.name != "abs" for node in operations)
    steps = 1 + sum(len(node.children) for node in operations)
    unit = 3e-6 if bits == DOUBLE else 5e-5 * max(1.0, bits / 80) ** 1.3
    return unit * (steps * (1 + degree**2) + functions * (bits / 3) * (3 if degree else 1))

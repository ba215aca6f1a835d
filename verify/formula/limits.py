"""How large a formula may be. The limits are checked as its tree is built, before any expansion."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from flint import arb

from verify.errors import BadInput, NotShown
from verify.kernel.balls import precision
from verify.kernel.expr import tree as t
from verify.kernel.expr.evaluate import step
from verify.kernel.expr.real import NAN, Real

MAX_CHARACTERS = 1_000_000
MAX_SYMBOLS = 100_000
MAX_DEPTH = 500
MAX_SIZE = 250_000
MAX_TERMS = 2_000  # of a finite sum
MAX_ALL_DIGITS = 8_000_000
MAX_EXPONENT = 10_000
MAX_TOWER = 6
MAX_CONSTANT_ARGUMENT = 1_000_000

EXPONENTIAL = ("exp", "sinh", "cosh", "erfc", "gamma")


@contextmanager
def collector_paused() -> Iterator[None]:
    """Building a long formula leaves no garbage, and looking for some doubles the time."""
    running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()


class Growth:
    """For each node seen: the product of its nested exponents, its height in exponentials, and the
    digits of its numbers."""

    def __init__(self) -> None:
        self._seen: dict[int, tuple[float, int, float, t.Node]] = {}  # the node keeps its id taken
        self._links = 0  # ((a + b) + c) + d copies its terms at each bracket
        self._copied = 0.0  # digits, which are copied at each level when it is written

    def check(self, node: t.Node) -> tuple[float, int, float, t.Node]:
        if node.size == 1:
            above, below = node.value.as_integer_ratio() if isinstance(node, t.Number) else (0, 0)
            return 1.0, 0, (above.bit_length() + below.bit_length()) * 0.302, node
        if id(node) in self._seen:
            return self._seen[id(node)]
        if node.depth > MAX_DEPTH:
            raise BadInput(f"the formula is nested more than {MAX_DEPTH} deep")
        self._links += len(node.children)
        if node.size > MAX_SIZE or self._links > 2 * MAX_SIZE:
            raise BadInput(f"written out, the formula has more than {MAX_SIZE:,} parts")
        inner = (node.body, node.low, node.high) if isinstance(node, t.Bound) else node.children
        exponents, towers, lengths, _ = zip(*map(self.check, inner), strict=True)
        exponent, tower, digits = max(exponents), max(towers), sum(lengths)
        self._copied += digits
        if digits > MAX_ALL_DIGITS or self._copied > 50 * MAX_ALL_DIGITS:
            raise BadInput(f"written out, the formula has more than {MAX_ALL_DIGITS:,} digits")
        if isinstance(node, t.Power) and not node.exponent.varies:
            exponent *= max(1.0, _magnitude(node.exponent))
        elif isinstance(node, t.Power):
            tower += 1
        elif isinstance(node, t.Call) and node.name in EXPONENTIAL:
            tower += 1
            if not node.varies and _magnitude(node.arguments[0]) > MAX_CONSTANT_ARGUMENT:
                raise BadInput(f"{node.name} of a constant beyond ±{MAX_CONSTANT_ARGUMENT:,}")
        if exponent > MAX_EXPONENT:
            raise BadInput(f"an exponent, or a product of nested ones, is over {MAX_EXPONENT:,}")
        if tower > MAX_TOWER:
            raise BadInput(f"exponentials are nested more than {MAX_TOWER} deep")
        self._seen[id(node)] = exponent, tower, digits, node
        return self._seen[id(node)]


@precision(256)
def constant(tree: t.Node) -> arb:
    """A constant's ball. Each part keeps its value, since the grammar asks again at every level."""
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if missing := [child for child in node.children if "ball" not in vars(child)]:
            waiting += [node, *missing]
        elif "ball" not in vars(node):
            try:
                vars(node)["ball"] = step(node, [vars(c)["ball"] for c in node.children], Real({}))
            except NotShown as failure:
                vars(node)["ball"] = failure.with_traceback(None)
    return NAN if isinstance(value := vars(tree)["ball"], NotShown) else value


def _magnitude(node: t.Node) -> float:
    if isinstance(node, t.Number):
        return min(abs(node.value.numerator), node.value.denominator << 64) / node.value.denominator
    value = constant(node)
    if not value.is_finite():
        raise BadInput("this constant is undefined or too large")
    return float(value.abs_lower())

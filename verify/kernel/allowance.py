"""The limit on a check's work. It can only refuse a certificate, so no proof rests on it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import islice

from flint import ctx

from verify.errors import BadInput
from verify.kernel.expr import tree as t
from verify.kernel.expr.functions import FUNCTIONS
from verify.kernel.expr.strict import TOKEN, read
from verify.kernel.work import Work, product_cost

MAX_WORK = 1_500_000
MAX_CHARACTERS, MAX_SYMBOLS = 8_000_000, 400_000  # of a formula in strict text
READING = 10  # the work for each symbol of σ, and of a formula in a witness


class TooMuchWork(BadInput):
    """The certificate is past the limit, whether or not it is true."""


@dataclass(eq=False)
class Allowance:
    """A meter that stops a check after so much work, the same on every machine."""

    units: float = MAX_WORK
    reserve: Callable[[], float] = float  # more, which is asked for only once the units are spent

    def __call__(self, work: Work) -> None:
        work = READING * symbols(work) if isinstance(work, str) else work
        self.units -= _cost(*work) if isinstance(work, tuple) else work
        if self.units < 0:
            reserve, self.reserve = self.reserve, float
            self.units += reserve()
        if self.units < 0:
            raise TooMuchWork("the certificate asks for more arithmetic than the limit allows")


class Format1Allowance(Allowance):
    """As release 0.1.0 did, this counts a function without the parts of its definition."""

    def __call__(self, work: Work) -> None:
        if not (isinstance(work, tuple) and work[0] in _definitions()):
            super().__call__(work)


@cache
def _definitions() -> set[t.Node]:
    elementary = (f for f in FUNCTIONS.values() if not f.special)
    return {read(f.definition, "u", "i") for f in elementary if f.definition}


def symbols(text: object) -> int:
    """How many a formula has; or TooMuchWork, before any time is spent in reading it."""
    text = text if isinstance(text, str) else ""
    count = sum(1 for _ in islice(TOKEN.finditer(text), MAX_SYMBOLS + 1))
    if count > MAX_SYMBOLS or len(text) > MAX_CHARACTERS:
        limit = f"{MAX_SYMBOLS:,} symbols or {MAX_CHARACTERS:,} bytes"
        raise TooMuchWork(f"a formula is past the limit of {limit}")
    return count


def _cost(tree: t.Node, length: int) -> float:
    """Of one evaluation at the precision in force."""
    if "weights" not in vars(tree):
        vars(tree)["weights"] = list(map(sum, zip(*map(_weights, t.nodes(tree)), strict=True)))
    links, products, of_series = vars(tree)["weights"]
    series = (length > 1) * length * of_series * (1 + ctx.prec / 256)
    return links + products * product_cost(ctx.prec) + series


def _weights(node: t.Node) -> tuple[int, float, float]:
    """The node's links, and how many products of numbers and of series it is worth."""
    links = 1 + len(node.children)
    match node:
        case t.Call(name) if name in FUNCTIONS:
            products, of_series = FUNCTIONS[name].cost, 6
        case t.Power():
            of_series = (t.integer_exponent(node) or 511).bit_length() + 1
            products = 6 * of_series
            links += of_series**2 // 100  # a long exponent makes long exponents of the balls
        case _:
            of_series = sum(child.varies for child in node.children) - 1
            products, of_series = 3 * len(node.children), of_series * isinstance(node, t.Product)
    return links, products, of_series * node.varies

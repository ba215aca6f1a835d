"""A formula as a tree of exact rationals and named variables.

A difference is a `Sum` with a factor -1, a quotient a `Power` -1, a square root a `Power` 1/2, and
e^u the `Call` "exp". The constructors fold numbers and nothing else, so that y/y and 0·log y keep
their domains. A tree may be hundreds of levels deep: walk it with `fold`, not by recursion.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar, dataclass_transform

from verify.errors import BadInput
from verify.kernel.work import spend

T = TypeVar("T")

MAX_DIGITS, MAX_BITS = 4000, 13288  # of a number
MAX_NESTING = 3  # of integrals and sums
TOO_LONG = f"a number would have more than {MAX_DIGITS:,} digits"

# The signs of left - right at which each relation holds.
RELATIONS = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1), "==": (0,), "!=": (-1, 1)}


@dataclass_transform(eq_default=False)
class Node:
    """Any part of a formula. It never changes, and two trees are equal if they are built alike."""

    def __init_subclass__(cls) -> None:
        dataclass(cls, eq=False)

    def __post_init__(self) -> None:
        datum: Any = None
        children = list[Node]()
        for field in vars(self).values():
            if isinstance(field, (tuple, Node)):
                children += field if type(field) is tuple else (field,)
            else:
                datum = field if type(field) is str else field.as_integer_ratio()  # quick to hash
        self.children = tuple(children)
        self.label = type(self), datum, len(children)
        self._hash: int = hash((self.label, *[child._hash for child in children]))
        self.size, self.depth, self.varies = 1, 1, type(self) is Variable
        for child in children:
            self.size, self.depth = self.size + child.size, max(self.depth, child.depth + 1)
            self.varies |= child.varies

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        pairs: list[tuple[Node, Any]] = [(self, other)]
        for a, b in pairs:
            if a is not b:
                if type(a) is not type(b) or a.label != b.label:
                    return False
                pairs += zip(a.children, b.children, strict=True)
        return True

    @cached_property
    def steps(self) -> list[tuple["Node", list[int]]]:
        """Each distinct part after its children, with their places in this list."""
        place: dict[Node, int] = {}
        steps, stack = [], [(self, False)]
        while stack:
            node, ready = stack.pop()
            if ready:
                place[node] = len(place)
                steps.append((node, [place[child] for child in node.children]))
            elif node not in place:
                stack += [(node, True), *[(child, False) for child in reversed(node.children)]]
        return steps


class Number(Node):
    value: Fraction


class Pi(Node):
    pass


class Variable(Node):
    name: str


class Sum(Node):
    terms: tuple[Node, ...]


class Product(Node):
    factors: tuple[Node, ...]


class Power(Node):
    base: Node  # not negative, unless the exponent is an integer
    exponent: Node


class Call(Node):
    name: str
    arguments: tuple[Node, ...]


class Comparison(Node):
    left: Node
    relation: str
    right: Node


class Logic(Node):
    connective: str  # "and" or "or"
    conditions: tuple[Node, ...]


class Piecewise(Node):
    conditions: tuple[Node, ...]  # the first that holds gives the value
    values: tuple[Node, ...]  # with one more at the end, for when none holds


class Infinity(Node):
    """It stands only at an end of a `Bound`, where no walk meets it."""


class Bound(Node):
    """An integral or a sum of `body` over `variable`, whose ends may be infinite.

    Its children are its free variables. So a walk sees an unknown function of those, and never
    meets the bound variable.
    """

    body: Node
    variable: str
    low: Node
    high: Node

    def __post_init__(self) -> None:
        inner = self.body, self.low, self.high
        free = free_names(self.body) - {self.variable} | free_names(self.low, self.high)
        self.children = tuple(map(Variable, sorted(free)))
        self.label = type(self), (self.variable, *inner), len(free)
        self._hash, self.varies = hash(self.label), bool(free)
        self.size = 1 + sum(part.size for part in inner)
        self.depth = 1 + max(part.depth for part in inner)
        self.nesting: int = 1 + max(getattr(n, "nesting", 0) for p in inner for n in nodes(p))
        if self.nesting > MAX_NESTING:
            raise BadInput(f"integrals and sums are nested more than {MAX_NESTING} deep")

    @property
    def ends(self) -> list[Fraction | None]:
        """The value of each end that is a number."""
        return [end.value if isinstance(end, Number) else None for end in (self.low, self.high)]


class Integral(Bound):
    """It has a value only where it converges absolutely. Ends in the wrong order negate it."""


class Summation(Bound):
    """It runs over the integers from `low` to `high`, and is 0 if there are none."""


def fold(tree: Node, combine: Callable[[Node, list[T]], T]) -> T:
    """`combine(node, results for its children)`, from the leaves up."""
    results: list[T] = []
    for node, places in tree.steps:
        results.append(combine(node, [results[place] for place in places]))
    return results[-1]


def nodes(tree: Node) -> list[Node]:
    return [node for node, _ in tree.steps]


def free_names(*trees: Node) -> set[str]:
    return {node.name for tree in trees for node in nodes(tree) if isinstance(node, Variable)}


def number(value: Fraction | int) -> Number:
    if (bits := max(value.numerator.bit_length(), value.denominator.bit_length())) > MAX_BITS:
        raise BadInput(TOO_LONG)
    if bits > 1000:
        spend((bits / 1000) ** 2)
    return Number(value if isinstance(value, Fraction) else Fraction(value))


Y, MU = Variable("y"), Variable("mu")
ZERO, ONE, MINUS_ONE, HALF = number(0), number(1), number(-1), number(Fraction(1, 2))
UNDEFINED = Power(ZERO, MINUS_ONE)  # the value of a piecewise formula where no condition holds
INFINITY = Infinity()
MINUS_INFINITY = Product((MINUS_ONE, INFINITY))
INFINITE: dict[Node, int] = {INFINITY: 1, MINUS_INFINITY: -1}  # with their signs
BINDERS: dict[str, type[Bound]] = {"integral": Integral, "sum": Summation}


def _gather(kind: type[Sum | Product], unit: Number, parts: Sequence[Node]) -> Node:
    """A flat sum or product with at most one number: the last term, or the first factor."""
    constant, rest = unit, []
    for outer in parts:
        for part in outer.children if type(outer) is kind else (outer,):
            if not isinstance(part, Number):
                rest.append(part)
            elif constant is unit:
                constant = part
            else:
                a, b = constant.value, part.value
                constant = number(a + b if kind is Sum else a * b)
    if not rest or (constant is not unit and constant.value != unit.value):
        rest.insert(len(rest) if kind is Sum else 0, constant)
    if kind is Product:
        rest.sort(key=is_reciprocal)  # divisors come last, as they are written
    return kind(tuple(rest)) if len(rest) > 1 else rest[0]


def add(*terms: Node) -> Node:
    return _gather(Sum, ZERO, terms)


def multiply(*factors: Node) -> Node:
    return _gather(Product, ONE, factors)


def power(base: Node, exponent: Node) -> Node:
    match base, exponent:
        case Number(0), Number(n) if n > 0:
            return ZERO
        case Number(value), Number(n) if value and n.denominator == 1:
            if (max(abs(value.numerator), value.denominator).bit_length() - 1) * abs(n) > MAX_BITS:
                raise BadInput(TOO_LONG)
            return number(value**n.numerator)
    return Power(base, exponent)


def negate(tree: Node) -> Node:
    return multiply(MINUS_ONE, tree)


def subtract(left: Node, right: Node) -> Node:
    return add(left, negate(right))


def divide(left: Node, right: Node) -> Node:
    return multiply(left, power(right, MINUS_ONE))


def call(name: str, *arguments: Node) -> Node:
    return Call(name, arguments)


def bind(name: str, body: Node, variable: Node, low: Node, high: Node) -> Bound:
    """integral(body, variable, low, high), or the sum."""
    if not isinstance(variable, Variable):
        raise BadInput(f"the second argument of {name} must be its variable")
    for part in body, *(end for end in (low, high) if end not in INFINITE):
        require_finite(part)
    return BINDERS[name](body, variable.name, low, high)


def require_finite(tree: Node) -> None:
    if INFINITY in nodes(tree):
        raise BadInput("inf can only be an end of an integral or a sum")


def factors_of(tree: Node) -> tuple[Node, ...]:
    return tree.factors if isinstance(tree, Product) else (tree,)


def summands(tree: Node) -> tuple[Node, ...]:
    return tree.terms if isinstance(tree, Sum) else (tree,)


def integer_exponent(node: Power) -> int | None:
    n = node.exponent
    return n.value.numerator if isinstance(n, Number) and n.value.denominator == 1 else None


def is_reciprocal(node: Node) -> bool:
    return isinstance(node, Power) and integer_exponent(node) == -1


def rebuild(node: Node, children: Sequence[Node]) -> Node:
    """The same operation on other children."""
    match node:
        case _ if tuple(children) == node.children:
            return node
        case Sum() | Product():
            return (add if isinstance(node, Sum) else multiply)(*children)
        case Power():
            return power(*children)
        case Call(name):
            return call(name, *children)
        case Comparison(_, relation):
            return Comparison(children[0], relation, children[1])
        case Logic(connective):
            return Logic(connective, tuple(children))
        case Bound(body, name, low, high):
            values = dict(zip(sorted(free_names(node)), children, strict=True))
            low, high, taken = (
                substitute(low, values),
                substitute(high, values),
                free_names(*children),
            )
            while name in taken:  # the bound variable must capture none that comes in
                name += "1"
            body = substitute(body, values | {node.variable: Variable(name)})
            return type(node)(body, name, low, high)
    count = len(children) // 2
    return Piecewise(tuple(children[:count]), tuple(children[count:]))


def substitute(tree: Node, values: Mapping[str, Node]) -> Node:
    def combine(node: Node, parts: list[Node]) -> Node:
        if isinstance(node, Variable):
            return values.get(node.name, node)
        return rebuild(node, parts) if node.varies else node

    return fold(tree, combine)

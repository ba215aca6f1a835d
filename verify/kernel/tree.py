"""A formula as a tree of exact rationals.

A difference is a `Sum` with a factor -1, a quotient a `Power` -1, a square root a `Power` 1/2, and
e^u the `Call` "exp". The constructors below fold numbers and nothing else, so that y/y and 0·log y
keep their domains. A tree may be hundreds of levels deep: walk it with `fold`, not by recursion.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from operator import is_
from typing import TypeVar

from verify.errors import BadInput

T = TypeVar("T")

MAX_DIGITS = 4000
MAX_BITS = 13288  # of a number with that many digits

# "gamma" takes constants only; "min" and "max" take two arguments or more; the rest take one.
SINGLE_VALUED = ("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf", "erfc", "gamma")
MANY_VALUED = ("log", "asin", "acos", "atan", "asinh", "acosh", "atanh")
SWITCHES = ("abs", "sign", "min", "max")

# The signs of left - right at which each relation holds.
RELATIONS = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1), "==": (0,), "!=": (-1, 1)}


class Node:
    """Any part of a formula. `size` counts a shared part each time that it is used."""

    size: int
    depth: int
    varies: bool

    def __post_init__(self) -> None:
        size, depth, varies = 1, 0, isinstance(self, Variable)
        for child in self.children:
            size, depth, varies = size + child.size, max(depth, child.depth), varies or child.varies
        vars(self).update(size=size, depth=depth + 1, varies=varies)

    @property
    def children(self) -> tuple["Node", ...]:
        return ()

    @cached_property
    def steps(self) -> list[tuple["Node", list[int]]]:
        """Each distinct node after its children, with their places in this list."""
        steps: list[tuple[Node, list[int]]] = []
        place: dict[int, int] = {}
        stack: list[tuple[Node, bool]] = [(self, False)]
        while stack:
            node, ready = stack.pop()
            if ready:
                place[id(node)] = len(steps)
                steps.append((node, [place[id(child)] for child in node.children]))
            elif id(node) not in place:
                stack.append((node, True))
                stack.extend((child, False) for child in reversed(node.children))
        return steps


@dataclass(frozen=True)
class Number(Node):
    value: Fraction


@dataclass(frozen=True)
class Pi(Node):
    pass


@dataclass(frozen=True)
class Variable(Node):
    pass


@dataclass(frozen=True)
class Sum(Node):
    terms: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.terms


@dataclass(frozen=True)
class Product(Node):
    factors: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.factors


@dataclass(frozen=True)
class Power(Node):
    """Unless the exponent is an integer, the base may not be negative."""

    base: Node
    exponent: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return self.base, self.exponent


@dataclass(frozen=True)
class Call(Node):
    name: str
    arguments: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.arguments


@dataclass(frozen=True)
class Comparison(Node):
    """A condition; `relation` is a key of RELATIONS."""

    left: Node
    relation: str
    right: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return self.left, self.right


@dataclass(frozen=True)
class Logic(Node):
    """Conditions joined by "and" or by "or"."""

    connective: str
    conditions: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.conditions


@dataclass(frozen=True)
class Piecewise(Node):
    """The value of the first condition that holds; `values` ends with one more, for otherwise."""

    conditions: tuple[Node, ...]
    values: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.conditions + self.values


def fold(tree: Node, combine: Callable[[Node, list[T]], T]) -> T:
    """`combine(node, results for its children)`, from the leaves up, without recursion."""
    results: list[T] = []
    for node, places in tree.steps:
        results.append(combine(node, [results[place] for place in places]))
    return results[-1]


def nodes(tree: Node) -> list[Node]:
    """Every part of the tree, children first."""
    return [node for node, _ in tree.steps]


def number(value: Fraction | int) -> Number:
    _check_bits(max(value.numerator.bit_length(), value.denominator.bit_length()))
    return Number(value if isinstance(value, Fraction) else Fraction(value))


def _check_bits(bits: int) -> None:
    if bits > MAX_BITS:
        raise BadInput(f"a number would have more than {MAX_DIGITS:,} digits")


Y = Variable()
ZERO, ONE, MINUS_ONE, HALF = number(0), number(1), number(-1), number(Fraction(1, 2))
UNDEFINED = Power(ZERO, MINUS_ONE)  # the value of a piecewise formula where no condition holds


def add(*terms: Node) -> Node:
    if len(terms) == 1:
        return terms[0]
    constant, rest = ZERO, []
    for term in terms:
        for part in term.terms if isinstance(term, Sum) else (term,):
            if isinstance(part, Number):
                constant = part if constant is ZERO else number(constant.value + part.value)
            else:
                rest.append(part)
    if constant.value or not rest:
        rest.append(constant)
    return rest[0] if len(rest) == 1 else Sum(tuple(rest))


def multiply(*factors: Node) -> Node:
    if len(factors) == 1:
        return factors[0]
    constant, rest = ONE, []
    for factor in factors:
        for part in factor.factors if isinstance(factor, Product) else (factor,):
            if isinstance(part, Number):
                constant = part if constant is ONE else number(constant.value * part.value)
            else:
                rest.append(part)
    if constant.value != 1 or not rest:
        rest.insert(0, constant)
    return rest[0] if len(rest) == 1 else Product(tuple(rest))


def power(base: Node, exponent: Node) -> Node:
    if isinstance(base, Number) and isinstance(exponent, Number):
        value, n = base.value, exponent.value
        if value == 0 and n > 0:
            return ZERO
        if value != 0 and n.denominator == 1:
            height = max(abs(value.numerator), value.denominator)
            _check_bits((height.bit_length() - 1) * abs(n.numerator))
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


def integer_exponent(node: Power) -> int | None:
    exponent = node.exponent
    if isinstance(exponent, Number) and exponent.value.denominator == 1:
        return exponent.value.numerator
    return None


def rebuild(node: Node, children: Sequence[Node]) -> Node:
    """The same operation on other children."""
    if all(map(is_, children, node.children)):
        return node
    match node:
        case Sum():
            return add(*children)
        case Product():
            return multiply(*children)
        case Power():
            return power(*children)
        case Call(name):
            return call(name, *children)
        case Comparison(_, relation):
            return Comparison(children[0], relation, children[1])
        case Logic(connective):
            return Logic(connective, tuple(children))
    count = len(children) // 2
    return Piecewise(tuple(children[:count]), tuple(children[count:]))


def substitute(tree: Node, value: Node) -> Node:
    """The tree with `value` in place of its variable."""
    return fold(
        tree, lambda node, parts: value if isinstance(node, Variable) else rebuild(node, parts)
    )

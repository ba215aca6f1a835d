"""A formula as a term of Coq, and the conditions under which that term means the formula.

Coq's functions are total: there 1/0 and ln(−1) are numbers. So a statement always goes with its
`requirements`. Nothing is written but numbers, the names in these tables, and checked variables.
"""

import re
from fractions import Fraction
from functools import reduce
from math import ceil, prod
from typing import TypeVar, cast

from verify.errors import NotShown
from verify.formula.numbers import rational_text
from verify.formula.text import ATOM, POWER, PRODUCT, SUM, Written, split, sum_of
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import applied
from verify.kernel.expr.real import enclose

Tree = TypeVar("Tree", bound=t.Node)

MAX_SIZE, MAX_EXPONENT = 2_000, 2_000

NAMES = {
    **{name: name for name in ("exp", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh")},
    **{name: f"arc{name[1:]}" for name in ("asin", "acos", "asinh", "acosh", "atanh")},
    "log": "ln",
    "abs": "Rabs",
    "sign": "signum",
    "min": "Rmin",
    "max": "Rmax",
}
RELATIONS = {"<": "<", "<=": "<=", ">": ">", ">=": ">=", "==": "=", "!=": "<>"}
TESTS = {
    "<": "below {0} {1}",
    "<=": "at_most {0} {1}",
    ">": "below {1} {0}",
    ">=": "at_most {1} {0}",
    "==": "equal {0} {1}",
    "!=": "negb (equal {0} {1})",
}
DOMAINS = {
    "log": ["0 < u"],
    "tan": ["cos(u) != 0"],
    "asin": ["0 <= 1 + u", "0 <= 1 - u"],
    "acos": ["0 <= 1 + u", "0 <= 1 - u"],
    "acosh": ["0 <= u - 1"],
    "atanh": ["0 < 1 + u", "0 < 1 - u"],
}
GREEK = (
    "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|rho|sigma|tau"
    "|phi|chi|psi|omega"
)
APPLICATION = POWER  # f x binds more tightly than a power, but is bracketed there for the reader


def without_gamma(tree: Tree) -> Tree:
    """Γ at half a whole number is written as its value, as in the factor of Student's density."""

    def combine(node: t.Node, parts: list[t.Node]) -> t.Node:
        match node:
            case t.Call("gamma", (t.Number(x),)) if x.denominator <= 2 and 0 < x < 200:
                value = t.number(prod(x - k for k in range(1, ceil(x))))
                return value if x.denominator == 1 else t.multiply(value, t.power(t.Pi(), t.HALF))
        return t.rebuild(node, parts)

    return cast(Tree, t.fold(tree, combine))


def term(tree: t.Node) -> str:
    return _written(tree).text


def argument(value: t.Node | Fraction | int) -> str:
    """A term that can follow a function."""
    tree = value if isinstance(value, t.Node) else t.number(value)
    return _written(tree).tight(ATOM)


def proposition(comparison: t.Comparison) -> str:
    return f"{term(comparison.left)} {RELATIONS[comparison.relation]} {term(comparison.right)}"


def conjunction(comparisons: list[t.Comparison]) -> str:
    return " /\\ ".join(map(proposition, comparisons)) or "True"


def variable(name: str) -> str:
    """A name that could be one of Coq's own takes a prime."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name):
        raise NotShown("the name of a variable is not one that Coq reads")
    return name if re.fullmatch(rf"([A-QS-Za-z]|{GREEK})(_?[0-9]+)?", name) else f"{name}'"


def _written(tree: t.Node) -> Written:
    if tree.size > MAX_SIZE:
        raise NotShown(f"a formula would have more than {MAX_SIZE:,} parts")
    return t.fold(tree, _write)


def _write(node: t.Node, parts: list[Written]) -> Written:
    match node:
        case t.Number(value):
            text = _numeral(value)
            return Written(text, SUM if value < 0 else PRODUCT if " " in text else ATOM)
        case t.Pi():
            return Written("PI")
        case t.Variable(name):
            return Written(variable(name))
        case t.Sum():
            return Written(sum_of(node, [part.text for part in parts]), SUM)
        case t.Product():
            return _product(*split(node, parts))
        case t.Power():
            return _power(node, *parts)
        case t.Call(name) if name in NAMES:
            if len(parts) == 1:
                return _apply(NAMES[name], *parts)
            return reduce(lambda a, b: _apply(NAMES[name], a, b), parts)
        case t.Comparison(_, relation):
            return Written(TESTS[relation].format(*(p.tight(ATOM) for p in parts)), APPLICATION)
        case t.Logic(connective):
            return reduce(lambda a, b: _apply(f"{connective}b", a, b), parts)
        case t.Piecewise(conditions):
            pairs = zip(parts[: len(conditions)], parts[len(conditions) :], strict=False)
            cases = "".join(f"if {test.text} then {value.text} else " for test, value in pairs)
            return Written(f"({cases}{parts[-1].text})")
        case t.Call(name):
            name = "erfc, in which Phi is written," if name == "erfc" else name
            raise NotShown(f"{name} is not an elementary function")
    raise NotShown("the formula has an integral or a sum")


def _numeral(value: Fraction | int) -> str:
    """Coq is slow to read a long exponent, and quick to raise 10 to it."""
    digits, _, exponent = (text := rational_text(value)).partition("e")
    if exponent and abs(n := int(exponent)) > 40:
        return f"{digits} {'*' if n > 0 else '/'} 10 ^ {abs(n)}"
    return text.replace("/", " / ")


def _apply(function: str, *parts: Written) -> Written:
    return Written(" ".join([function, *(part.tight(ATOM) for part in parts)]), APPLICATION)


def _product(coefficient: Fraction, above: list[Written], below: list[Written]) -> Written:
    top, bottom = _numeral(abs(coefficient.numerator)), str(coefficient.denominator % 1000)
    if coefficient.denominator >= 1000:
        top, bottom = _numeral(abs(coefficient)), "1"
    text = " * ".join([top] * (top != "1" or not above) + [f.tight(POWER) for f in above])
    text = " / ".join([text, *[bottom] * (bottom != "1"), *(f.tight(POWER) for f in below)])
    return Written(f"-{text}", SUM) if coefficient < 0 else Written(text, PRODUCT)


def _power(node: t.Power, base: Written, exponent: Written) -> Written:
    if (n := whole_power(node)) is None:
        return _apply("real_power" if reaches_zero(node) else "Rpower", base, exponent)
    if t.integer_exponent(node) is None:
        base = _apply("sqrt", base)
    if abs(n) > MAX_EXPONENT:
        raise NotShown(f"an exponent is above {MAX_EXPONENT:,}")
    raised = base if abs(n) == 1 else Written(f"{base.tight(ATOM)} ^ {abs(n)}", POWER)
    return raised if n >= 0 else Written(f"1 / {raised.tight(POWER)}", PRODUCT, raised)


def whole_power(node: t.Power) -> int | None:
    """The n for which this is the nth power of its base, or else of its base's square root."""
    p = node.exponent
    return p.value.numerator if isinstance(p, t.Number) and p.value.denominator <= 2 else None


def reaches_zero(node: t.Power) -> bool:
    """Whether the exponent is a positive constant, so that the base may be 0."""
    p = node.exponent
    return not p.varies and enclose(p, bits=256) > 0 and not is_positive(node.base)


def is_positive(tree: t.Node) -> bool:
    """Whether it is a constant above 0."""
    return not tree.varies and bool(enclose(tree, bits=256) > 0)


def requirements(tree: t.Node) -> list[t.Comparison]:
    """What gives each operation a value. In a branch that is not taken, it is 1 that is tested."""

    def combine(node: t.Node, parts: list[list[t.Comparison]]) -> list[t.Comparison]:
        found = []
        for k, part in enumerate(parts):
            found += [_if_reached(node, k, needed) for needed in part]
        return list(dict.fromkeys(found + [c for c in _own(node) if not _is_evident(c)]))

    return t.fold(tree, combine)


def _own(node: t.Node) -> list[t.Comparison]:
    texts, u = list[str](), node
    match node:
        case t.Power(u, exponent):
            if (n := t.integer_exponent(node)) is not None:
                texts = [] if n > 0 else ["u != 0"]
            elif reaches_zero(node):
                return [t.Comparison(t.ZERO, "<=", u), t.Comparison(t.ZERO, "<", exponent)]
            else:
                texts = ["0 < u"]
        case t.Call(name, (u,)):
            texts = DOMAINS.get(name, [])
    return [c for text in texts if isinstance(c := applied(text, u), t.Comparison)]


def _is_evident(c: t.Comparison) -> bool:
    if isinstance(c.left, t.Number) and isinstance(c.right, t.Number):
        gap = c.left.value - c.right.value
        return (gap > 0) - (gap < 0) in t.RELATIONS[c.relation]
    return False


def _if_reached(node: t.Node, k: int, needed: t.Comparison) -> t.Comparison:
    """A requirement of the kth child, which may be evaluated only if some conditions fail."""
    u = needed.left if needed.relation == "!=" else needed.right
    if isinstance(node, t.Piecewise):
        count = len(node.conditions)
        if count <= k < 2 * count:
            u = t.Piecewise(node.conditions[: k - count + 1], (*[t.ONE] * (k - count), u, t.ONE))
        elif k:
            u = t.Piecewise(node.conditions[: min(k, count)], (*[t.ONE] * min(k, count), u))
    elif isinstance(node, t.Logic) and k:
        earlier = t.Logic(node.connective, node.conditions[:k])
        u = t.Piecewise((earlier,), (u, t.ONE) if node.connective == "and" else (t.ONE, u))
    if needed.relation == "!=":
        return t.Comparison(u, "!=", t.ZERO)
    return t.Comparison(t.ZERO, needed.relation, u)

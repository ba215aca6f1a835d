"""The strict text of a formula, which has one reading. SPECIFICATION.md specifies it.

The syntax is checked first, so that bad text is refused at once. Then each pair of brackets, from
the inside out, becomes one operand, so that no recursion is needed.
"""

import re
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Any

from verify.errors import BadInput
from verify.kernel.expr import tree as t
from verify.kernel.expr.functions import FUNCTIONS, SWITCHES

MAX_LINKS, MAX_DEPTH = 800_000, 1000

TOKEN = re.compile(r"[0-9]+(?:\.[0-9]+)?(?:e-?[0-9]+)?|[^\W\d]\w*\(?|[<>=!]=|\S")
BOUND_NAME = re.compile(r",\s*([^\W\d]\w*)\s*(?=,)")  # whatever may be a bound variable
# In the shape of a phrase, n is an integer above 1, b a formula in brackets, x any other value, and
# c a condition in brackets. Each relation is <.
FACTOR = r"[nbx](\^[nb])?"
TERM = rf"{FACTOR}(\*{FACTOR})*(/{FACTOR})*"
SUM = rf"-?{TERM}([-+]{TERM})*"
TEST = rf"(c|{SUM}<{SUM})"
PHRASE = re.compile(rf"{SUM}|{TEST}((&{TEST})*|(\|{TEST})*)")
SHAPES = {**dict.fromkeys(t.RELATIONS, "<"), "and": "&", "or": "|", **{c: c for c in "+-*/^"}}
LEVELS = ("&|", "<", "+-", "*/", "^")  # the loosest first
INVERSES = {"-": t.negate, "/": lambda divisor: t.power(divisor, t.MINUS_ONE)}
ARGUMENTS = dict.fromkeys((*SWITCHES, "sqrt"), "x") | dict.fromkeys(t.BINDERS, "xxxx")
ARGUMENTS |= {name: "x" * len(function.arguments) for name, function in FUNCTIONS.items()}
ARGUMENTS |= {"min": "xx+", "max": "xx+", "piecewise": "(cx)+x?"}

Items = list[Any]  # each is a shape, with its operator or its operand


def decimal(text: str) -> Fraction:
    """The exact value of a decimal, refused before it is built if it would be too long."""
    mantissa, _, exponent = text.lower().partition("e")
    if len(text) > t.MAX_DIGITS + 1 or len(mantissa) + abs(int(exponent or 0)) > t.MAX_DIGITS + 1:
        raise BadInput(t.TOO_LONG)
    return Fraction(int(text)) if text.isdigit() else Fraction(text)


def formula(text: object, name: str, *variables: str) -> t.Node:
    """The tree of a certificate's field `name`, which may not be a condition."""
    try:
        if not isinstance(text, str):
            raise BadInput("it is not in quotes")
        if isinstance(tree := read(text, *variables), t.Comparison | t.Logic):
            raise BadInput("it is a condition")
    except BadInput as error:
        wanted = f'the certificate\'s "{name}" must be a formula in strict form'
        raise BadInput(f"{wanted}, but {error}") from None
    return tree


@lru_cache(maxsize=64)
def read(text: str, *variables: str) -> t.Node:
    """The tree of a formula or a condition in these variables, or BadInput."""
    links = 0  # ((a + b) + c) + d copies its terms at each bracket
    tokens = ["(", *TOKEN.findall(text), ")"]
    binds = any(f"{name}(" in text for name in t.BINDERS)
    bound = set(BOUND_NAME.findall(text)) - {"pi", "inf", *SHAPES} if binds else set()
    leaves: dict[str, t.Node] = {"pi": t.Pi()} | ({"inf": t.INFINITY} if binds else {})
    leaves |= {name: t.Variable(name) for name in (*variables, *bound)}
    for item, name, phrases in _brackets(tokens, leaves):
        item[1] = node = _apply(name, [_build(items) for items in phrases])
        if (links := links + len(node.children)) > MAX_LINKS:
            raise BadInput("its brackets are nested past the limit")
    if binds:
        t.require_finite(node)
        if strays := t.free_names(node) - set(variables):
            raise BadInput(f"{min(strays)[:30]!r} has no place outside its integral or sum")
    return node


def filled(text: str, /, *free: str, **values: t.Node) -> t.Node:
    """The tree of a formula, with these trees put for all its variables but the free ones."""
    return t.substitute(read(text, *free, *values), values)


def _brackets(tokens: list[str], leaves: dict[str, t.Node]) -> list[tuple[Any, str, list[Items]]]:
    """Each pair, inner ones first: the operand that it becomes, its function and its arguments."""
    known: dict[str, tuple[str, Any]] = {word: (shape, word) for word, shape in SHAPES.items()}
    known |= {name: ("x", leaf) for name, leaf in leaves.items()}
    opened: list[tuple[str, list[Items]]] = [("", [[]])]
    closed = []
    for token in tokens:
        if token[0] in "0123456789" and token not in known:
            known[token] = "n" if token.isdigit() and token > "1" else "x", t.number(decimal(token))
        if token == ",":
            opened[-1][1].append([])
        elif token in known:
            opened[-1][1][-1].append(known[token])
        elif token[-1] == "(":
            opened.append((token[:-1], [[]]))
            if len(opened) > MAX_DEPTH:
                raise BadInput("its brackets are nested past the limit")
        elif token == ")" and len(opened) > 1:
            name, phrases = opened.pop()
            item = [_shape(name, *["".join([s for s, _ in items]) for items in phrases]), None]
            opened[-1][1][-1].append(item)
            closed.append((item, name, phrases))
        else:
            raise BadInput(f"{token[:30]!r} has no place in it")
    if len(opened) > 1 or opened[0][1] != [[item]]:
        raise BadInput("its brackets are unbalanced")
    return closed


@lru_cache(maxsize=64)
def _shape(name: str, *phrases: str) -> str:
    """The shape of a pair of brackets, from those of the phrases in it; or BadInput."""
    if not all(map(PHRASE.fullmatch, phrases)):
        raise BadInput("an operator or a bracket is missing, or is out of place")
    shape = "".join("c" if "c" in phrase or "<" in phrase else "x" for phrase in phrases)
    if not name and len(phrases) == 1:
        return shape.replace("x", "b")
    if name not in ARGUMENTS or not re.fullmatch(ARGUMENTS[name], shape):
        raise BadInput(f"{name[:30]}(...) is no function, or has the wrong arguments")
    return "x"


def _apply(name: str, parts: list[t.Node]) -> t.Node:
    if name == "piecewise":
        parts += [t.UNDEFINED] * (1 - len(parts) % 2)
        return t.Piecewise(tuple(parts[:-1:2]), (*parts[1::2], parts[-1]))
    if name in t.BINDERS:
        return t.bind(name, *parts)
    if name == "sqrt":
        return t.power(parts[0], t.HALF)
    return t.call(name, *parts) if name else parts[0]


def _build(items: Items) -> t.Node:
    """Split a phrase at its loosest operators, and join the trees of its parts."""
    if len(items) < 2:
        return items[0][1] if items else t.ZERO  # there is nothing before a leading minus
    shapes = {shape for shape, _ in items}
    level = next(level for level in LEVELS if not shapes.isdisjoint(level))
    cuts = [k for k, (shape, _) in enumerate(items) if shape in level]
    operators, parts = [items[k][1] for k in cuts], [_build(items[: cuts[0]])]
    for operator, (start, end) in zip(operators, pairwise([*cuts, len(items)]), strict=True):
        part = _build(items[start + 1 : end])
        parts.append(INVERSES[operator](part) if operator in INVERSES else part)
    if level == "&|":
        return t.Logic(operators[0], tuple(parts))
    if level == "<":
        return t.Comparison(parts[0], operators[0], parts[1])
    return t.power(*parts) if level == "^" else (t.add if level == "+-" else t.multiply)(*parts)

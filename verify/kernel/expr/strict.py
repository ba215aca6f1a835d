"""The strict text of a formula, which has one reading. docs/certificates.md specifies it.

The syntax is checked first, so that bad text is refused at once. Then each pair of brackets, from
the inside out, becomes one operand, so that no recursion is needed.
"""

import re
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import Any

from verify.errors import BadInput
from verify.kernel.expr import tree as t
from verify.kernel.expr.functions import FUNCTIONS, SWITCHES

MAX_CHARACTERS, MAX_TOKENS, MAX_DEPTH = 8_000_000, 400_000, 1000

TOKEN = re.compile(r"[0-9]+(?:\.[0-9]+)?(?:e-?[0-9]+)?|[a-z]+\(?|[<>=!]=|\S")
# In the shape of a phrase, n is an integer above 1, b a formula in brackets, x any other value, and
# c a condition in brackets. Each relation is <.
FACTOR = r"[nbx](\^[nb])?"
TERM = rf"{FACTOR}(\*{FACTOR})*(/{FACTOR})*"
SUM = rf"-?{TERM}([-+]{TERM})*"
TEST = rf"(c|{SUM}<{SUM})"
PHRASE = re.compile(rf"{SUM}|{TEST}((&{TEST})*|(\|{TEST})*)")
SHAPES = {**dict.fromkeys(t.RELATIONS, "<"), "and": "&", "or": "|", **{c: c for c in "+-*/^,"}}
LEVELS = ("&|", "<", "+-", "*/", "^")  # the loosest first
ARGUMENTS = dict.fromkeys((*FUNCTIONS, *SWITCHES, "sqrt"), "x")
ARGUMENTS |= {"min": "xx+", "max": "xx+", "piecewise": "(cx)+x?"}

Items = list[Any]  # each is a shape, with its operator or its operand


def decimal(text: str) -> Fraction:
    """The exact value of a decimal, refused before it is built if it would be too long."""
    mantissa, _, exponent = text.lower().partition("e")
    if len(text) > t.MAX_DIGITS + 1 or len(mantissa) + abs(int(exponent or 0)) > t.MAX_DIGITS + 1:
        raise BadInput(t.TOO_LONG)
    return Fraction(int(text)) if text.isdigit() else Fraction(text)


@lru_cache(maxsize=64)
def read(text: str, *variables: str) -> t.Node:
    """The tree of a formula or a condition in these variables, or BadInput."""
    tokens = [match[0] for match in islice(TOKEN.finditer(text), MAX_TOKENS + 1)]
    if len(tokens) > MAX_TOKENS or len(text) > MAX_CHARACTERS:
        raise BadInput(
            f"it is past the limit of {MAX_TOKENS:,} symbols or {MAX_CHARACTERS:,} bytes"
        )
    links = 0  # ((a + b) + c) + d copies its terms at each bracket
    for item, name, phrases in _brackets(["(", *tokens, ")"], variables):
        item[1] = node = _apply(name, [_build(items) for items in phrases])
        if (links := links + len(node.children)) > 2 * MAX_TOKENS:
            raise BadInput("its brackets are nested past the limit")
    return node


def _brackets(tokens: list[str], variables: tuple[str, ...]) -> list[tuple[Any, str, list[Items]]]:
    """Each pair, inner ones first: the operand that it becomes, its function and its arguments."""
    known: dict[str, tuple[str, Any]] = {word: (shape, word) for word, shape in SHAPES.items()}
    known |= {"pi": ("x", t.Pi())} | {name: ("x", t.Variable(name)) for name in variables}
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


def is_condition(node: t.Node) -> bool:
    return isinstance(node, t.Comparison | t.Logic)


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
    if name == "sqrt":
        return t.power(parts[0], t.HALF)
    return t.call(name, *parts) if name else parts[0]


def _build(items: Items) -> t.Node:
    """Split a phrase at its loosest operators, and join the trees of its parts."""
    if len(items) < 2:
        return items[0][1] if items else t.ZERO  # there is nothing before a leading minus
    level = next(level for level in LEVELS if any([shape in level for shape, _ in items]))  # noqa: C419
    cuts = [k for k, (shape, _) in enumerate(items) if shape in level]
    first = _build(items[: cuts[0]])
    ends = zip(cuts, [*cuts[1:], len(items)], strict=True)
    rest = [(items[start][1], _build(items[start + 1 : end])) for start, end in ends]
    match rest[0]:
        case ("and" | "or") as connective, _:
            return t.Logic(connective, (first, *(part for _, part in rest)))
        case (("+" | "-"), _):
            return t.add(first, *(t.negate(part) if op == "-" else part for op, part in rest))
        case (("*" | "/"), _):
            return t.multiply(
                first, *(t.power(p, t.MINUS_ONE) if op == "/" else p for op, p in rest)
            )
        case "^", exponent:
            return t.power(first, exponent)
    return t.Comparison(first, *rest[0])

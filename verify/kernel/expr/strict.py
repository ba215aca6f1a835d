"""The strict text of a formula, which has one reading. docs/certificates.md specifies it.

Each closing bracket turns what it holds into one operand, so that no recursion is needed.
"""

import re
from fractions import Fraction
from functools import lru_cache
from typing import Any

from verify.errors import BadInput
from verify.kernel.expr import tree as t
from verify.kernel.expr.functions import FUNCTIONS, SWITCHES

MAX_TOKENS, MAX_DEPTH = 400_000, 1000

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

Items = list[tuple[str, Any]]  # a shape, with its operator or its operand


def decimal(text: str) -> Fraction:
    """The exact value of a decimal, refused before it is built if it would be too long."""
    mantissa, _, exponent = text.lower().partition("e")
    if len(text) > t.MAX_DIGITS + 1 or len(mantissa) + abs(int(exponent or 0)) > t.MAX_DIGITS + 1:
        raise BadInput(t.TOO_LONG)
    return Fraction(int(text)) if text.isdigit() else Fraction(text)


@lru_cache(maxsize=64)
def read(text: str, *variables: str) -> t.Node:
    """The tree of a formula or a condition in these variables, or BadInput."""
    if (
        len(tokens := TOKEN.findall(text[: 20 * MAX_TOKENS])) > MAX_TOKENS
        or text[20 * MAX_TOKENS :]
    ):
        raise BadInput(f"it is longer than {MAX_TOKENS:,} symbols, the limit")
    known: dict[str, tuple[str, Any]] = {word: (shape, word) for word, shape in SHAPES.items()}
    known |= {"pi": ("x", t.Pi())} | {name: ("x", t.Variable(name)) for name in variables}
    opened: list[tuple[str, list[Items]]] = [("", [[]])]  # a function's name, and its arguments
    links = 0  # ((a + b) + c) + d copies its terms at each bracket
    for token in tokens:
        if token[0] in "0123456789" and token not in known:
            known[token] = "n" if token.isdigit() and token > "1" else "x", t.number(decimal(token))
        if token == ",":
            opened[-1][1].append([])
        elif token in known:
            opened[-1][1][-1].append(known[token])
        elif token[-1] == "(":
            opened.append((token[:-1], [[]]))
        elif token == ")" and len(opened) > 1:
            name, node = opened[-1][0], _close(*opened.pop())
            opened[-1][1][-1].append(("c" if is_condition(node) else "x" if name else "b", node))
            links += len(node.children)
        else:
            raise BadInput(f"{token[:30]!r} has no place in it")
        if len(opened) > MAX_DEPTH or links > 2 * MAX_TOKENS:
            raise BadInput("its brackets are nested past the limit")
    if len(opened) > 1:
        raise BadInput("a bracket is never closed")
    return _close(*opened[0])


def is_condition(node: t.Node) -> bool:
    return isinstance(node, t.Comparison | t.Logic)


def _close(name: str, phrases: list[Items]) -> t.Node:
    if not all(PHRASE.fullmatch("".join([shape for shape, _ in items])) for items in phrases):
        raise BadInput("an operator or a bracket is missing, or is out of place")
    parts = [_build(items) for items in phrases]
    shape = "".join("c" if is_condition(part) else "x" for part in parts)
    if not name and len(parts) == 1:
        return parts[0]
    if name == "piecewise" and re.fullmatch("(cx)+x?", shape):
        parts += [t.UNDEFINED] * (1 - len(parts) % 2)
        return t.Piecewise(tuple(parts[:-1:2]), (*parts[1::2], parts[-1]))
    if name == "sqrt" and shape == "x":
        return t.power(parts[0], t.HALF)
    if name in (*FUNCTIONS, *SWITCHES) and re.fullmatch(
        "xx+" if name in ("min", "max") else "x", shape
    ):
        return t.call(name, *parts)
    raise BadInput(f"{name[:30]}(...) is no function, or has the wrong arguments")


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

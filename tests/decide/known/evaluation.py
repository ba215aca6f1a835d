"""The value of a formula's text, to 80 digits. Python parses the text, and does not run it."""

import ast
import operator
import re
from functools import lru_cache, reduce
from itertools import pairwise

import mpmath

mp = mpmath.mp.clone()
mp.dps = 80

NUMBER = re.compile(r"(?<![\w.])(\d+\.?\d*|\.\d+)(e[-+]?\d+)?")
CONSTANTS = {"pi": +mp.pi, "e": +mp.e}
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.And: operator.and_,
    ast.Or: operator.or_,
}
NAMED_AS_IN_MPMATH = "exp log sqrt cbrt sin cos tan atan sinh cosh tanh coth erf erfc erfi sign"
FUNCTIONS = {name: getattr(mp, name) for name in NAMED_AS_IN_MPMATH.split()} | {
    "abs": abs,
    "max": max,
    "min": min,
    "sigmoid": lambda x: 1 / (1 + mp.exp(-x)),
    "phi": lambda x, mean=0, sd=1: mp.npdf(x, mean, sd),
    "Phi": lambda x, mean=0, sd=1: mp.erfc((mean - x) / sd / mp.sqrt(2)) / 2,
    "laplace": lambda x, scale=1: mp.exp(-abs(x) / scale) / (2 * scale),
    "piecewise": lambda *xs: next(
        (v for c, v in zip(xs[::2], xs[1::2], strict=False) if c), xs[-1]
    ),
}


class Unreadable(Exception):
    """The text is not among those that this judge understands."""


@lru_cache(maxsize=2000)
def evaluate(text):
    """A number if the text is a constant, and otherwise a function of its variable."""
    quoted = NUMBER.sub(r"'\g<0>'", text).replace("^", "**")  # so that no decimal becomes a float
    try:
        return _meaning(ast.parse(quoted.strip(), mode="eval").body)
    except (SyntaxError, KeyError) as error:
        raise Unreadable(f"{text[:200]} ({error})") from None


def value_at(text, x):
    meaning = evaluate(text)
    return mp.mpmathify(meaning(mp.mpmathify(x)) if callable(meaning) else meaning)


def _meaning(node):
    match node:
        case ast.Constant(digits):
            return mp.mpf(digits)
        case ast.Name("y" | "mu"):
            return lambda x: x
        case ast.Name(name):
            return CONSTANTS[name]
        case ast.UnaryOp(op, operand):
            return _applied(OPERATORS[type(op)], [operand])
        case ast.BinOp(left, op, right):
            return _applied(OPERATORS[type(op)], [left, right])
        case ast.BoolOp(op, operands):
            return _applied(lambda *xs: reduce(OPERATORS[type(op)], xs), operands)
        case ast.Compare(first, ops, rest):
            tests = [OPERATORS[type(op)] for op in ops]
            return _applied(
                lambda *xs: all(
                    test(*pair) for test, pair in zip(tests, pairwise(xs), strict=True)
                ),
                [first, *rest],
            )
        case ast.Call(ast.Name(name), arguments):
            return _applied(FUNCTIONS[name], arguments)
    raise SyntaxError(f"it has a {type(node).__name__}")


def _applied(function, nodes):
    arguments = [_meaning(node) for node in nodes]
    if not any(map(callable, arguments)):
        return function(*arguments)
    return lambda x: function(*[a(x) if callable(a) else a for a in arguments])

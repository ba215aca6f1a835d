"""To and from sympy, node by node. No text is ever handed to sympy, which would run it."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import sympy

from verify.errors import BadInput
from verify.formula.names import NAMES, expand
from verify.formula.numbers import ReadFloat, as_printed
from verify.kernel.expr import tree as t
from verify.kernel.expr.functions import FUNCTIONS
from verify.kernel.expr.strict import read

CAPITALISED = {"abs": "Abs", "min": "Min", "max": "Max", "atom": "DiracDelta"}
CONNECTIVES = {"and": sympy.And, "or": sympy.Or}
SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<="}
SIGNS |= {"nonzero": "!="}
KINDS = {t.Integral: (sympy.Integral, {"real": True}), t.Summation: (sympy.Sum, {"integer": True})}
WRITTEN_OUT: dict[str, Callable[..., Any]] = {  # the functions for which sympy has no name
    "hyp0f1": lambda b, x: sympy.hyper([], [b], x),
    "hyp1f1": lambda a, b, x: sympy.hyper([a], [b], x),
    "hyp2f1": lambda a, b, c, x: sympy.hyper([a, b], [c], x),
    "hyperu": lambda a, b, x: sympy.exp(x) * sympy.meijerg([], [a - b + 1], [0, 1 - b], [], x),
    "dawson": lambda x: sympy.sqrt(sympy.pi) * sympy.exp(-(x**2)) * sympy.erfi(x) / 2,
    "voigt": lambda x, s, g: to_sympy(
        read(str(FUNCTIONS["voigt"].definition), *"usgi"), {"u": x, "s": s, "g": g, "i": sympy.I}
    ),
}


def to_sympy(
    tree: t.Node, variable: sympy.Symbol | str | dict[str, sympy.Symbol] = "y"
) -> sympy.Expr:
    """The formula in a real symbol, or in symbols by name. sympy simplifies: y/y becomes 1."""
    y = sympy.Symbol(variable, real=True) if isinstance(variable, str) else variable

    def combine(node: t.Node, parts: list[Any]) -> Any:
        match node:
            case t.Number(value):
                return sympy.Rational(value.numerator, value.denominator)
            case t.Sum():
                return sympy.Add(*parts)
            case t.Product():
                return sympy.Mul(*parts)
            case t.Power():
                return sympy.nan if node == t.UNDEFINED else sympy.Pow(*parts)
            case t.Call(name) if name in WRITTEN_OUT:
                return WRITTEN_OUT[name](*parts)
            case t.Bound(body, name, low, high):
                free = {child.name: part for child, part in zip(node.children, parts, strict=True)}  # type: ignore[attr-defined]
                kind, facts = KINDS[type(node)]
                x = (sympy.Dummy if name in map(str, parts) else sympy.Symbol)(name, **facts)
                ends = to_sympy(low, free), to_sympy(high, free)
                return kind(to_sympy(body, free | {name: x}), (x, *ends))
            case t.Infinity():
                return sympy.oo
            case t.Call(name):
                return getattr(sympy, CAPITALISED.get(name, name))(*parts)
            case t.Comparison(_, relation):
                return sympy.Rel(*parts, relation)
            case t.Logic(connective):
                return CONNECTIVES[connective](*parts)
            case t.Piecewise(conditions):
                count = len(conditions)
                return sympy.Piecewise(*zip(parts[count:], [*parts[:count], True], strict=True))
            case t.Variable(name) if isinstance(y, dict):
                return y[name]
        return sympy.pi if isinstance(node, t.Pi) else y

    return t.fold(tree, combine)


def from_sympy(
    expression: sympy.Expr, variable: str = "y", read_float: ReadFloat = as_printed
) -> t.Node:
    """The tree of an expression in one symbol, which must be called `variable`."""
    try:
        names = {str(s).replace("μ", "mu") for s in expression.free_symbols}
        if strangers := sorted(names - {variable}):
            raise BadInput(f"the formula must be in {variable} alone, but it has {strangers[0]}")
        return _tree(read_float, expression)
    except RecursionError:
        raise BadInput("the expression is nested too deeply") from None


def from_sympy_in(expression: Any) -> t.Node:
    """The tree of an expression or a relation in any symbols. Each stands for a real variable.

    What sympy assumes of a symbol, such as that it is positive, is no part of the tree.
    """
    if not isinstance(expression, sympy.Basic):
        raise BadInput(f"a {type(expression).__name__} is no sympy expression")
    try:
        symbols = expression.free_symbols
        for symbol in symbols:
            if type(symbol) not in (sympy.Symbol, sympy.Dummy) or symbol.is_real is False:
                raise BadInput(f"{symbol} is not a real variable")
            if not symbol.is_commutative:
                raise BadInput(f"{symbol} does not commute, so it is not a real variable")
        if len({str(symbol).replace("μ", "mu") for symbol in symbols}) < len(symbols):
            raise BadInput("two different symbols have the same name")
        return _tree(as_printed, expression)
    except RecursionError:
        raise BadInput("the expression is nested too deeply") from None


def declared_signs(expressions: list[Any]) -> list[t.Comparison]:
    """What sympy assumes of their symbols, as conditions. Anything but a sign is BadInput."""
    symbols = sorted({symbol for e in expressions for symbol in e.free_symbols}, key=str)
    conditions = []
    for symbol in symbols:
        fact = next((fact for fact in SIGNS if getattr(symbol, f"is_{fact}")), "real")
        plain = sympy.Symbol("x", **{fact: True}).assumptions0
        if not symbol.assumptions0.items() <= plain.items():
            raise BadInput(f"more than a sign is assumed of {symbol}, but a variable is any real")
        if fact in SIGNS:
            conditions.append(t.Comparison(from_sympy_in(symbol), SIGNS[fact], t.ZERO))
    return conditions


def _tree(read_float: ReadFloat, e: Any) -> t.Node:
    tree = partial(_tree, read_float)
    name = {"diracdelta": "atom"}.get(kind := type(e).__name__.lower(), kind)
    if not isinstance(e, sympy.Basic) or getattr(e, "is_Matrix", False):
        raise BadInput(f"sympy's {type(e).__name__} has no place in a formula")
    if e.is_Symbol:
        return t.Variable(str(e).replace("μ", "mu"))
    if e.is_Rational:
        return t.number(Fraction(int(e.p), int(e.q)))
    if e.is_Float:
        return read_float(repr(float(e)) if e == sympy.Float(float(e)) else str(e), e._prec)
    if e is sympy.pi or e is sympy.E:
        return t.Pi() if e is sympy.pi else t.call("exp", t.ONE)
    if isinstance(e, sympy.Heaviside):
        return tree(e.rewrite(sympy.Piecewise))
    if isinstance(e, sympy.Piecewise):
        cases = [case for case in e.args if case.cond is not sympy.true]
        last = e.args[-1].expr if len(cases) < len(e.args) else sympy.nan
        otherwise = t.UNDEFINED if last is sympy.nan else tree(last)
        values = (*(tree(case.expr) for case in cases), otherwise)
        return t.Piecewise(tuple(tree(case.cond) for case in cases), values)
    if e.is_Add:
        return t.add(*map(tree, e.as_ordered_terms()))
    if e.is_Mul:
        return t.multiply(*map(tree, e.args))
    if e.is_Pow:
        return t.power(tree(e.base), tree(e.exp))
    if e.is_Relational:
        return t.Comparison(tree(e.lhs), e.rel_op, tree(e.rhs))
    if isinstance(e, sympy.And | sympy.Or):
        return t.Logic(name, tuple(map(tree, e.args)))
    if isinstance(e, sympy.hyper) and (name := f"hyp{len(e.ap)}f{len(e.bq)}") in NAMES:
        return expand(name, list(map(tree, (*e.ap, *e.bq, e.argument))))
    if isinstance(e, sympy.Integral | sympy.Sum) and all(len(limit) == 3 for limit in e.limits):
        body, infinite = tree(e.function), {sympy.oo: t.INFINITY, -sympy.oo: t.MINUS_INFINITY}
        for limit in e.limits:
            if name == "sum" and not (limit[2] - limit[1] + 1).is_extended_nonnegative:
                raise BadInput("sympy negates a sum whose ends may be in the wrong order")
            body = expand(name, [body, *(infinite.get(part) or tree(part) for part in limit)])
        return body
    if name in NAMES and type(e) is getattr(sympy, type(e).__name__, None):
        return expand(name, list(map(tree, e.args)))
    raise BadInput(f"sympy's {type(e).__name__} has no place in a formula")

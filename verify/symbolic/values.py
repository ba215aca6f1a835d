"""The value of a constant expression: a rigorous ball wherever flint knows the functions."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import reduce
from operator import add, attrgetter, mul
from typing import Any

import sympy
from flint import acb, arb, fmpq
from sympy import Expr, Float, Rational
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

# Functions that sympy and flint call by one name. Their principal branches agree.
_FUNCTIONS = {"exp", "log", "sin", "cos", "tan", "cot", "sinh", "cosh", "tanh", "sech"}
_FUNCTIONS |= {"erf", "erfc", "erfi", "gamma", "conjugate"}
_REAL_FUNCTIONS = {"atan", "asin", "acos", "asinh"}
_PARTS: dict[str, Any] = {"Abs": abs, "re": attrgetter("real"), "im": attrgetter("imag")}
_KNOWN = {
    getattr(sympy, name): name
    for name in ("Add", "Mul", "Pow", *_PARTS, *_FUNCTIONS, *_REAL_FUNCTIONS)
}
_CONSTANTS = {
    sympy.I: lambda: acb(0, 1),
    sympy.pi: arb.pi,
    sympy.E: arb.const_e,
    sympy.EulerGamma: arb.const_euler,
}


class NoEnclosure(Exception):
    """The expression holds something that ball arithmetic does not cover here: args[0]."""


def to_exact(value: Any) -> Expr:
    """A number or sympy object with each float read as the decimal that it prints as.

    Text is refused, since sympy would run it as Python.
    """
    if isinstance(value, Fraction | fmpq):
        return Rational(int(value.numerator), int(value.denominator))
    try:
        expression = sympy.sympify(value, strict=True)
    except sympy.SympifyError:
        raise TypeError(f"expected a number or a sympy expression, not {value!r:.80}") from None
    if isinstance(expression, Expr) and not expression.is_Matrix:
        expression = _entrywise(expression)
    if not isinstance(expression, Expr) or expression.is_Matrix:
        raise TypeError(f"expected a number or a scalar expression, not {value!r:.80}")
    printed = {x: repr(float(x)) if x._prec <= 53 else str(x) for x in expression.atoms(Float)}
    return expression.xreplace({x: Rational(text) for x, text in printed.items()})


def _entrywise(expression: Expr) -> Expr:
    """Entries of a matrix symbol become complex symbols, and a sequence an unknown function."""
    if sized := [
        m for m in expression.atoms(sympy.MatrixSymbol) if not sympy.S(m.shape).free_symbols
    ]:
        explicit = {
            m: sympy.ImmutableMatrix(*m.shape, lambda i, j, m=m: sympy.Symbol(str(m[i, j])))
            for m in sized
        }
        expression = expression.xreplace(explicit).replace(
            lambda node: isinstance(node, sympy.Trace | sympy.Determinant | MatrixElement),
            lambda node: node.doit(),
        )
    return expression.replace(
        lambda node: isinstance(node, sympy.Indexed),
        lambda node: sympy.Function(node.base.name, **node.base.assumptions0)(*node.indices),
    )


def broken_assumptions(unknown: Expr, given: Expr) -> set[str]:
    """What a symbol or an unknown function is declared to be, and `given` is not known to be."""
    facts = unknown.assumptions0 if unknown.is_Symbol else unknown.func.default_assumptions
    return {k for k, v in facts.items() if v is not None and getattr(given, f"is_{k}") is not v}


def refuse_namesakes(symbols: Iterable[Expr], *expressions: Expr) -> None:
    """To sympy, two symbols of one name differ if their assumptions do. That is never meant."""
    present = set().union(*(expression.free_symbols for expression in expressions))
    for symbol in symbols:
        if any(str(other) == str(symbol) and other != symbol for other in present):
            advice = f"use {sympy.srepr(symbol)} throughout"
            raise ValueError(f"two different symbols are called {symbol}: {advice}")


def refuse_function_namesakes(expression: Expr) -> None:
    """Likewise for unknown functions."""
    names = [str(f) for f in {call.func for call in expression.atoms(AppliedUndef)}]
    if twice := sorted(name for name in names if names.count(name) > 1):
        raise ValueError(f"two different functions are called {twice[0]}: declare it once")


def enclosure(node: Expr, symbols: Mapping[Expr, acb]) -> acb:
    """An expression's value at the working precision, for all values of its symbols in balls."""
    if node.is_Rational:
        return acb(fmpq(node.p, node.q))
    if node in symbols:
        return symbols[node]
    if (name := _KNOWN.get(type(node))) is None:
        if node in _CONSTANTS:
            return acb(_CONSTANTS[node]())
        raise NoEnclosure(node)
    first, *rest = [enclosure(argument, symbols) for argument in node.args]
    if name in ("Add", "Mul"):
        return reduce(add if name == "Add" else mul, rest, first)
    if name == "Pow":
        return first ** (int(node.exp) if node.exp.is_Integer else rest[0])
    if name in _PARTS:
        return acb(_PARTS[name](first))
    if rest or (name in _REAL_FUNCTIONS and not first.imag.is_zero()):
        raise NoEnclosure(node)
    return acb(getattr(first.real if name in _REAL_FUNCTIONS else first, name)())

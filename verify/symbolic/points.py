"""Concrete cases of a general statement: numbers for its symbols, atoms for its measures."""

import random
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import sympy
from sympy import Add, Dummy, Expr, Function, Lambda, Rational, Symbol, exp
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.core.function import AppliedUndef

from verify.symbolic.measure import Against
from verify.symbolic.printing import one_line

_SIMPLE = [Rational(text) for text in ("1", "2", "-1", "1/2", "0", "3", "-3/2", "5", "-4")]
_FAR = [Rational(text) for text in ("1/10", "12", "-12", "1/1000", "-1/1000", "101", "-101", "1e4")]


class Case(NamedTuple):
    """A value for each symbol, a formula for each unknown function, atoms for each measure."""

    numbers: dict[Symbol, Rational]
    functions: dict[Expr, Lambda]
    measures: dict[str, list[tuple[Rational, ...]]]

    def apply(self, expression: Expr) -> Expr:
        for function, formula in self.functions.items():
            expression = expression.subs(function, formula).doit(integrals=False)
        expression = expression.replace(lambda node: isinstance(node, Against), self._average)
        binds = expression.has(sympy.Derivative, ExprWithLimits, sympy.Limit, sympy.Subs)
        return expression.subs(self.numbers) if binds else expression.xreplace(self.numbers)

    def _average(self, integral: Against) -> Expr:
        integrand, variables, name = integral.args
        atoms = self.measures[name.name]
        values = (integrand.xreplace(dict(zip(variables, atom, strict=True))) for atom in atoms)
        return Add(*values) / len(atoms)

    def __str__(self) -> str:
        parts = [f"{one_line(symbol)} = {value}" for symbol, value in self.numbers.items()]
        parts += [
            f"{function}({', '.join(map(one_line, formula.variables))}) = {one_line(formula.expr)}"
            for function, formula in self.functions.items()
        ]
        for name, atoms in self.measures.items():
            places = ", ".join(str(atom[0] if len(atom) == 1 else atom) for atom in atoms)
            parts.append(f"{name} = equal atoms at {places}")
        return ", ".join(parts)


def cases(
    *expressions: Expr, count: int, far: bool = True, exceptional: bool = False
) -> Iterator[Case]:
    """Cases that respect each symbol's assumptions, simple ones first, the same on every run.

    The `exceptional` ones, which come last, are where some part of an expression vanishes.
    """
    symbols = sorted(set().union(*(e.free_symbols for e in expressions)), key=str)
    calls = sorted(set().union(*(e.atoms(AppliedUndef) for e in expressions)), key=str)
    integrals = sorted(set().union(*(e.atoms(Against) for e in expressions)), key=str)
    ranges = {integral.args[2].name: integral.args[1] for integral in integrals}
    functions = {call.func: _formula(len(call.args), k) for k, call in enumerate(calls)}
    pool = _SIMPLE + _FAR if far else _SIMPLE
    values = {s: _allowed(s, pool) for s in [*symbols, *(v for vs in ranges.values() for v in vs)]}
    if not all(values.values()):
        return
    chance = random.Random(0)
    measures = {
        name: [
            tuple(values[v][(k + 3 * i + 4 * m) % len(values[v])] for i, v in enumerate(variables))
            for k in range(3)
        ]
        for m, (name, variables) in enumerate(ranges.items())
    }
    # One symbol runs through its list; several are drawn from a part of theirs that widens.
    if len(symbols) == 1:
        points = [{symbols[0]: x} for x in values[symbols[0]][:count]]
    else:
        indices = range(count if symbols else 1)
        points = [{s: chance.choice(values[s][: 3 + i]) for s in symbols} for i in indices]
    if exceptional:
        points += [points[0] | {s: x} for s in symbols for x in _zeros(s, points[0], expressions)]
    for numbers in points:
        yield Case(numbers, functions, measures)


def _allowed(symbol: Symbol, numbers: Iterable[Expr]) -> list[Expr]:
    facts = symbol.assumptions0.items()
    return [x for x in numbers if all(getattr(x, f"is_{k}") is v for k, v in facts)]


def _zeros(symbol: Symbol, point: dict[Symbol, Expr], expressions: Iterable[Expr]) -> list[Expr]:
    others = {s: x for s, x in point.items() if s != symbol}
    parts = {part.xreplace(others) for e in expressions for part in e.atoms(Add, Symbol, Function)}
    zeros = set()
    for part in parts:
        if part.free_symbols == {symbol}:
            with suppress(NotImplementedError):
                zeros.update(sympy.solve(part, symbol))
    return _allowed(symbol, sorted(zeros, key=str))


def _formula(arity: int, index: int) -> Lambda:
    """A smooth positive function with no symmetry, and a different one for each index."""
    xs = [Dummy(f"x{k + 1}" if arity > 1 else "x") for k in range(arity)]
    return Lambda(tuple(xs), exp(sum(x / (k + index + 2) for k, x in enumerate(xs))) + xs[0] ** 2)

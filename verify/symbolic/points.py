"""Concrete cases of a general statement: numbers for its symbols, atoms for its measures."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

from sympy import Add, Derivative, Dummy, Expr, Lambda, Limit, Rational, Subs, Symbol, exp
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.core.function import AppliedUndef

from verify.symbolic.measure import Against
from verify.symbolic.printing import one_line

_SIMPLE = [Rational(text) for text in ("1", "2", "-1", "1/2", "0", "3", "-3/2", "5", "-4", "1/10")]
_FAR = [Rational(text) for text in ("12", "-12", "1/1000", "-1/1000", "101", "-101")]


@dataclass(frozen=True)
class Case:
    """A value for each symbol, a formula for each unknown function, atoms for each measure."""

    numbers: dict[Symbol, Rational]
    functions: dict[Expr, Lambda]
    measures: dict[str, list[tuple[Rational, ...]]]

    def apply(self, expression: Expr) -> Expr:
        for function, formula in self.functions.items():
            expression = expression.subs(function, formula).doit(integrals=False)
        expression = expression.replace(lambda node: isinstance(node, Against), self._average)
        binds = expression.has(Derivative, ExprWithLimits, Limit, Subs)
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


def cases(*expressions: Expr, count: int) -> Iterator[Case]:
    """Cases that respect each symbol's assumptions, simple ones first, the same on every run."""
    symbols = sorted(set().union(*(e.free_symbols for e in expressions)), key=str)
    calls = sorted(set().union(*(e.atoms(AppliedUndef) for e in expressions)), key=str)
    integrals = sorted(set().union(*(e.atoms(Against) for e in expressions)), key=str)
    ranges = {integral.args[2].name: integral.args[1] for integral in integrals}
    functions = {call.func: _formula(len(call.args), k) for k, call in enumerate(calls)}
    values = {s: _allowed(s) for s in [*symbols, *(v for vs in ranges.values() for v in vs)]}
    if not all(values.values()):
        return
    chance = random.Random(0)
    for index in range(count if symbols else 1):
        # One symbol runs through its list; several are drawn from a part of theirs that widens.
        numbers = {
            s: values[s][index % len(values[s])]
            if len(symbols) == 1
            else chance.choice(values[s][: 3 + index])
            for s in symbols
        }
        measures = {
            name: [
                tuple(values[v][(k + 3 * i) % len(values[v])] for i, v in enumerate(vs))
                for k in range(3)
            ]
            for name, vs in ranges.items()
        }
        yield Case(numbers, functions, measures)


def _allowed(symbol: Symbol) -> list[Rational]:
    facts = symbol.assumptions0.items()
    return [x for x in _SIMPLE + _FAR if all(getattr(x, f"is_{k}") is v for k, v in facts)]


def _formula(arity: int, index: int) -> Lambda:
    """A smooth positive function with no symmetry, and a different one for each index."""
    xs = [Dummy(f"x{k + 1}" if arity > 1 else "x") for k in range(arity)]
    return Lambda(tuple(xs), exp(sum(x / (k + index + 2) for k, x in enumerate(xs))) + xs[0] ** 2)

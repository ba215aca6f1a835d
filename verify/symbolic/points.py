"""Concrete cases of a general statement: numbers for its symbols, atoms for its measures."""

import random
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

import sympy
from sympy import Add, Dummy, Expr, Lambda, Rational, Symbol, exp
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.core.function import AppliedUndef

from verify.formula.wording import Text, joined, say
from verify.symbolic.approximation import value
from verify.symbolic.kinds import outermost
from verify.symbolic.measure import Against
from verify.symbolic.printing import shown
from verify.symbolic.values import broken_assumptions

Region = tuple[Expr, ...]  # comparisons, all of which hold

_DRAWS = 400  # more than are asked for, since many fall outside the region
_SIMPLE = [Rational(text) for text in ("1", "2", "-1", "1/2", "0", "3", "-3/2", "5", "-4")]
_FAR = [Rational(text) for text in ("1/10", "12", "-12", "1/1000", "-1/1000", "101", "-101", "1e4")]


class Case(NamedTuple):
    """A value for each symbol, a formula for each unknown function, atoms for each measure."""

    numbers: dict[Symbol, Rational]
    functions: dict[Expr, Lambda]
    measures: dict[tuple[Expr, ...], list[tuple[Rational, ...]]]

    def apply(self, expression: Expr) -> Expr:
        for function, formula in self.functions.items():
            expression = expression.replace(function, formula).doit(integrals=False)
        if expression.has(sympy.Derivative, ExprWithLimits, sympy.Limit, sympy.Subs):
            averaged = expression.replace(lambda x: isinstance(x, Against), self._average)
            return averaged.subs(self.numbers)
        return self._filled(expression, self.numbers)

    def is_in(self, region: Region) -> bool:
        for condition in region:
            gap = self.apply(condition.lhs) - self.apply(condition.rhs)
            if not gap.is_Rational:
                found = value(gap)
                if not found or not found.ball.imag.is_zero() or found.ball.contains(0):
                    return False
                gap = sympy.S.One if found.ball.real > 0 else sympy.S.NegativeOne
            if not condition.func(gap, 0):
                return False
        return True

    def _filled(self, expression: Expr, numbers: dict[Symbol, Rational]) -> Expr:
        """Numbers go in before the measures are summed, which spares sympy the algebra."""
        averages = {x: self._average(x, numbers) for x in outermost(expression, Against)}
        return expression.xreplace(numbers | averages)

    def _average(self, integral: Against, numbers: dict[Symbol, Rational] | None = None) -> Expr:
        integrand, variables, label = integral.args
        atoms = [dict(zip(variables, at, strict=True)) for at in self.measures[variables, label]]
        return Add(*(self._filled(integrand, (numbers or {}) | at) for at in atoms)) / len(atoms)

    @property
    def text(self) -> Text:
        parts = [say("${} = {}$", shown(x), str(number)) for x, number in self.numbers.items()]
        for function, formula in self.functions.items():
            parts.append(say("${} = {}$", shown(function(*formula.variables)), shown(formula.expr)))
        for (_, label), atoms in self.measures.items():
            places = ", ".join(str(atom[0] if len(atom) == 1 else atom) for atom in atoms)
            parts.append(say("${}$ = equal atoms at ${}$", label.name, places))
        return joined(", ", parts)


def cases(
    *expressions: Expr,
    count: int,
    far: bool = True,
    exceptional: bool = False,
    landmarks: bool = False,
    region: Region = (),
) -> Iterator[Case]:
    """Cases in the region that respect every assumption, simple ones first, the same on every run.

    The `exceptional` ones, which come last, are where a polynomial in an expression vanishes.
    `landmarks` adds numbers near those that are written in the expressions.
    """
    whole = sympy.Tuple(*expressions, *region)
    symbols = sorted(whole.free_symbols, key=str)
    calls = sorted(whole.atoms(AppliedUndef), key=str)
    ranges = sorted({part.args[1:] for part in whole.atoms(Against)}, key=sympy.default_sort_key)
    functions = {call.func: _formula(call, k) for k, call in enumerate(calls)}
    pool = [*_SIMPLE, *_near(*region), *_FAR * far, *_near(*expressions * landmarks)]
    variables = [*symbols, *(v for vs, _ in ranges for v in vs)]
    values = {s: _allowed(s, dict.fromkeys(pool)) for s in variables}
    if not all(values.values()) or None in functions.values():
        return
    chance = random.Random(0)
    measures = {
        (vs, label): [
            tuple(values[v][(k + 3 * i + 4 * m) % len(values[v])] for i, v in enumerate(vs))
            for k in range(3)
        ]
        for m, (vs, label) in enumerate(ranges)
    }
    # One symbol runs through its list; several are drawn from a part of theirs that widens.
    points: Iterable[dict[Symbol, Expr]]
    if len(symbols) == 1:
        points = ({symbols[0]: x} for x in values[symbols[0]])
    else:
        indices = range(count + _DRAWS * bool(region) if symbols else 1)
        points = ({s: chance.choice(values[s][: 3 + i]) for s in symbols} for i in indices)
    first = None
    drawn = (Case(numbers, functions, measures) for numbers in points)
    for case in islice((case for case in drawn if case.is_in(region)), count):
        first = first or case
        yield case
    if exceptional and first:
        for s in symbols:
            for x in _zeros(s, first.numbers, expressions):
                if (case := first._replace(numbers=first.numbers | {s: x})).is_in(region):
                    yield case


def _near(*expressions: Expr) -> list[Expr]:
    """The numbers in the expressions, with their negatives, neighbours and midpoints."""
    written = sorted({abs(x) for e in expressions for x in e.atoms(Rational) if abs(x) < 10**9})
    middles = [(a + b) / 2 for a, b in pairwise(written)]
    near = [y for x in written for y in (x, x // 1 + 1, x // 1 - 1, 2 * x + 1, x / 2)]
    return [sign * x for x in [*middles, *near] for sign in (1, -1)]


def _allowed(symbol: Symbol, numbers: Iterable[Expr]) -> list[Expr]:
    return [x for x in numbers if _respects(symbol, x)]


@lru_cache(maxsize=4096)
def _respects(symbol: Symbol, number: Expr) -> bool:
    return not broken_assumptions(symbol, number)


def _zeros(symbol: Symbol, point: dict[Symbol, Expr], expressions: Iterable[Expr]) -> list[Expr]:
    others = {s: x for s, x in point.items() if s != symbol}
    parts = {part.xreplace(others) for e in expressions for part in e.atoms(Add, Symbol)}
    for part in list(parts):  # what multiplies a bound variable, as n − 17 does in nx − 17x
        bound = part.free_symbols - {symbol}
        if bound and part.has(symbol) and part.is_polynomial(*bound):
            parts.update(sympy.Poly(part, *sorted(bound, key=str)).coeffs())
    zeros = set()
    for part in parts:
        if part.free_symbols == {symbol} and part.is_polynomial(symbol):
            zeros.update(sympy.roots(part, symbol, cubics=False, quartics=False))
    return _allowed(symbol, sorted(zeros, key=str))


def _formula(call: AppliedUndef, index: int) -> Lambda | None:
    """A smooth function with the declared sign and no symmetry, and another for each index."""
    arity = len(call.args)
    xs = [Dummy(f"x{k + 1}" if arity > 1 else "x", real=True) for k in range(arity)]
    shape = exp(sum(x / (k + index + 2) for k, x in enumerate(xs))) + sum(x**2 for x in xs[:1])
    formulas = (sign * f for f in (shape, sympy.S(index + 2), sympy.S.Zero) for sign in (1, -1))
    return next((Lambda(tuple(xs), f) for f in formulas if not broken_assumptions(call, f)), None)

"""Identities: proved by algebra, or refuted by a concrete case."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import sympy
from sympy import Expr
from sympy.matrices.expressions.matexpr import MatrixElement

from verify.claims.evidence import Evidence, Level, Outcome, all_of
from verify.symbolic.approximation import Value, value
from verify.symbolic.mutations import slips
from verify.symbolic.points import cases
from verify.symbolic.printing import one_line
from verify.symbolic.proofs import is_zero
from verify.symbolic.values import refuse_namesakes, to_exact

Values = Mapping[Any, Any] | None  # for some of the symbols

LONGEST_FORMULA = 700
ALL_CASES = 40
ROUNDING = 1e-14
_PIECES = (sympy.Piecewise, sympy.Max, sympy.Min, sympy.sign, sympy.floor, sympy.Heaviside)


def identity(left: Any, right: Any, says: str = "", at: Values = None) -> Evidence:
    """Both sides are equal for all values of their symbols at which they are defined.

    Numbers are tried before algebra, so that a wrong integral from sympy cannot pass unseen.
    """
    if any(getattr(side, "is_Matrix", False) for side in (left, right)):
        return all_of((identity(a, b, at=at) for a, b in _entries(left, right)), says)
    rounded = _has_float(left) or _has_float(right)
    left, right = substitute(left, right, at)

    def mutants() -> Iterator[tuple[str, Evidence]]:
        mutated, kept = (left, right) if right == 0 else (right, left)
        for name, slip in slips(mutated):
            yield name, _judge(kept, slip, rounded=False)

    step = replace(_judge(left, right, rounded), says=says, mutants=mutants)
    if rounded and left.is_number and right.is_number:
        return replace(step, level=Level.NUMERICAL, instance=True)
    return replace(step, instance=step.instance or is_a_point(at))


def _entries(left: Any, right: Any) -> Iterator[tuple[Any, Any]]:
    try:
        a, b = (sympy.Matrix(side) for side in (left, right))
    except (TypeError, ValueError):
        raise TypeError("both sides must be matrices, of a known size") from None
    if a.shape != b.shape:
        raise ValueError(f"the two sides have shapes {a.shape} and {b.shape}")
    entries = sorted((a - b).atoms(MatrixElement) | a.atoms(MatrixElement), key=str)
    names = {entry: sympy.Symbol(str(entry), real=True) for entry in entries}
    return zip(a.xreplace(names), b.xreplace(names), strict=True)


def _has_float(side: Any) -> bool:
    return side.has(sympy.Float) if isinstance(side, sympy.Basic) else isinstance(side, float)


def substitute(left: Any, right: Any, at: Values) -> tuple[Expr, Expr]:
    """Both sides as exact expressions, at the point."""
    left, right = to_exact(left), to_exact(right)
    point = {to_exact(symbol): to_exact(number) for symbol, number in (at or {}).items()}
    refuse_namesakes([*point, *left.free_symbols, *right.free_symbols], left, right)
    if not point:
        return left, right
    return left.subs(point, simultaneous=True), right.subs(point, simultaneous=True)


def is_a_point(at: Values) -> bool:
    """Whether a symbol is given a number, which leaves an instance of the statement."""
    return any(to_exact(number).is_number for number in (at or {}).values())


def _judge(left: Expr, right: Expr, rounded: bool) -> Evidence:
    text, latex = display(left, "=", "=", right)
    if left == right and latex:  # sympy has already simplified one into the other
        text = f"both sides come to {one_line(left)}"
        latex = rf"\text{{both sides come to }} {sympy.latex(left)}"
    if left.has(sympy.nan, sympy.zoo) or right.has(sympy.nan, sympy.zoo):
        return Evidence(Outcome.NOT_SHOWN, Level.SYMBOLIC, f"a side is undefined: {text}")
    # Where a formula has pieces, a few cases say little about the rest.
    first = ALL_CASES if left.has(*_PIECES) or right.has(*_PIECES) else 3
    if (refutation := _counterexample(left, right, first, rounded)) is not None:
        return refutation
    if left == right or is_zero(left - right):
        return Evidence(Outcome.TRUE, Level.SYMBOLIC, text, latex=latex, instance=False)
    if (refutation := _counterexample(left, right, ALL_CASES, rounded)) is not None:
        return refutation
    found = f"neither proved nor refuted: {text}"
    if loose := sorted(str(s) for s in (left - right).free_symbols if not s.is_real):
        found += f". If {', '.join(loose)} is meant to be real, declare it so"
    return Evidence(Outcome.NOT_SHOWN, Level.SYMBOLIC, found, latex=latex)


def _counterexample(left: Expr, right: Expr, count: int, rounded: bool) -> Evidence | None:
    for case in cases(left, right, count=count, exceptional=count == ALL_CASES):
        a, b = case.apply(left), case.apply(right)
        gap = value(a - b)
        if not gap or gap.ball.contains(0):
            continue
        size = value(a)
        if rounded and size and abs(gap.ball) < ROUNDING * abs(size.ball):
            found = "the sides differ by a float's rounding: write Rational(1, 3), or use close()"
            return Evidence(Outcome.NOT_SHOWN, Level.NUMERICAL, found)
        # Quadrature can be wrong too. It refutes nothing if this case's closed form agrees.
        if not gap.rigorous and (closed := value((a - b).doit())) and closed.ball.contains(0):
            continue
        place = f"counterexample: at {case}, " if str(case) else ""
        found = f"{place}the left side is {size} and the right side is {value(b)}"
        return Evidence(Outcome.FALSE, level_of(gap), f"{found} (they differ by {gap})")
    return None


def level_of(found: Value) -> Level:
    return Level.CERTIFIED if found.rigorous else Level.NUMERICAL


def display(left: Expr, sign: str, latex_sign: str, right: Expr) -> tuple[str, str]:
    """A relation as plain text and as LaTeX. One too long to read is cut short."""
    text = f"{one_line(left)} {sign} {one_line(right)}"
    if len(text) > LONGEST_FORMULA:
        return f"{text[: LONGEST_FORMULA // 2]} … ({len(text)} characters in all)", ""
    return text, f"{sympy.latex(left)} {latex_sign} {sympy.latex(right)}"

"""Identities: proved by algebra, or refuted by a concrete case."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import sympy
from sympy import Expr, MatrixBase

from verify.claims.evidence import Evidence, Level, Outcome, all_of
from verify.symbolic.approximation import value
from verify.symbolic.mutations import slips
from verify.symbolic.points import cases
from verify.symbolic.printing import one_line
from verify.symbolic.proofs import is_zero
from verify.symbolic.values import exact

LONGEST_FORMULA = 700


def identity(
    left: Any, right: Any, says: str = "", at: Mapping[Any, Any] | None = None
) -> Evidence:
    """Both sides are equal for all values of their symbols at which they are defined.

    Numbers are tried before algebra, so that a wrong integral from sympy cannot pass unseen.
    """
    if isinstance(left, MatrixBase) and isinstance(right, MatrixBase):
        if left.shape != right.shape:
            raise ValueError(f"the two sides have shapes {left.shape} and {right.shape}")
        return all_of((identity(a, b, at=at) for a, b in zip(left, right, strict=True)), says)
    left, right = (substitute(side, at) for side in (left, right))

    def mutants() -> Iterator[tuple[str, Evidence]]:
        mutated, kept = (left, right) if right == 0 else (right, left)
        for name, slip in slips(mutated):
            yield name, _judge(kept, slip)

    return replace(_judge(left, right), says=says, mutants=mutants)


def substitute(expression: Any, at: Mapping[Any, Any] | None) -> Expr:
    point = {symbol: exact(number) for symbol, number in (at or {}).items()}
    return exact(expression).subs(point, simultaneous=True) if point else exact(expression)


def _judge(left: Expr, right: Expr) -> Evidence:
    text, latex = display(left, "=", "=", right)
    if not all(isinstance(side, Expr) for side in (left, right)):
        raise TypeError("identity() takes the two sides, as in identity(a, b), not a == b")
    if left.has(sympy.nan, sympy.zoo) or right.has(sympy.nan, sympy.zoo):
        return Evidence(Outcome.NOT_SHOWN, Level.SYMBOLIC, f"a side is undefined in {text}")
    if (refutation := _counterexample(left, right, count=3)) is not None:
        return refutation
    if left == right or is_zero(left - right):
        return Evidence(Outcome.TRUE, Level.SYMBOLIC, text, latex=latex, instance=False)
    if (refutation := _counterexample(left, right, count=40)) is not None:
        return refutation
    found = f"neither proved nor refuted: {text}"
    if loose := sorted(str(s) for s in (left - right).free_symbols if not s.is_real):
        found += f". If {', '.join(loose)} is meant to be real, declare it so"
    return Evidence(Outcome.NOT_SHOWN, Level.SYMBOLIC, found, latex=latex)


def _counterexample(left: Expr, right: Expr, count: int) -> Evidence | None:
    for case in cases(left, right, count=count):
        a, b = case.apply(left), case.apply(right)
        gap = value(a - b)
        if gap and not gap.ball.contains(0):
            # Quadrature can be wrong too. It refutes nothing if this case's closed form agrees.
            if not gap.rigorous and (closed := value((a - b).doit())) and closed.ball.contains(0):
                found = f"quadrature and sympy's closed form disagree by {gap} at {case}"
                return Evidence(Outcome.NOT_SHOWN, Level.NUMERICAL, found)
            place = f"counterexample: at {case}, " if str(case) else ""
            found = f"{place}the left side is {value(a)} and the right side is {value(b)}"
            level = Level.CERTIFIED if gap.rigorous else Level.NUMERICAL
            return Evidence(Outcome.FALSE, level, f"{found} (they differ by {gap})")
    return None


def display(left: Expr, sign: str, latex_sign: str, right: Expr) -> tuple[str, str]:
    """A relation as plain text and as LaTeX. One too long to read is cut short."""
    text = f"{one_line(left)} {sign} {one_line(right)}"
    if len(text) > LONGEST_FORMULA:
        return f"{text[: LONGEST_FORMULA // 2]} … ({len(text)} characters in all)", ""
    return text, f"{sympy.latex(left)} {latex_sign} {sympy.latex(right)}"

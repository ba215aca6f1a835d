"""Identities: proved by algebra, or refuted by a concrete case."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any

import sympy
from sympy import Expr

from verify.claims.evidence import Evidence, Level, Outcome, all_of, counted
from verify.claims.proving import by_prover
from verify.claims.relations import Relation, Values, Where, level_of, refuting, relate
from verify.formula.wording import say
from verify.symbolic.approximation import value
from verify.symbolic.calculus import closed_form
from verify.symbolic.kinds import JUMPS
from verify.symbolic.mutations import slips
from verify.symbolic.points import cases
from verify.symbolic.proofs import is_zero
from verify.symbolic.regions import sharpened

ALL_CASES = 40
ROUNDING = 1e-14
_IRREGULAR = (*JUMPS, sympy.Max, sympy.Min, sympy.Limit)


@counted
def identity(
    left: Any, right: Any, says: str = "", at: Values = None, *, where: Where = None
) -> Evidence:
    """Both sides are equal for all values of their symbols at which they are defined.

    Numbers are tried before algebra, so that a wrong integral from sympy cannot pass unseen.
    """
    if any(getattr(side, "is_Matrix", False) for side in (left, right)):
        return _of_matrices(left, right, says, at, where)
    rounded = _has_float(left) or _has_float(right)
    relation, step = relate(left, "=", right, at, where, partial(_judge, rounded=rounded))

    def mutants() -> Iterator[tuple[str, Evidence]]:
        side = "left" if relation.right == 0 else "right"
        for name, slip in slips(getattr(relation, side), relation.region):
            yield name, replace(relation, **{side: slip}).judged(_judge)

    step = replace(step, says=says, mutants=mutants)
    if rounded and relation.left.is_number and relation.right.is_number:
        return replace(step, level=Level.NUMERICAL, instance=True, at_point=False)
    return step


def _of_matrices(left: Any, right: Any, says: str, at: Values, where: Where) -> Evidence:
    if not all(size.is_Integer for x in (left, right) for size in sympy.S(getattr(x, "shape", ()))):
        found = "neither proved nor refuted: a matrix of symbolic size is not understood. Give one"
        return Evidence(Outcome.NOT_SHOWN, Level.SYMBOLIC, found, says)
    try:
        a, b = (sympy.Matrix(side) for side in (left, right))
    except (TypeError, ValueError):
        raise TypeError("both sides must be matrices, of a known size") from None
    if a.shape != b.shape:
        raise ValueError(f"the two sides have shapes {a.shape} and {b.shape}")
    entries = (
        identity(a[i, j], b[i, j], f"Entry ({i + 1}, {j + 1})", at, where=where)
        for i in range(a.rows)
        for j in range(a.cols)
    )
    return all_of(entries, says)


def _has_float(side: Any) -> bool:
    return side.has(sympy.Float) if isinstance(side, sympy.Basic) else isinstance(side, float)


def _judge(relation: Relation, rounded: bool = False) -> Evidence:
    left, right, region = relation.left, relation.right, relation.region
    # Where a formula has pieces, a limit or a large number, a few cases say little about the rest.
    sides = sympy.Tuple(left, right)
    large = any(abs(number) > 1000 for number in sides.atoms(sympy.Rational))
    first = ALL_CASES if large or sides.has(*_IRREGULAR) else 3
    if (refutation := _counterexample(relation, first, rounded)) is not None:
        return refutation
    worked = [closed_form(side, region) for side in (left, right)]
    if left == right or is_zero((worked[0] - worked[1]).subs(sharpened(region))):
        return _if_defined(relation, *worked)
    if (refutation := _counterexample(relation, ALL_CASES, rounded)) is not None:
        return refutation
    return by_prover(relation) if region else relation.not_shown()


def _if_defined(relation: Relation, left: Expr, right: Expr) -> Evidence:
    """Algebra shows nothing about sides that never both have a value."""
    tried = cases(left, right, count=ALL_CASES, region=relation.region, landmarks=True)
    first = list(islice(tried, 1))
    if (first or relation.region) and not any(
        all(value(case.apply(side), quick=True) for side in (left, right))
        for case in chain(first, tried)
    ):
        return relation.not_shown("No case was found in which both sides have a value")
    if relation.written[0] != relation.written[1]:
        return relation.holds()
    return relation.holds(remark="sympy had already brought both sides to this form")


def _counterexample(relation: Relation, count: int, rounded: bool) -> Evidence | None:
    sides, thorough = (relation.left, relation.right), count == ALL_CASES
    for case in cases(*sides, count=count, exceptional=thorough, region=relation.region):
        a, b = map(case.apply, sides)
        gap = value(a - b, quick=True)
        if gap and not (gap.rigorous or gap.ball.contains(0)):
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
        remark = refuting(case, a, b)
        if str(size) == str(value(b)):
            remark = say("{}, and they differ by ${}$", remark, gap)
        return Evidence(Outcome.FALSE, level_of(gap), remark)
    return None

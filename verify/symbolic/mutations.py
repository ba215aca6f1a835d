"""Plausible slips in a formula: a sign flipped, a term dropped, a constant changed."""

from collections.abc import Callable, Iterator
from itertools import chain

from sympy import Add, Expr, preorder_traversal

from verify.symbolic.approximation import value
from verify.symbolic.measure import Against
from verify.symbolic.points import Region, cases


def slips(formula: Expr, region: Region) -> Iterator[tuple[str, Expr]]:
    """One slip of each kind that the formula admits, with its name."""

    def edited(edit: Callable[[Add], Expr]) -> Iterator[Expr]:
        return (formula.xreplace({total: edit(total)}) for total in _sums(formula))

    kinds = {
        "a sign flipped": chain(edited(lambda s: s - 2 * s.args[-1]), [-formula]),
        "a term dropped": edited(lambda s: Add(*s.args[1:])),
        "a constant changed": chain(edited(lambda s: s + s.args[0]), [2 * formula, formula + 1]),
    }
    for name, candidates in kinds.items():
        # An edit that changes no value is no slip. Numbers tell, apart from the algebra on trial.
        if (
            slip := next((x for x in candidates if _differs(x, formula, region)), None)
        ) is not None:
            yield name, slip


def _sums(formula: Expr) -> Iterator[Add]:
    """The sums in a formula, outermost first. An integrand is left as it is."""
    nodes = preorder_traversal(formula)
    for node in nodes:
        if isinstance(node, Against):
            nodes.skip()
        elif node.is_Add:
            yield node


def _differs(one: Expr, other: Expr, region: Region) -> bool:
    gaps = (
        value(case.apply(one) - case.apply(other), quick=True)
        for case in cases(one, other, count=6, region=region)
    )
    return any(gap and not gap.ball.contains(0) for gap in gaps)

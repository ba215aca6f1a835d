"""Plausible slips in a formula: a sign flipped, a term dropped, a constant changed."""

from collections.abc import Iterator

from sympy import Add, Expr, preorder_traversal

from verify.symbolic.approximation import value
from verify.symbolic.measure import Against
from verify.symbolic.points import cases


def slips(formula: Expr) -> Iterator[tuple[str, Expr]]:
    """One slip of each kind that the formula admits, with its name."""
    for name, candidates in (
        ("a sign flipped", _flipped(formula)),
        ("a term dropped", _dropped(formula)),
        ("a constant changed", _changed(formula)),
    ):
        # An edit that changes no value is no slip. Numbers tell, apart from the algebra on trial.
        slip = next((x for x in candidates if _differs(x, formula)), None)
        if slip is not None:
            yield name, slip


def _sums(formula: Expr) -> Iterator[Add]:
    """The sums in a formula, outermost first. An integrand is left as it is."""
    nodes = preorder_traversal(formula)
    for node in nodes:
        if isinstance(node, Against):
            nodes.skip()
        elif node.is_Add:
            yield node


def _flipped(formula: Expr) -> Iterator[Expr]:
    for total in _sums(formula):
        yield formula.xreplace({total: total - 2 * total.args[-1]})
    yield -formula


def _dropped(formula: Expr) -> Iterator[Expr]:
    for total in _sums(formula):
        yield formula.xreplace({total: Add(*total.args[1:])})


def _changed(formula: Expr) -> Iterator[Expr]:
    for total in _sums(formula):
        yield formula.xreplace({total: total + total.args[0]})
    yield 2 * formula
    yield formula + 1


def _differs(one: Expr, other: Expr) -> bool:
    gaps = (value(case.apply(one) - case.apply(other)) for case in cases(one, other, count=6))
    return any(gap and not gap.ball.contains(0) for gap in gaps)

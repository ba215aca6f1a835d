"""A second opinion on sympy's integrals, sums and limits, which can be wrong.

It integrates through poles, and gives the limit for a generic parameter only.
"""

from sympy import Expr, Integral, Limit, Product, Sum

from verify.symbolic.approximation import value
from verify.symbolic.points import cases

CALCULUS = (Integral, Limit, Product, Sum)
CASES = 8
AGREEMENT = 1e-4


def closed_form(expression: Expr) -> Expr | None:
    """The expression worked out by sympy; None unless simple cases bear out each part of that."""
    worked = {}
    for part in _outermost(expression):
        try:
            worked[part] = part.doit()
        except (NotImplementedError, ValueError):
            return None
        if worked[part] != part and not _borne_out(part, worked[part]):
            return None
    return expression.xreplace(worked)


def _outermost(node: Expr) -> set[Expr]:
    if isinstance(node, CALCULUS):
        return {node}
    return set().union(*map(_outermost, node.args))


def _borne_out(part: Expr, worked: Expr) -> bool:
    confirmed = False
    for case in cases(part, count=CASES, far=False, exceptional=isinstance(part, Limit)):
        if (claimed := value(case.apply(worked))) is None:
            continue  # nothing is claimed here
        found = value(case.apply(part))
        if found is None or not found.ball.overlaps(claimed.ball):
            return False
        if not found.ball.rad() < AGREEMENT * (1 + abs(claimed.ball)):
            return False
        confirmed = True
    return confirmed

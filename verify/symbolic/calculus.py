"""Integrals, sums and limits: each is shown to exist before its value is used.

sympy integrates through poles, and its closed forms can be wrong, so numbers must bear them out.
"""

from functools import lru_cache
from itertools import chain

import sympy
from sympy import Expr, Integral, Limit
from sympy.core.relational import Relational

from verify.errors import NotShown
from verify.symbolic.approximation import value
from verify.symbolic.existence import SYMPY_FAILS, require_convergence
from verify.symbolic.kinds import CALCULUS, JUMPS, KINKS, outermost
from verify.symbolic.limits import limit
from verify.symbolic.points import Region, cases
from verify.symbolic.printing import one_line
from verify.symbolic.regions import sharpened
from verify.symbolic.signs import shows_sign

CASES = 8
AGREEMENT = 1e-4
_IRREGULAR = (*JUMPS, *KINKS, sympy.sin, sympy.cos, sympy.tan)


def require_existence(expression: Expr, region: Region) -> None:
    """Raise NotShown unless each integral, sum and product converges throughout the region."""
    for part in outermost(expression, CALCULUS):
        if isinstance(part, Limit):
            require_existence(part.args[0], _beside(part.args[1], region))
        else:
            _single(part, region)


def closed_form(expression: Expr, region: Region = ()) -> Expr:
    """The expression with its calculus worked out, as far as sympy can. It raises NotShown."""
    return expression.xreplace(
        {part: _worked(part, region) for part in outermost(expression, CALCULUS)}
    )


def _beside(bound: Expr, region: Region) -> Region:
    """What the region says of a free symbol says nothing of a bound one with the same name."""
    return tuple(condition for condition in region if not condition.has(bound))


@lru_cache(maxsize=256)
def _single(part: Expr, region: Region) -> Expr:
    """The same, over one variable and with what is inside it worked out. It converges."""
    *inner, outer = part.limits
    body = part.func(part.function, *inner) if inner else part.function
    single = part.func(closed_form(body, _beside(outer[0], region)), closed_form(outer, region))
    require_convergence(single, region)
    return single


@lru_cache(maxsize=256)
def _worked(part: Expr, region: Region) -> Expr:
    if isinstance(part, Limit):
        body = closed_form(part.args[0], _beside(part.args[1], region))
        return limit(Limit(body, *part.args[1:]), region)
    part = _single(part, region)
    try:
        declared = sharpened(region)
        worked = part.subs(declared).doit().subs({new: old for old, new in declared.items()})
    except SYMPY_FAILS:
        return part
    conditions = (c for piece in worked.atoms(sympy.Piecewise) for c in piece.atoms(Relational))
    outside = _beside(part.variables[0], region)
    worked = worked.xreplace({c: sympy.true for c in conditions if outside and _holds(c, outside)})
    if worked != part and not _borne_out(part, worked, region):
        raise NotShown(f"numbers do not bear out sympy's value for {one_line(part)}")
    return worked


def _holds(condition: Relational, region: Region) -> bool:
    ordered = condition.rel_op not in ("==", "!=")
    return ordered and shows_sign(
        condition.gts - condition.lts, region, "=" not in condition.rel_op
    )


def _borne_out(part: Expr, worked: Expr, region: Region) -> bool:
    """Simple cases must confirm the value. Far ones, where quadrature is poor, must not deny it."""
    confirmed = False
    simple = list(cases(part, count=CASES, far=False, region=region))
    # An antiderivative can be right near 0, and wrong beyond a kink or a period.
    doubtful = part.has(*_IRREGULAR, sympy.I) or worked.has(*_IRREGULAR)
    far = cases(part, count=40, region=region, landmarks=True) if doubtful or not simple else ()
    # A closed form may have divided by something in the parameters, and then cancelled it.
    special = cases(part, count=1, exceptional=True, region=region)
    for case in [*simple, *(case for case in chain(special, far) if case not in simple)]:
        if not isinstance(part, Integral) and any(abs(x) > 200 for x in case.numbers.values()):
            continue  # too many terms
        if (claimed := value(case.apply(worked), quick=True)) is None:
            continue  # nothing is claimed here
        found = value(case.apply(part), quick=True)
        sharp = found and found.ball.rad() < AGREEMENT * (1 + abs(claimed.ball))
        if found and sharp and found.ball.overlaps(claimed.ball):
            confirmed = True
        elif sharp or case in simple:
            return False
    return confirmed

"""Limits that hold for every value of their parameters. sympy's hold for generic values only."""

from contextlib import suppress

import sympy
from sympy import Dummy, Expr, Limit, S, exp, log

from verify.errors import NotShown
from verify.symbolic.existence import SYMPY_FAILS, oscillates, singular_part
from verify.symbolic.kinds import JUMPS, KINKS
from verify.symbolic.orders import T, decays
from verify.symbolic.points import Region
from verify.symbolic.printing import one_line
from verify.symbolic.signs import is_nonzero, is_real, require_assumptions, shows_sign
from verify.symbolic.values import refuse_namesakes

MOST_DERIVATIVES = 6
_H = Dummy("h", real=True)  # 1/T


def limit(node: Limit, region: Region) -> Expr:
    """The limit, which is finite, or NotShown."""
    f, x, target, side = node.args
    refuse_namesakes([x], f)
    if target.is_infinite:
        paths = [sympy.sign(target) * T]
        require_assumptions(x, sympy.sign(target) * Dummy(integer=True, positive=True), region)
    else:
        paths = [target + s / T for name, s in (("+", 1), ("-", -1)) if name in str(side)]
        for path in paths:
            require_assumptions(
                x, target if target.is_nonzero and not x.is_integer else path, region
            )
    values = {_limit(f.subs(x, path), region) for path in paths}
    if len(values) > 1 or None in values:
        names = ", ".join(sorted(map(one_line, node.free_symbols)))
        raise NotShown(
            f"{one_line(node)} is not shown to exist{f' for every {names}' * bool(names)}"
        )
    return values.pop()


def _limit(f: Expr, region: Region) -> Expr | None:
    if not f.has(T):
        return f
    if decays(f, region):
        return S.Zero
    if f.free_symbols == {T} and not f.has(*JUMPS) and not oscillates(f, region):
        with suppress(*SYMPY_FAILS):
            found = sympy.limit(f, T, sympy.oo)
            if found.is_finite and not found.has(sympy.AccumBounds, Limit):
                return found
        return None
    if f.is_Pow and f.exp.has(T):
        # Its base is shown to be positive, or to tend to 1 where its logarithm is expanded.
        if not (shows_sign(f.base, region) or (is_real(f.base) and _limit(f.base, region) == 1)):
            return None
        f = exp(f.exp * log(f.base), evaluate=False)
    quotient = _by_derivatives(f, region)
    found = _by_continuity(f, region) if quotient is None else quotient
    if found is None and f.is_Mul and (terms := sympy.expand_mul(f, deep=False)).is_Add:
        return _by_continuity(terms, region)
    return found


def _by_derivatives(f: Expr, region: Region) -> Expr | None:
    """L'Hôpital's rule in 1/T, for a quotient of functions that are analytic at 0."""
    parts = sympy.together(f.subs(T, 1 / _H)).as_numer_denom()
    for _ in range(MOST_DERIVATIVES):
        for part in parts:
            if part.has(*JUMPS, *KINKS) or singular_part(part, _H, [S.Zero], region) is not None:
                return None
        top, bottom = (sympy.expand(part.subs(_H, 0)) for part in parts)
        if top != 0 or bottom != 0:
            return top / bottom if is_nonzero(bottom, region) else None
        parts = [part.diff(_H) for part in parts]
    return None


def _by_continuity(f: Expr, region: Region) -> Expr | None:
    if f == T or isinstance(f, JUMPS) or not all(isinstance(part, Expr) for part in f.args):
        return None
    values = [_limit(part, region) for part in f.args]
    if None in values:
        return None
    # The operation must be continuous where its arguments arrive, from either side.
    moved = f.func(*(v + _H if part.has(T) else v for v, part in zip(values, f.args, strict=True)))
    return f.func(*values) if singular_part(moved, _H, [S.Zero], region) is None else None

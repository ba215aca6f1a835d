"""Orders of growth as T → ∞, for every value of the parameters in a region.

A rate r stands for e^r, up to a constant and a power of log T. So T²e^(−T) has the rate 2·LOG − T.
"""

from collections import defaultdict
from itertools import product

import sympy
from sympy import Add, Dummy, Expr, S, exp, log
from sympy.core.relational import Relational

from verify.symbolic.points import Region
from verify.symbolic.signs import is_nonzero, is_real, shows_sign

T, LOG = Dummy("T", positive=True), Dummy("log T", positive=True)
BOUNDED = (sympy.sin, sympy.cos, sympy.tanh, sympy.atan, sympy.erf, sympy.erfc, sympy.sign)


class _Unknown(Exception):
    """No rule gives a bound."""


def decays(formula: Expr, region: Region) -> bool:
    """Whether the formula is shown to be O(T^−ε), for some ε > 0."""
    try:
        rates = _rates(_eventually(formula, region), region, upper=True)
    except _Unknown:
        return False
    return all(_falls(rate, region) for rate in rates)


def _eventually(formula: Expr, region: Region) -> Expr:
    """The formula for large T, where each polynomial has the sign of its leading coefficient."""

    def sign(polynomial: Expr) -> int:
        if not (polynomial.has(T) and polynomial.is_polynomial(T) and is_real(polynomial)):
            return 0
        lead = sympy.Poly(polynomial, T).LC()
        return next((s for s in (1, -1) if shows_sign(s * lead, region)), 0)

    def settled(node: Expr) -> Expr:
        if isinstance(node, sympy.Abs):
            return s * node.args[0] if (s := sign(node.args[0])) else node
        return node.func(s, 0) if (s := sign(node.lhs - node.rhs)) else node

    return formula.replace(lambda node: isinstance(node, sympy.Abs | Relational), settled)


def _rates(node: Expr, region: Region, upper: bool) -> list[Expr]:
    """|node| is at most the greatest of these rates, or if not `upper`, at least the least."""
    if node == 0 and upper:
        return []
    if node.is_rational_function(T):
        top, bottom = (sympy.Poly(part, T) for part in sympy.together(node).as_numer_denom())
        divisor = bottom if upper else top
        if (node.has(T) or not upper) and not is_nonzero(divisor.LC(), region):
            raise _Unknown
        return [] if top.is_zero else [(top.degree() - bottom.degree()) * LOG]
    if node.is_Add and not upper:
        return _least_of_sum(node.args, region)
    if node.is_Add or isinstance(node, sympy.Abs) or (upper and isinstance(node, sympy.Piecewise)):
        parts = [piece.expr for piece in node.args] if node.is_Piecewise else node.args
        return list({rate for part in parts for rate in _rates(part, region, upper)})
    if node.is_Mul:
        factors = (_rates(factor, region, upper) for factor in node.args)
        return list({Add(*rates) for rates in product(*factors)})
    if node.is_Pow:
        return _of_power(node.base, node.exp, region, upper)
    return _of_function(node, region, upper)


def _of_power(base: Expr, exponent: Expr, region: Region, upper: bool) -> list[Expr]:
    if not is_real(exponent):
        raise _Unknown
    if exponent.has(T):
        return [exponent * log(abs(base))]
    same, opposite = not exponent.is_nonpositive, not exponent.is_nonnegative
    sides = [upper] * same + [not upper] * opposite
    return [exponent * rate for side in sides for rate in _rates(base, region, side)]


def _of_function(node: Expr, region: Region, upper: bool) -> list[Expr]:
    if isinstance(node, sympy.binomial | sympy.factorial):
        if (rewritten := node.rewrite(sympy.gamma)).has(node.func):
            raise _Unknown
        return _rates(rewritten, region, upper)
    u = node.args[0]
    if isinstance(node, exp):
        return [u if is_real(u) else sympy.re(u)]
    if not is_real(u):
        raise _Unknown
    if isinstance(node, sympy.gamma) and (slope := u.diff(T)).is_positive and not slope.has(T):
        return [(u - S.Half) * (LOG + log(slope)) - slope * T]  # by Stirling's formula
    if isinstance(node, sympy.cosh) or (upper and isinstance(node, sympy.sinh)):
        return [_eventually(abs(u), region)]
    if upper and isinstance(node, BOUNDED):
        vanishes = isinstance(node, sympy.sin | sympy.tanh | sympy.atan | sympy.erf)
        return _rates(u, region, upper) if vanishes and decays(u, region) else [S.Zero]
    if upper and isinstance(node, log):
        sizes = [*_rates(u, region, True), *_rates(u, region, False), S.One]
        return [rate for size in sizes for rate in _rates(size.subs(LOG, 1), region, True)]
    raise _Unknown


def _least_of_sum(terms: tuple[Expr, ...], region: Region) -> list[Expr]:
    """A sum is as large as a term that dwarfs the rest, or as any term if all have one sign."""
    bounds = {}
    for term in terms:
        try:
            bounds[term] = _rates(term, region, upper=False)
        except _Unknown:
            continue
        if all(decays(other / term, region) for other in terms if other != term):
            return bounds[term]
    if bounds and any(all((s * term).is_nonnegative for term in terms) for s in (1, -1)):
        return bounds[max(bounds, key=lambda term: term.has(T))]
    raise _Unknown


def _falls(rate: Expr, region: Region) -> bool:
    """Whether the rate is eventually below −ε·LOG. Its terms are read from the fastest down."""
    coefficients: dict[tuple[Expr, Expr], Expr] = defaultdict(lambda: S.Zero)
    for term in Add.make_args(sympy.expand(rate).xreplace({log(T): LOG})):
        coefficient, shape = term.as_independent(T, LOG, as_Add=False)
        powers = shape.as_powers_dict()
        order = sympy.S(powers[T]), sympy.S(powers[LOG])
        if shape == T ** order[0] * LOG ** order[1] and all(p.is_Rational for p in order):
            coefficients[order] += coefficient
        elif shape == T ** order[0] and order[0].is_positive and coefficient.is_negative:
            coefficients[S.Zero, sympy.oo] -= 1  # an unknown power of T outgrows only logarithms
        elif not (term.is_nonpositive or (isinstance(shape, BOUNDED) and is_real(shape))):
            return False
    for order in sorted((order for order in coefficients if order >= (0, 1)), reverse=True):
        c = coefficients[order]
        deficit = 1 - c.args[0] if isinstance(c, log) else -c  # the base of a power may be 0
        if shows_sign(deficit, region):
            return True
        if not shows_sign(deficit, region, strict=False):
            return False
    return False

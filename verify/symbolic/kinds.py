"""The kinds of expression that the helpers understand. Nothing else is judged."""

from typing import Any

import sympy
from sympy import Basic, Expr
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational
from sympy.functions.elementary.piecewise import ExprCondPair

from verify.errors import NotShown
from verify.symbolic.measure import Against, Weight
from verify.symbolic.printing import one_line
from verify.symbolic.values import broken_assumptions


def _named(names: str) -> tuple[Any, ...]:
    return tuple(getattr(sympy, name) for name in names.split())


CALCULUS = _named("Integral Sum Product Limit")
ENTIRE = _named("exp sin cos sinh cosh erf erfc erfi sinc")
KINKS = _named("Abs Max Min re im conjugate")
JUMPS = _named("Piecewise sign Heaviside floor ceiling frac Mod KroneckerDelta arg atan2")
FACTORIALS = _named("binomial RisingFactorial FallingFactorial")
SPECIAL = FACTORIALS + _named(
    "gamma loggamma polygamma digamma trigamma factorial beta lowergamma uppergamma harmonic zeta "
    "polylog besselj bessely besseli besselk airyai airybi Ei expint Si Ci li LambertW erfinv "
    "erfcinv hermite hermite_prob legendre laguerre chebyshevt chebyshevu fibonacci"
)
_ELEMENTARY = _named("log tan cot sec csc tanh coth sech csch asin acos atan asinh acosh atanh")
WAVES = _named("sin cos tan cot sec csc sinc besselj bessely airyai airybi")
_POLES_TO_THE_LEFT = _named("gamma loggamma polygamma digamma trigamma beta")
_STRUCTURE = _named("Symbol Dummy Add Mul Pow Derivative Subs Tuple And Or Not")
_EXACTLY = {*_STRUCTURE, *CALCULUS, *ENTIRE, *KINKS, *JUMPS, *SPECIAL, *_ELEMENTARY, ExprCondPair}
_FAMILIES = (sympy.Rational, sympy.NumberSymbol, AppliedUndef, Relational, Against, Weight)


def require_understood(node: Basic) -> None:
    """Raise NotShown, with the reason, unless every part of the expression is understood."""
    if node in (sympy.I, sympy.true, sympy.false):
        return
    if node in (sympy.nan, sympy.zoo):
        raise NotShown("a side is undefined")
    if node in (sympy.oo, -sympy.oo):
        raise NotShown("∞ is no number: it is understood as an end of a range, and nowhere else")
    if type(node) not in _EXACTLY and not isinstance(node, _FAMILIES):
        raise NotShown(f"sympy's {type(node).__name__} is not understood")
    if reason := _fault(node):
        raise NotShown(reason)
    for part in _operands(node):
        require_understood(part)


def has_value(node: Basic) -> bool:
    """Whether it is evident that each part of the expression has a value, whatever its symbols."""
    if node.is_Atom or isinstance(node, Against):
        return True
    if isinstance(node, sympy.Derivative | sympy.Subs):
        return has_value(node.expr) and all(map(has_value, getattr(node, "point", ())))
    if isinstance(node, sympy.Piecewise) and node.args[-1].cond != sympy.true:
        return False
    # sympy calls these finite where they are not.
    if isinstance(node, _POLES_TO_THE_LEFT) and not node.is_number:
        places = node.args if isinstance(node, sympy.beta) else node.args[-1:]
        if not all(x.is_positive or x.is_integer is False for x in places):
            return False
    if isinstance(node, sympy.arg | sympy.atan2) and all(x.is_zero is not False for x in node.args):
        return False
    total = isinstance(node, (sympy.Add, sympy.Mul, AppliedUndef, sympy.Piecewise, *ENTIRE, *KINKS))
    finite = total or not isinstance(node, Expr) or node.is_finite
    return bool(finite or (node.is_Pow and node.exp.is_Integer and node.exp > 0)) and all(
        map(has_value, node.args)
    )


def _operands(node: Basic) -> list[Basic]:
    if isinstance(node, Against):
        return [node.args[0]]
    if not isinstance(node, CALCULUS):
        return list(node.args)
    ranges = [node.args[1:3]] if isinstance(node, sympy.Limit) else node.limits
    parts = [part for limits in ranges for part in limits]
    return [node.args[0], *(part for part in parts if part not in (sympy.oo, -sympy.oo))]


def _fault(node: Expr) -> str:
    """What is wrong with this use of a kind that is understood; empty if nothing is."""
    if isinstance(node, sympy.Symbol | AppliedUndef) and not node.is_commutative:
        return f"{one_line(node)} does not commute: write it as a matrix of a known size"
    if isinstance(node, sympy.Integral) and any(len(limits) < 3 for limits in node.limits):
        return f"{one_line(node)} has no range: give it one, or differentiate the other side"
    if isinstance(node, sympy.Derivative):
        if not node.derivative_count.is_Integer:
            return f"{one_line(node)} is not of a known order"
        if whole := [x for x in node.variables if x.is_rational]:
            return f"{one_line(whole[0])} cannot vary smoothly as it is declared: declare it real"
        pieces = node.expr.atoms(sympy.Abs, sympy.Max, sympy.Min, *JUMPS)
        if any(piece.has(*node.variables) for piece in pieces):
            return f"{one_line(node)} need not exist where the pieces of its formula meet"
        parts = node.expr.atoms(sympy.re, sympy.im, sympy.conjugate)
        if any(part.has(z) for part in parts for z in node.variables if not z.is_real):
            return f"{one_line(node)} need not exist: declare its variable real"
    if isinstance(node, sympy.Subs) and not node.expr.has(sympy.Derivative):
        for x, given in zip(node.variables, node.point, strict=True):
            if x.is_Symbol and broken_assumptions(x, given):
                return f"{one_line(given)} is not all that {one_line(x)} is declared to be"
    if isinstance(node, FACTORIALS):
        # At a pole of their gamma functions these have values, for which the algebra is wrong.
        top, count = node.args
        start = top if isinstance(node, sympy.RisingFactorial) else top + 1
        if not (count.is_Integer or start.is_positive or start.is_integer is False):
            return f"{one_line(node)} is understood only if {one_line(start)} is declared positive"
    return ""


def outermost(node: Basic, kinds: Any) -> set[Expr]:
    """The parts of these kinds that are inside no other such part."""
    if isinstance(node, kinds):
        return {node}
    return set().union(*(outermost(part, kinds) for part in node.args))

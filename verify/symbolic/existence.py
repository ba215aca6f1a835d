"""That an integral or a sum exists, for every value of its parameters in a region."""

from contextlib import suppress

import sympy
from sympy import Dummy, Expr, Integral, Rational, Symbol, oo
from sympy.core.function import AppliedUndef

from verify.errors import NotShown
from verify.symbolic.kinds import ENTIRE, FACTORIALS, JUMPS, KINKS, WAVES
from verify.symbolic.orders import T, decays
from verify.symbolic.points import Region
from verify.symbolic.printing import one_line
from verify.symbolic.signs import is_nonzero, is_real, require_assumptions, shows_sign
from verify.symbolic.values import refuse_namesakes

SYMPY_FAILS = (ArithmeticError, NotImplementedError, TypeError, ValueError, sympy.PoleError)
_OPEN, _SHARE = Dummy("u", positive=True), Dummy("w", positive=True)
_HARMLESS = (sympy.Add, sympy.Mul, *ENTIRE, *KINKS, *JUMPS)
_COUNT = Dummy("j", integer=True, nonnegative=True)


def require_convergence(node: Expr, region: Region) -> None:
    """Raise NotShown unless this integral, sum or product, over one variable, has a value."""
    body, ((x, low, high),) = node.function, node.limits
    refuse_namesakes([x], body)
    if not all(end.is_infinite or is_real(end) for end in (low, high)):
        raise NotShown(f"the ends of {one_line(node)} must be declared real")
    check = _integral if isinstance(node, Integral) else _sum
    if fault := check(node, body, x, low, high, region):
        raise NotShown(f"{one_line(node)} {fault}")


def _integral(node: Expr, f: Expr, x: Symbol, low: Expr, high: Expr, region: Region) -> str:
    if low == oo or high == -oo or (high - low).is_negative:
        low, high = high, low
    if low.is_infinite:
        inside = [Dummy(real=True) if high.is_infinite else high - _OPEN]
    elif high.is_infinite:
        inside = [low + _OPEN]
    else:  # the first form suits sympy's rules of signs, and the second the prover
        inside = [(low * _OPEN + high) / (1 + _OPEN), low + (high - low) * _SHARE]
    within = (*region, _SHARE < 1)
    require_assumptions(x, inside[-1], within)
    if (part := singular_part(f, x, inside, within)) is not None:
        if poles := _poles(f, x, low, high):
            return f"diverges: its integrand has a pole at {one_line(x)} = {one_line(poles[0])}"
        advice = "Split the range at a singularity, or narrow the parameters with where="
        return (
            f"may diverge: {one_line(part)} is not shown to be bounded inside its range. {advice}"
        )
    for end, other in (low, high), (high, low):
        if end.is_infinite:
            tends = _tail_converges(f.subs(x, sympy.sign(end) * T), region, whole=False)
        else:
            inward = sympy.sign(other - end) if other.is_infinite else other - end
            regular = singular_part(f, x, [end], region) is None
            tends = regular or _tail_converges(f.subs(x, end + inward / T) / T**2, region, False)
        if not tends:
            return _unsettled(node, f"at {one_line(x)} = {one_line(end)}")
    return ""


def _sum(node: Expr, term: Expr, k: Symbol, low: Expr, high: Expr, region: Region) -> str:
    ends = [(end, inward) for end, inward in ((low, 1), (high, -1)) if not end.is_infinite]
    if not all(end.is_integer for end, _ in ends):
        return "must have ends that are declared integers"
    if low == oo or high == -oo or (len(ends) == 2 and not shows_sign(high - low + 2, region)):
        return "may have its upper end below its lower end"
    inside = [end + inward * _COUNT for end, inward in ends] or [Dummy(integer=True)]
    require_assumptions(k, inside[0], region)
    if (high - low).is_Integer and high - low < 100:
        undefined = any(
            term.subs(k, low + j).has(sympy.nan, sympy.zoo) for j in range(high - low + 1)
        )
        return "has a term with no value" if undefined else ""
    if (part := singular_part(term, k, inside, region, whole=True)) is not None:
        return f"may have a term with no value, because of {one_line(part)}"
    for end in {low, high} & {oo, -oo}:
        if isinstance(node, sympy.Product):
            return "is an infinite product, which is not understood: take logarithms"
        if not _tail_converges(term.subs(k, sympy.sign(end) * T), region, whole=True):
            return _unsettled(node, f"at {one_line(k)} = {one_line(end)}")
    return ""


def _unsettled(node: Expr, place: str) -> str:
    names = ", ".join(sorted(map(one_line, node.free_symbols)))
    advice = f" for every {names}: declare signs, or give where=" if names else ""
    return f"is not shown to converge {place}{advice}"


def _poles(f: Expr, x: Symbol, low: Expr, high: Expr) -> list[Expr]:
    if sympy.Tuple(f, low, high).free_symbols == {x} and f.is_rational_function(x):
        with suppress(*SYMPY_FAILS, sympy.polys.polyerrors.BasePolynomialError):
            return [r for r in sympy.real_roots(sympy.denom(sympy.cancel(f))) if low <= r <= high]
    return []


def _tail_converges(tail: Expr, region: Region, whole: bool) -> bool:
    """Whether the tail has a finite integral in T, or a finite sum if T is a `whole` number."""
    if decays(T * tail, region):
        return True
    # Leibniz's test: a sign that alternates, times an algebraic term, which is eventually monotone.
    for sign in sympy.Mul.make_args(tail) if whole else ():
        alternates = sign.is_Pow and sign.base == -1 and sign.exp.diff(T) in (1, -1)
        if alternates and (size := tail / sign).is_algebraic_expr(T) and decays(size, region):
            return True
    # sympy's limits are for generic parameters, and know nothing of oscillation or of jumps.
    if tail.free_symbols == {T} and not (tail.has(*JUMPS) or oscillates(tail, region)):
        with suppress(*SYMPY_FAILS):
            return sympy.limit(tail * T ** Rational(9, 8), T, oo) == 0
    return False


def oscillates(f: Expr, region: Region) -> bool:
    """Whether a part of f may swing for ever as T grows."""

    def phase(part: Expr) -> Expr | None:
        if isinstance(part, sympy.exp | sympy.sinh | sympy.cosh | sympy.tanh):
            return part.args[0] if part.has(sympy.I) else None
        if isinstance(part, sympy.gamma | sympy.factorial):
            return part.args[0] if part.args[0].diff(T).is_negative else None
        if part.is_Pow:
            return part.exp if part.base.is_negative or part.has(sympy.I) else None
        return part.args[-1] if isinstance(part, WAVES) else None

    phases = (phase(part) for part in f.atoms(sympy.Function, sympy.Pow) if part.has(T))
    # What has an integrable slope settles.
    return not all(
        u is None or not u.has(T) or decays(T * sympy.together(u.diff(T)), region) for u in phases
    )


def singular_part(
    f: Expr, x: Symbol, places: list[Expr], region: Region, whole: bool = False
) -> Expr | None:
    """A part of f that may be unbounded near some x, or with no value at some `whole` x.

    Each of the `places` is a formula that covers all the values of x in question.
    """
    for part in sympy.postorder_traversal(f):
        if not isinstance(part, Expr) or isinstance(part, _HARMLESS) or part.is_Atom:
            continue
        if x not in part.free_symbols:
            continue
        if not whole and part.args[0].has(*JUMPS):
            return part  # what jumps can come near 0 without being 0
        there = ([argument.subs(x, place) for argument in part.args] for place in places)
        if not any(_regular(part.func, arguments, region, whole) for arguments in there):
            return part
    return None


def _regular(operation: type, arguments: list[Expr], region: Region, whole: bool) -> bool:
    """Whether the operation is continuous at these arguments, or for a sum, has a value there."""
    u = arguments[0]
    match operation.__name__:
        case _ if issubclass(operation, (AppliedUndef, *FACTORIALS)):
            return whole
        case "Pow" if arguments[1].is_integer:
            return bool(arguments[1].is_nonnegative) or is_nonzero(u, region)
        case "Pow":
            return shows_sign(u, region, strict=not arguments[1].is_positive)
        case "log" | "gamma" | "loggamma":
            return shows_sign(u, region)
        case "factorial":
            return shows_sign(u + 1, region)
        case "tan" | "sec":
            return is_nonzero(sympy.cos(u), region)
        case "cot" | "csc":
            return is_nonzero(sympy.sin(u), region)
        case "asin" | "acos" | "atanh":
            return shows_sign(1 - u**2, region, strict=operation is sympy.atanh)
        case "tanh" | "sech" | "atan" | "asinh":
            return is_real(u)
    return False

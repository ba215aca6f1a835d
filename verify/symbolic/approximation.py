"""A constant's value: rigorous where balls reach, and otherwise approximate and marked so."""

from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import mpmath
import numpy as np
from flint import acb, arb
from sympy import Add, Expr, Integral, KroneckerDelta, Limit, Poly, Sum, lambdify, oo

from verify.errors import BadInput
from verify.formula.numbers import show_complex
from verify.formula.symbolic import from_sympy_in
from verify.kernel.balls import precision
from verify.kernel.expr.real import enclose
from verify.symbolic.kinds import JUMPS, KINKS
from verify.symbolic.series import added, to_infinity
from verify.symbolic.values import NoEnclosure, enclosure

DIGITS, BITS = 15, 96  # of a guess, and of the enclosure of an integral or a sum
FEW_TERMS = 200  # so many are added exactly
TRUSTED = 1e-7  # the relative error allowed to a value that is not rigorous


class Value(NamedTuple):
    """A constant's value. It is `rigorous` if the ball is proved to contain it."""

    ball: acb
    rigorous: bool

    def __str__(self) -> str:
        return show_complex(self.ball, 10)


@precision()
def value(constant: Expr, quick: bool = False) -> Value | None:
    """The value, with more bits if that may tell it from 0; None if it is undefined.

    A `quick` value may miss a narrow peak of an integrand, so no verdict rests on it alone.
    """
    guesses: dict[Expr, acb] = {}
    precisions, rigorous = [2048, 256], True
    while True:
        try:
            with precision(precisions[-1]):
                found = enclosure(constant, guesses)
        except NoEnclosure as gap:
            node = gap.args[0]
            guesses[node], proved = (_guess(node), False) if quick else _careful(node)
            rigorous &= proved
            continue
        precisions.pop()
        if guesses or not precisions or not found.contains(0):
            return Value(found, rigorous) if found.is_finite() else None


def is_enclosed(constant: Expr) -> bool:
    """Whether the kernel encloses each of its integrals."""
    return all(_enclosed(node) is not None for node in constant.atoms(Integral))


def _careful(node: Expr) -> Value:
    if not _is_endless(node):
        return Value(_guess(node), False)
    if (ball := _enclosed(node)) is not None and ball.rad() < TRUSTED * abs(ball.mid()):
        return Value(acb(ball), True)
    # Samples say nothing of a formula between them, if it has pieces.
    guess = acb("nan") if node.has(*JUMPS, *KINKS) else _guess(node)
    if ball is None or (guess.rad() < ball.rad() and ball.overlaps(guess.real)):
        return Value(guess, False)
    return Value(acb(ball), True)


def _is_endless(node: Expr) -> bool:
    """An integral or an infinite sum. Every term of a finite sum is added."""
    is_series = isinstance(node, Sum) and any(end.is_infinite for end in node.limits[-1])
    return is_series or isinstance(node, Integral)


@lru_cache(maxsize=1024)
def _enclosed(node: Expr) -> arb | None:
    with suppress(BadInput):  # the kernel's grammar lacks one of its functions
        if not node.free_symbols and (ball := enclose(from_sympy_in(node), bits=BITS)).is_finite():
            return ball
    return None


@lru_cache(maxsize=1024)
def _guess(node: Expr) -> acb:
    try:
        if isinstance(node, Integral) and len(node.limits[-1]) == 3:
            number, error = _quadrature(node)
        elif isinstance(node, Sum) and (summed := _summed(node)):
            number, error = summed
        else:
            # sympy's numerical summation fails on powers of 0.
            exact = isinstance(node, Limit) or node.find(_is_power_of_zero)
            worked = (
                node.replace(_is_power_of_zero, lambda p: KroneckerDelta(p.exp, 0)).doit()
                if exact
                else node
            )
            number, error = mpmath.mpc(*map(mpmath.mpf, worked.evalf(DIGITS).as_real_imag())), 0
    except (ArithmeticError, AttributeError, NameError, NotImplementedError, TypeError, ValueError):
        return acb("nan")  # it is no number, or none that mpmath can compute
    radius = arb(0, arb(100 * error + TRUSTED * abs(number)))
    return acb(number) + acb(radius, radius if number.imag else 0)


def _summed(series: Sum) -> tuple[Any, Any] | None:
    """The sum and its error; None where sympy's extrapolation serves."""
    *inner, (k, start, stop) = series.limits
    body = Sum(series.function, *inner) if inner else series.function
    if not all(end.is_Integer or end.is_infinite for end in (start, stop)):
        return None
    if start == -oo:
        middle = 0 if stop == oo else stop + 1
        below = Sum(body.subs(k, -k), (k, 1 - middle, oo))
        return _with_error(below + (Sum(body, (k, 0, oo)) if stop == oo else 0))
    if stop == oo:
        if body.has(Sum, Integral):
            raise ValueError("too many terms")
        return to_infinity(_function(k, body), int(start), _landmarks(body, k))
    if stop < start or body.is_polynomial(k):
        return _with_error(series.doit())
    if stop - start < FEW_TERMS:
        return _with_error(Add(*(body.subs(k, j) for j in range(start, stop + 1))))
    return added(_function(k, body), int(start), int(stop) + 1)


def _with_error(constant: Expr) -> tuple[Any, Any]:
    if (found := value(constant, quick=True)) is None:
        raise ValueError("it has no value")
    real, imaginary = (mpmath.mpf(part.mid()) for part in (found.ball.real, found.ball.imag))
    return mpmath.mpc(real, imaginary), mpmath.mpf(found.ball.rad())


def _function(variable: Expr, formula: Expr) -> Any:
    return lambdify(variable, formula, [{"exp": _exp}, "mpmath"])


def _is_power_of_zero(node: Expr) -> bool:
    return bool(node.is_Pow and node.base == 0)


def _exp(x: Any) -> Any:
    """mpmath would work for ever on the exponential of a vast number, as in exp(−exp(x))."""
    return mpmath.exp(x if abs(x) < 1e300 else mpmath.inf * mpmath.sign(x.real))


def _landmarks(integrand: Expr, variable: Expr) -> list[Any]:
    """Where a polynomial in the integrand is zero or stationary, a narrow peak may stand."""
    sums = [s for s in integrand.atoms(Add) if s.is_polynomial(variable) and s.has(variable)]
    roots = []
    for polynomial in (Poly(p, variable) for s in sums for p in (s, s.diff(variable))):
        roots += list(np.roots([complex(c) for c in polynomial.all_coeffs()]).real)
    # Such a point may be singular, so the grid passes just beside it.
    return [mpmath.mpf(root) * (1 + 1e-13) for root in roots if root]


def _quadrature(integral: Integral) -> tuple[Any, Any]:
    """The integral and its estimated error. It is split around its peaks, which may be far away."""
    *inner, (variable, start, stop) = integral.limits
    integrand = Integral(integral.function, *inner).doit() if inner else integral.function
    f = _function(variable, integrand)
    with mpmath.workdps(DIGITS):
        low, high = sorted(mpmath.mpf(float(end)) for end in (start, stop))
        grid = [x for k in range(-100, 100) if low < (x := mpmath.sinh((k + 0.5) / 8)) < high]
        grid = sorted({*grid, *(x for x in _landmarks(integrand, variable) if low < x < high)})
        size = [abs(f(x)) for x in grid]
        peaks = [k for k in range(1, len(grid) - 1) if size[k - 1] < size[k] >= size[k + 1]]
        highest = sorted(peaks, key=size.__getitem__)[-4:]
        splits = sorted({grid[k + side] for k in highest for side in (-1, 0, 1)})
        number, error = mpmath.quad(f, [low, *splits, high], error=True)
    noise = TRUSTED * max(size, default=0) * 1e-6  # what cancellation can leave of a true zero
    return (number if start < stop else -number), error + noise

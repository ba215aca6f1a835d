"""A constant's value: rigorous where balls reach, and otherwise approximate and marked so."""

from functools import lru_cache
from typing import Any, NamedTuple

import mpmath
import numpy as np
from flint import acb, arb
from sympy import Add, Expr, Integral, KroneckerDelta, Limit, Poly, Sum, lambdify, oo

from verify.kernel.balls import precision
from verify.symbolic.values import NoEnclosure, enclosure

DIGITS = 15
MOST_TERMS = 100_000
TRUSTED = 1e-7  # the relative error allowed to a value that is not rigorous


class Value(NamedTuple):
    """A constant's value. It is `rigorous` if the ball is proved to contain it."""

    ball: acb
    rigorous: bool

    def __str__(self) -> str:
        shown = self.ball.real if self.ball.imag.contains(0) else self.ball
        return "0" if self.ball.contains(0) else shown.str(10, radius=False)


@precision()
def value(constant: Expr) -> Value | None:
    """The value, with more bits if that may tell it from 0; None if it is undefined."""
    guesses: dict[Expr, acb] = {}
    precisions = [2048, 256]
    while True:
        try:
            with precision(precisions[-1]):
                found = enclosure(constant, guesses)
        except NoEnclosure as gap:
            guesses[gap.args[0]] = _guess(gap.args[0])
            continue
        precisions.pop()
        if guesses or not precisions or not found.contains(0):
            return Value(found, rigorous=not guesses) if found.is_finite() else None


@lru_cache(maxsize=1024)
def _guess(node: Expr) -> acb:
    try:
        if isinstance(node, Integral) and len(node.limits[-1]) == 3:
            number, error = _quadrature(node)
        elif isinstance(node, Sum) and node.limits[-1][2] == oo and (split := _past_peaks(node)):
            number, error = split, 0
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


def _past_peaks(series: Sum) -> Any:
    """Extrapolation would miss a far peak, so the terms up to it are added. None if none is far."""
    k, start, _ = series.limits[-1]
    end = 2 * int(max(_landmarks(series.function, k), default=0))
    if len(series.limits) > 1 or not start.is_Integer or end < start + 20:
        return None
    if end - start > MOST_TERMS:
        raise ValueError("too many terms")
    term = lambdify(k, series.function, "mpmath")
    head = mpmath.fsum(term(mpmath.mpf(j)) for j in range(start, end))
    return head + mpmath.nsum(term, [end, mpmath.inf], method="r+s+e")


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
    f = lambdify(variable, integrand, [{"exp": _exp}, "mpmath"])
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

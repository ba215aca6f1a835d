"""The certified inverse transform against mpmath.quad, at equal digits.

Both integrate (1/π) ∫ cos(tx)·exp(−t²/4 − εt⁴) dt to 50 places. mpmath is given its best case: the
same finite range, the fewest panels that reach those places, and its nodes already computed.
"""

import statistics
from fractions import Fraction

import mpmath
from measure import at_least, finish, seconds

from verify.numeric import Polynomial, inverse_transform
from verify.numeric.finding import PREC, ZERO
from verify.numeric.line import Line

PLACES = 50


def compare(epsilon: str, x: str) -> None:
    quartic = Polynomial.perturbed(4, -Fraction(epsilon))
    certified = inverse_transform(quartic, x)
    end = float(Line(quartic, ZERO, ZERO).cutoff(PREC)[0])
    e, w = mpmath.mpf(epsilon), mpmath.mpf(x)

    def guess(panels: int) -> mpmath.mpf:
        def integrand(t: mpmath.mpf) -> mpmath.mpf:
            return mpmath.cos(t * w) * mpmath.exp(-(t**2) / 4 - e * t**4)

        return mpmath.quad(integrand, mpmath.linspace(0, end, panels + 1)) / mpmath.pi

    value, error = mpmath.mpf(certified.mid().str(PLACES + 5, radius=False)), 10.0**-PLACES
    assert certified.rad() < error
    panels = next(n for n in range(1, 64) if abs(guess(n) - value) < error)
    ratio = statistics.median(  # The two take turns, so that a busy moment slows both.
        seconds(lambda: guess(panels), 1) / seconds(lambda: inverse_transform(quartic, x), 25)
        for _ in range(15)
    )
    at_least(f"inverse transform at ε = {epsilon}, against mpmath.quad", ratio, 50, "times faster")


with mpmath.workdps(PLACES):
    for case in ("1e-2", "2.48"), ("1e-3", "3.25"), ("1e-4", "7.5"):
        compare(*case)
finish()

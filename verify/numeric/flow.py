"""The backward heat flow. With G_s the density of N(0, 2s), m = G_s ∗ u is solved by

    u(x, s) = ∫ G_s(t) m(x + it) dt.

A Bayes marginal has |m(x + it)| ≤ m(x) e^(t²/2). So for s < ½ the integral converges, and
0 ≤ u ≤ m(x)/√(1 − 2s), whether the prior is proper or not.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import islice

from flint import arb, arb_poly

from verify.formula.wording import say
from verify.kernel.balls import precision
from verify.numeric.finding import PREC, Finding, rounded
from verify.numeric.line import Line, sharpen
from verify.priors import Candidate
from verify.priors.exact import GUARD, Number, positive, rational, real

TIME = Fraction(1, 4)
POINTS = [Fraction(0), *(sign * Fraction(2) ** k for k in range(-1, 7) for sign in (1, -1))]
NAME = "backward flow"


@precision(53, 10)
def backward_flow(candidate: Candidate, x: Number, time: Number, prec: int = PREC) -> arb | None:
    """Enclose u(x, time), within about 2^-prec · m(x). None if the integrand does not decay."""
    centre, s = rational(x), rational(time)
    height = candidate.m(centre, prec=prec).real
    if s == 0:
        return height
    line = _line(candidate, centre, positive("backward time", s))
    if not line.decays:
        return None
    with precision(prec + GUARD):
        return height * line.whole_integral(centre, prec) / (4 * arb.pi() * real(s)).sqrt()


def flow_grid(
    candidate: Candidate, xs: Iterable[Number], times: Iterable[Number], prec: int = 32
) -> list[list[arb | None]]:
    """The flow for drawing: a row for each backward time, and in it a value for each x."""
    points = list(xs)
    return [[backward_flow(candidate, x, time, prec) for x in points] for time in times]


@precision(53, 10)
def blow_up(candidate: Candidate, prec: int = PREC) -> Finding:
    """Look for an x where the flow to time ¼ is larger than any prior allows.

    The integral is cut to |t| ≤ T, since for an impostor it may diverge. The bound holds for every
    T, so the cut costs nothing.
    """
    coarse = min(prec, 24)
    for x, window in islice(_trials(candidate, prec), 5):
        ratio = _ratio(candidate, x, window, coarse)
        with precision(prec + GUARD):
            if abs(ratio) > (1 - 2 * real(TIME)).rsqrt():
                statement = say(
                    "The flow $u$ to backward time $s$, taken over $|t| ≤ T$, has blown up at $x$. "
                    "Every prior gives $|u(x)/m(x)| ≤ √2$."
                )
                ratio = sharpen(ratio, _ratio(candidate, x, window, prec))
                witness = {"x": x, "s": TIME, "T": window}
                return Finding(NAME, True, statement, witness, "u(x)/m(x)", ratio)
    return Finding(NAME, False, say("No $x$ was found where the flow to time ¼ exceeds $√2·m(x)$."))


def _line(candidate: Candidate, x: Fraction, time: Fraction) -> Line:
    """exp(−t²/4s) · m(x + it)/m(x), with m = φ·M, if the frequency is x."""
    return Line(candidate, x, 1 / (4 * time) - Fraction(1, 2))


def _ratio(candidate: Candidate, x: Fraction, window: Fraction, prec: int) -> arb:
    with precision(prec + GUARD):
        line = _line(candidate, x, TIME)
        return line.integral(x, window, prec) / (4 * arb.pi() * real(TIME)).sqrt()


def _trials(candidate: Candidate, prec: int) -> Iterator[tuple[Fraction, Fraction]]:
    """Pairs (x, T) where the integrand has just grown large; last, x = 0 with a plain window."""
    widest = int((2 * prec) ** 0.5) + 1  # a Bayes marginal has no digit left beyond it
    for x in POINTS:
        if window := _take_off(arb_poly(_line(candidate, x, TIME).envelope), widest):
            yield x, window
    yield Fraction(0), Fraction(6)


def _take_off(envelope: arb_poly, widest: int) -> Fraction | None:
    """About the first t at which the envelope passes 14, unless it does so at once."""
    ratio = 1 + arb(1) / (2 * max(envelope.degree(), 4))
    lower = upper = arb(1) / 64
    while not envelope(upper) > 14:
        lower, upper = upper, (upper * ratio).mid()
        if upper > widest:
            return None
    if lower is upper:
        return None
    for _ in range(10):
        middle = (lower + upper) / 2
        lower, upper = (lower, middle) if envelope(middle) > 14 else (middle, upper)
    return rounded(upper, 4)

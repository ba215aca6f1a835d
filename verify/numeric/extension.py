"""No bounded backward extension: if m = G_s ∗ u with |u| ≤ B, then |m(x + it)| ≤ B·exp(t²/4s).

One point of the plane that breaks this is a proof. For exp(P) of degree 3 or more there is one for
every s and B, and the inequality that it breaks is between rationals.
"""

from fractions import Fraction
from math import pi, tan

from flint import arb

from verify.formula.wording import say
from verify.kernel.balls import precision
from verify.numeric.finding import PREC, Finding
from verify.numeric.polynomial import Polynomial
from verify.priors import Candidate
from verify.priors.exact import GUARD, Number, positive, real, written

NAME = "heat extension"


@precision(53, 10)
def no_extension(candidate: Candidate, time: Number, bound: Number, prec: int = PREC) -> Finding:
    """Look for a point that rules out every u with G_time ∗ u = m and |u| ≤ bound.

    With a long time or a low bound a true marginal fails too, and rightly. A probability prior
    passes when time < ½ and bound ≥ 1/√(2π(1 − 2·time)).
    """
    s, B = positive("backward time", time), positive("bound", bound)
    with precision(prec + GUARD):
        log_bound = real(B).log()

        def excess(z: tuple[int, int], k: int) -> arb:
            x, t = Fraction(z[0] << k), Fraction(z[1] << k)
            return candidate.log_modulus(x, t) - real(t * t / (4 * s)) - log_bound

        directions, certain = _directions(candidate)
        for z in directions:
            low, high = -1, 0  # the radius is 2^k, and k doubles
            while not excess(z, high) > 0 and (certain or high < 15):
                low, high = high, 2 * high + 1
            if not excess(z, high) > 0:
                continue
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (low, middle) if excess(z, middle) > 0 else (middle, high)
            statement = say(
                "$|m(x + it)| > B·exp(t²/4s)$, so $m$ is not the heat flow, over the time "
                f"$s = {written(s)}$, of any function bounded by $B = {written(B)}$."
            )
            witness = {"x": Fraction(z[0] << high), "t": Fraction(z[1] << high)}
            quantity = "log|m(x + it)| − t²/4s − log B"
            return Finding(NAME, True, statement, witness, quantity, excess(z, high))
    silence = "No point rules out the backward time ${}$ with the bound ${}$."
    return Finding(NAME, False, say(silence, written(s), written(B)))


def _directions(candidate: Candidate) -> tuple[list[tuple[int, int]], bool]:
    """Directions x + it to search along, and whether the search is sure to end."""
    if not isinstance(candidate, Polynomial) or candidate.degree < 3:
        return [(0, 1), (1, 1), (1, 0), (-1, 0)], False
    if candidate.coefficients[-1] > 0:
        return [(1, 0)], True
    if candidate.degree % 2:
        return [(-1, 0)], True
    # The angle of n + i is within π/2K of π/K, so Re z^K < 0, and Re P grows like |z|^K.
    return [(round(1 / tan(pi / candidate.degree)), 1)], True

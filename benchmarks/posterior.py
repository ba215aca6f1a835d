"""The horseshoe's posterior mean to 30 certified digits, against mpmath's uncertified quadrature.

The baseline is the quickest form that was found for it: two integrals over (0, 1) whose integrands
are entire, with its nodes already cached. Ours starts from the text, and gives the marginal and the
variance too. Run it as `python benchmarks/posterior.py`.
"""

from functools import partial

import mpmath as mp
from measure import at_least, at_most, command, finish, seconds

from verify import posterior

DIGITS, POINTS, REPEATS = 30, (1, 3, 10), 21


def by_mpmath(y: int) -> mp.mpf:
    """E(μ|y) = y·E(u²|y), where 1 − u² is the shrinkage, and u has a density ∝ exp(u²y²/2)."""
    with mp.workdps(DIGITS + 2):
        s = mp.mpf(y) ** 2 / 2
        above = mp.quad(lambda u: u * u * mp.exp(s * u * u), [0, 1])
        return y * above / mp.quad(lambda u: mp.exp(s * u * u), [0, 1])


for y in POINTS:
    ours = partial(posterior, "horseshoe(mu)", y, digits=DIGITS)
    with mp.workdps(2 * DIGITS):
        assert abs(mp.mpf(str(ours().posterior_mean[0])) / by_mpmath(y) - 1) < 10.0 ** (1 - DIGITS)
    ratio = seconds(partial(by_mpmath, y), REPEATS) / seconds(ours, REPEATS)
    at_least(f"the horseshoe's mean at {y}, against mpmath.quad", ratio, 10, "times")

wall, _ = command("posterior", "--prior", "horseshoe(mu)", "--at=1,3,10")
at_most("verify posterior, as a whole command", wall, 1, "s")
finish()

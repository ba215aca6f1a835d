"""The horseshoe's posterior mean to 30 certified digits, against mpmath's uncertified quadrature.

The baseline integrates over the local scale, as the prior is defined, with mu integrated out. Both
sides are warm: mpmath has its nodes cached, and we have the prior read. Ours gives the marginal and
the variance too. Two more lines have no target: ours with the text read afresh each time, and
mpmath after a substitution that suits only this prior. Run it as `python benchmarks/posterior.py`.
"""

from collections.abc import Callable
from functools import partial

import mpmath as mp
from measure import at_least, at_most, command, finish, seconds

from verify import posterior
from verify.decide.posteriors.values import prepared

DIGITS, POINTS, REPEATS = 30, (1, 3, 10), 21


def over_the_scale(y: int) -> mp.mpf:
    """E(μ|y) = y·(1 − E(κ|y)), where κ = 1/(1 + λ²) and λ is half-Cauchy."""

    def weight(power: int, scale: mp.mpf) -> mp.mpf:
        kappa = 1 / (1 + scale * scale)
        return kappa**power * mp.sqrt(kappa) * mp.exp(-kappa * y * y / 2)

    above, below = (mp.quad(partial(weight, power), [0, mp.inf]) for power in (2, 1))
    return y * (1 - above / below)


def substituted(y: int) -> mp.mpf:
    """With κ = 1 − u², both integrands are entire."""
    s = mp.mpf(y) ** 2 / 2
    above = mp.quad(lambda u: u * u * mp.exp(s * u * u), [0, 1])
    return y * above / mp.quad(lambda u: mp.exp(s * u * u), [0, 1])


def ours(y: int, afresh: bool = False) -> mp.mpf:
    if afresh:
        prepared.cache_clear()
    return mp.mpf(str(posterior("horseshoe(mu)", y, digits=DIGITS).posterior_mean[0]))


def ratio(baseline: Callable[[int], mp.mpf], y: int, afresh: bool = False) -> float:
    assert abs(ours(y) / baseline(y) - 1) < 10.0 ** (1 - DIGITS)
    return seconds(partial(baseline, y), REPEATS) / seconds(partial(ours, y, afresh), REPEATS)


mp.mp.dps = DIGITS + 1
for y in POINTS:
    at_least(f"the horseshoe's mean at {y}, over mpmath", ratio(over_the_scale, y), 10, "times")
for name, baseline, afresh in (
    ("reading the prior each time", over_the_scale, True),
    ("over mpmath after a substitution", substituted, False),
):
    ratios = ", ".join(f"{ratio(baseline, y, afresh):.3g}" for y in POINTS)
    print(f"| likewise, {name} | {ratios} times | none | |")
wall, _ = command("posterior", "--prior", "horseshoe(mu)", "--at=1,3,10")
at_most("verify posterior, as a whole command", wall, 1, "s")
finish()

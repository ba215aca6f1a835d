"""Heat flowing backward: a true marginal nears its prior, and an impostor blows up."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from flint import arb
from matplotlib.figure import Figure

from verify.numeric import backward_flow
from verify.priors import Candidate, Gaussian, Mixture
from verify.report.figures.shrinkage import IMPOSTOR, IMPOSTOR_NAME
from verify.report.figures.style import BLUE, GREEN, GREY, INK, MARK, ORANGE, VERMILION, panels

PRIOR = Mixture(("1/2", Gaussian("-1.2", "1/4")), ("1/2", Gaussian("1.2", "1/4")))
HALF = [Fraction(k, 16) for k in range(129)]  # both flows are even
X = np.array([*(-x for x in HALF[:0:-1]), *HALF], float)
PREC = 32


class Flow(NamedTuple):
    """Both flows at one backward time, on the grid HALF, each in units of its own m(0)."""

    time: Fraction
    true: list[arb]
    impostor: list[arb]

    @property
    def dip(self) -> tuple[Fraction, arb] | None:
        """The impostor's lowest point among those where it is certainly negative."""
        negative = [(x, u) for x, u in zip(HALF, self.impostor, strict=True) if u < 0]
        return min(negative, key=lambda point: float(point[1]), default=None)


def flow(time: Fraction) -> Flow:
    return Flow(time, _flow(PRIOR, time), _flow(IMPOSTOR, time))


def mirrored(values: Sequence[arb]) -> list[float]:
    """An even function on all of X."""
    return [float(value) for value in (*values[:0:-1], *values)]


def heat(flows: Sequence[Flow]) -> Figure:
    """Up to four times, the first of them 0."""
    figure, (true, false, whole) = panels(1, 3, size=(3.7, 3.2))
    looks = (INK, "-"), (BLUE, "--"), (GREEN, "-."), (ORANGE, "-")
    for each, (colour, dash) in zip(flows, looks, strict=False):
        look = {"color": colour, "ls": dash, "lw": 1.4 if each.time else 2.2}
        true.plot(X, mirrored(each.true), label=f"s = {float(each.time):g}", **look)
        false.plot(X, mirrored(each.impostor), **look)
        whole.plot(X[len(HALF) - 1 :], [float(value) for value in each.impostor], **look)
        if each.dip:
            whole.plot(*map(float, each.dip), **MARK)
    for panel in (true, false):
        panel.axhspan(-1, 0, color=VERMILION, alpha=0.08, lw=0)
        panel.set(xlabel="x", ylim=(-1, 2), xlim=(X[0], X[-1]), xticks=range(-8, 9, 4))
    whole.set_yscale("symlog", linthresh=1)
    whole.axhline(0, color=GREY, lw=0.8, ls="-", zorder=0)
    whole.set(title="The same, on a logarithmic scale", xlabel="x")
    whole.set_yticks([-1e4, -1e2, 0, 1e2, 1e4])
    true.set(title="A true marginal", ylabel="u(x, s) / m(0)")
    true.text(0, -0.6, "no prior goes below zero", color="#A04500", ha="center")
    false.set(title=IMPOSTOR_NAME)
    figure.legend(loc="outside lower center", ncols=4, frameon=False)
    return figure


def _flow(candidate: Candidate, time: Fraction) -> list[arb]:
    unit = candidate.m(0).real
    values = [backward_flow(candidate, x, time, PREC) for x in HALF]
    return [arb("nan") if value is None else value / unit for value in values]

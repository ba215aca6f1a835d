"""The inverse transform h of ψ(t) = exp(−t²/4 − εt⁴), which dips below zero for every ε > 0."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from flint import arb
from matplotlib.figure import Figure

from verify.numeric import Finding, Polynomial, inverse_transform, negative_density
from verify.report.figures.style import BLUE, GREY, INK, MARK, VERMILION, panels

X = [Fraction(k, 20) for k in range(181)]
PREC = 200  # the error is absolute, and h is drawn down to 10^FLOOR
FLOOR = -42


class Transform(NamedTuple):
    """h on the grid X, and the proof that it is negative somewhere."""

    epsilon: str
    values: list[arb]
    dip: Finding

    @property
    def heights(self) -> list[float]:
        """h, or 0 where its ball leaves the sign in doubt."""
        return [0.0 if value.contains(0) else float(value) for value in self.values]


def transform(epsilon: str) -> Transform:
    candidate = Polynomial.perturbed(4, f"-{epsilon}")
    values = [inverse_transform(candidate, x, PREC) for x in X]
    return Transform(epsilon, values, negative_density(candidate))


def inverse(plain: Transform, *faint: Transform) -> Figure:
    """ψ and h for the first ε, and for the others h on a logarithmic scale."""
    figure, (modulus, density, logarithm) = panels(1, 3, size=(3.7, 3.2))
    t, x, h = np.linspace(0, 5, 101), np.array(X, float), np.array(plain.heights)
    modulus.plot(t, np.exp(-(t**2) / 4), color=GREY, ls="--", label="ε = 0, a normal law")
    psi = np.exp(-(t**2) / 4 - float(plain.epsilon) * t**4)
    modulus.plot(t, psi, color=BLUE, ls="-", label=f"ε = {plain.epsilon}")
    modulus.set(title="ψ(t) looks harmless", xlabel="t")
    modulus.legend(frameon=False)

    density.axhline(0, color=GREY, lw=0.8, ls="-")
    density.plot(x, np.exp(-(x**2)) / math.sqrt(math.pi), color=GREY, ls="--")
    density.plot(x, h, color=BLUE, ls="-")
    density.fill_between(x, h, where=h < 0, interpolate=True, color=VERMILION, lw=0)
    density.set(title="Its transform h(x), close up", xlabel="x", xlim=(1, 6), ylim=(-0.008, 0.02))
    density.locator_params(axis="y", nbins=5)
    if plain.dip.enclosure is not None:
        at, depth = float(plain.dip.witness["x"]), float(plain.dip.enclosure)
        density.plot(at, depth, **MARK)
        density.text(at + 0.5, depth - 0.001, f"h({at:g}) ≈ −{-depth:.3g}", color="#A04500")

    logarithm.axhspan(10.0**FLOOR, 1e-16, color=GREY, alpha=0.15, lw=0)
    logarithm.text(0.2, 10.0 ** (FLOOR + 2), "lost in the\nrounding of\ndoubles", color="#555555")
    for each in (plain, *faint):
        h = np.array(each.heights)
        logarithm.semilogy(x, abs(h), color=BLUE, ls="-", lw=1)
        logarithm.semilogy(x, np.where(h < 0, -h, np.nan), color=VERMILION, ls="-", lw=3)
        if each.dip.enclosure is not None:
            logarithm.plot(float(each.dip.witness["x"]), -float(each.dip.enclosure), **MARK)
        end = max(abs(h[-8:]).max(), 10.0 ** (FLOOR + 1.5))
        logarithm.text(x[-1] + 0.2, end, f"ε = {each.epsilon}", color=INK, va="center", size=9)
    logarithm.set(title="|h(x)|, thick where h < 0", xlabel="x", xticks=range(0, 10, 2))
    logarithm.set(xlim=(0, 12.2), ylim=(10.0**FLOOR, 10), yticks=10.0 ** np.arange(-40, 1, 10))
    return figure

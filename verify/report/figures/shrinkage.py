"""Tweedie's formula under several priors, and the convexity of c that they all share."""

from fractions import Fraction

import numpy as np
from flint import acb, acb_series, arb, fmpq_poly
from matplotlib.figure import Figure

from verify.numeric import Polynomial
from verify.priors import Atom, Candidate, Cauchy, Gaussian, Laplace, Mixture, atoms
from verify.priors.candidate import Argument
from verify.priors.exact import real
from verify.report.figures import style
from verify.report.figures.style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, VERMILION, panels


class Horseshoe(Candidate):
    """The marginal of the horseshoe whose scale is the noise's.

    Given κ, which has the law Beta(½, ½), y is N(0, σ²/κ). DLMF 13.4.1 gives the mixture.
    """

    def closed_form(self, z: Argument, noise: Fraction) -> Argument:
        u = -z * z / real(2 * noise)
        kummer = u.hypgeom_1f1(1, 1.5) if isinstance(u, acb) else acb_series.hypgeom([1], [1.5], u)
        return kummer * (2 / (arb.pi() ** 3 * real(noise))).sqrt()

    def growth(self, x: Fraction) -> fmpq_poly:
        return fmpq_poly()  # it has a prior, and so a ridge


PRIORS = {
    "normal": (Gaussian(0, 1), BLUE, "-"),
    "atoms at ±2": (atoms(-2, 2), GREEN, "--"),
    "Laplace": (Laplace(0, 1), ORANGE, "-."),
    "Cauchy": (Cauchy(0, 1), PURPLE, ":"),
    "horseshoe": (Horseshoe(), style.SKY, style.DASHES[5]),
    "spike and slab": (Mixture(("0.9", Atom(0)), ("0.1", Gaussian(0, 9))), INK, (0, (5, 1))),
}
IMPOSTOR = Polynomial.perturbed(4, "-0.01")
IMPOSTOR_NAME = "exp(−y²/4 − y⁴/100)"
Y = np.linspace(-6, 6, 161).round(3)


def shrinkage() -> Figure:
    """Each prior's marginal, the slope of its logarithm, and the rule that is y plus that slope."""
    figure, (marginal, correction, rule) = panels(1, 3, size=(3.7, 3.2))
    rule.plot(Y, Y, color=GREY, lw=0.8, ls="-")
    correction.axhline(0, color=GREY, lw=0.8, ls="-")
    for name, (prior, colour, dash) in PRIORS.items():
        c, delta, _ = c_on_grid(prior)
        marginal.plot(Y, np.exp(c - Y**2 / 2), color=colour, ls=dash, label=name)
        correction.plot(Y, delta - Y, color=colour, ls=dash)
        rule.plot(Y, delta, color=colour, ls=dash)
    rule.annotate("δ = y", (4.4, 4.8), color="#666666", ha="right")
    marginal.set(title="The marginal m", xlabel="y")
    correction.set(title="The correction (log m)′", xlabel="y")
    rule.set(title="The rule δ = y + (log m)′", xlabel="y")
    figure.legend(loc="outside lower center", ncols=6, frameon=False)
    return figure


def convexity() -> Figure:
    """c and c″ for the same priors, and for a density that has none."""
    figure, (height, curvature) = panels(1, 2, size=(5.5, 3.2))
    impostor = {"the impostor": (IMPOSTOR, VERMILION, "-")}
    for name, (candidate, colour, dash) in {**PRIORS, **impostor}.items():
        c, _, second = c_on_grid(candidate)
        look = {"color": colour, "ls": dash, "lw": 2.6 if candidate is IMPOSTOR else 1.5}
        height.plot(Y, c - c[len(Y) // 2], label=name, **look)
        curvature.plot(Y, second, **look)
    curvature.axhspan(-1.5, 0, color=VERMILION, alpha=0.08, lw=0)
    curvature.text(0, -1.25, "a negative variance", color=VERMILION, ha="center")
    height.set(title="c(y) − c(0)", xlabel="y", ylim=(-3, 9))
    curvature.set(title="c″, the posterior variance", xlabel="y", ylim=(-1.5, 4.2))
    figure.legend(loc="outside lower center", ncols=7, frameon=False, columnspacing=1)
    return figure


def c_on_grid(candidate: Candidate) -> np.ndarray:
    """c, c′ and c″ on the grid."""
    return np.array([[float(v) for v in candidate.c_derivatives(y, prec=32)] for y in Y.tolist()]).T

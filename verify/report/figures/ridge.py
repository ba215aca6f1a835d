"""|M| over the complex plane: a ridge along the real axis for a prior, and none for an impostor."""

from fractions import Fraction

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.contour import QuadContourSet
from matplotlib.figure import Figure

from verify.decide.polynomial_ridge import RidgeWitness, ridge_witness
from verify.kernel.balls import precision
from verify.priors import Candidate, Gaussian, Mixture
from verify.report.figures.shrinkage import IMPOSTOR
from verify.report.figures.style import BLUE, GREY, INK, MARK, VERMILION, panels

PRIOR = Mixture(("1/2", Gaussian(-1, "1/4")), ("1/2", Gaussian(1, "1/4")))
REACH, STEP = 7, Fraction(1, 5)
BELOW, ABOVE = [-1000, -16, -8, -4, -2, -0.5], [0, 4, 16, 40, 80, 1000]


def witness() -> RidgeWitness:
    """The exact point at which the impostor rises above its ridge."""
    c = list(IMPOSTOR.coefficients)
    c[2] += Fraction(1, 2)
    found = ridge_witness(c)
    assert found is not None
    return found


def ridge() -> Figure:
    """Maps of log |M(x + it)/M(x)|, and the cut through the witness."""
    figure, (true, false, cut) = panels(1, 3, size=(3.7, 3.2))
    point = witness()
    x, t, excess = float(point.x), float(point.t), float(point.excess)
    _map(true, PRIOR)
    scale = false.inset_axes((1.04, 0, 0.05, 1))
    figure.colorbar(_map(false, IMPOSTOR), scale, ticks=[*BELOW[1:], *ABOVE[:-1]], format="{x:g}")
    true.set(title="A prior: highest on the real axis")
    false.set(title="The impostor: no ridge")
    box = {"boxstyle": "round,pad=0.25", "fc": "white", "ec": "none"}
    label = {"bbox": box, "ha": "center", "va": "center"}
    true.text(-4, -4.6, "below\nthe ridge", color=BLUE, **label)
    false.text(-4.9, -2, "above\nthe ridge", color="#A04500", **label)
    false.text(x, t - 1.9, f"witness\n{x:g} + {t:g}i", color=INK, **label)
    for panel in (true, false):
        panel.axvline(x, color=INK, lw=0.8, ls=":")

    heights = [k * STEP / 2 for k in range(-int(2 * REACH / STEP), int(2 * REACH / STEP) + 1)]
    looks = ("prior", PRIOR, BLUE, "--"), ("impostor", IMPOSTOR, VERMILION, "-")
    for name, candidate, colour, dash in looks:
        rises = [_rise(candidate, point.x, height) for height in heights]
        cut.plot(np.array(heights, float), rises, color=colour, ls=dash, lw=2, label=name)
    cut.axhline(0, color=GREY, lw=0.8, ls="-")
    cut.annotate(f"{excess:g} > 0", (t, excess), (-9, 0), textcoords="offset points", ha="right")
    cut.set(title=f"The cut along x = {x:g}", xlabel="t", ylabel="log |M(x + it)| − log M(x)")
    cut.set_xticks(range(-6, 7, 2))
    cut.legend(frameon=False, loc="upper center")
    false.plot(x, t, **MARK)
    cut.plot(t, excess, **MARK)
    return figure


@precision(64)
def _rise(candidate: Candidate, x: Fraction, t: Fraction) -> float:
    """log |M(x + it)/M(x)|, where M = m/φ."""
    return float(candidate.log_modulus(x, t) - candidate.log_modulus(x, 0 * t)) - float(t * t / 2)


def _map(panel: Axes, candidate: Candidate) -> QuadContourSet:
    """Both candidates are even, so one quadrant gives the rest. It leaves out the axis itself."""
    half = [(k + Fraction(1, 2)) * STEP for k in range(int(REACH / STEP) + 1)]
    quadrant = np.array([[_rise(candidate, x, t) for x in half] for t in half])
    rise = np.pad(quadrant, (len(half), 0), "symmetric")
    axis = np.array([*(-x for x in reversed(half)), *half], float)
    blues = LinearSegmentedColormap.from_list("", [BLUE, "white"])(np.linspace(0.15, 0.93, 6))
    reds = LinearSegmentedColormap.from_list("", ["white", VERMILION])(np.linspace(0.3, 1, 5))
    filled = panel.contourf(axis, axis, rise, BELOW + ABOVE, colors=[*blues, *reds])
    if rise.max() > 0:
        panel.contour(axis, axis, rise, [0], colors=[VERMILION], linewidths=1)
    panel.axhline(0, color=INK, lw=1.2, ls="-")
    panel.set(xlabel="x", ylabel="t", xlim=(-REACH, REACH), ylim=(-REACH, REACH))
    return filled

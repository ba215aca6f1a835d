"""The theorem's proof: log k lies between a parabola and 0, where k = √(2π)·m."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from verify.report.figures.shrinkage import PRIORS, Y, c_on_grid
from verify.report.figures.style import BLUE, INK, VERMILION, panels

WIDE = np.linspace(-11, 11, 881)
# Each is the marginal N(0, 2) with a term added to its logarithm.
POLYNOMIALS = {
    "−y²/4 − y⁴/100 falls through": -(WIDE**4) / 100,
    "−y²/4 + y³/10 breaks both": WIDE**3 / 10,
}


def squeeze() -> Figure:
    """The priors stay within the bounds, and a quartic and a cubic leave them."""
    figure, (inside, *outside) = panels(1, 3, size=(3.7, 3.2))
    at_zero = []
    for name, (prior, colour, dash) in PRIORS.items():
        log_k = c_on_grid(prior)[0] - Y**2 / 2 + math.log(2 * math.pi) / 2
        inside.plot(Y, log_k, color=colour, ls=dash, label=name)
        at_zero.append(log_k[len(Y) // 2])
    _bounds(inside, Y, min(at_zero))
    inside.set(title="Every prior stays between", ylabel="log k(y)", ylim=(-22, 4))
    inside.text(0, 1, "the constant 0", ha="center")
    inside.text(0, -20, "the parabola\n2 log k(0) − y²", ha="center")

    for panel, (title, term) in zip(outside, POLYNOMIALS.items(), strict=True):
        start = -math.log(2) / 2
        log_k = start - WIDE**2 / 4 + term
        panel.plot(WIDE, log_k, color=VERMILION, ls="-", lw=1.2)
        escaped = (log_k > 0) | (log_k < 2 * start - WIDE**2)
        panel.plot(WIDE, np.where(escaped, log_k, np.nan), color=VERMILION, ls="-", lw=4)
        _bounds(panel, WIDE, start)
        panel.set(title=title, ylim=(-165, 30))
    figure.legend(loc="outside lower center", ncols=6, frameon=False)
    return figure


def _bounds(panel: Axes, y: np.ndarray, log_k_at_zero: float) -> None:
    floor = 2 * log_k_at_zero - y**2
    panel.fill_between(y, floor, 0, color=BLUE, alpha=0.08, lw=0, ls="-")
    for bound in (floor, 0 * y):
        panel.plot(y, bound, color=INK, ls="-", lw=1, zorder=1)
    panel.set(xlabel="y", xmargin=0)

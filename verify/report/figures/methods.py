"""Each method's fitted rule in a panel of its own, against the oracle's."""

import math

import numpy as np
from matplotlib.figure import Figure

from verify.estimators import Comparison
from verify.estimators.rules.rule import Rule
from verify.report.figures.style import BLUE, GREY, VERMILION, panels


def methods(comparison: Comparison, oracle: Rule) -> Figure:
    """δ(y) − y over the range of the data, whose noise is standard normal."""
    fits, data = comparison.fits, comparison.data
    figure, axes = panels(2, math.ceil(len(fits) / 2), size=(2.4, 2.05))
    y, se = np.linspace(data.y.min(), data.y.max(), 400), np.ones(400)
    best = oracle.posterior(y, se).mean - y
    for panel, fit in zip(axes, fits, strict=False):
        posterior = fit.rule.posterior(y, se)
        correction = posterior.mean - y
        falling = np.where(posterior.variance < 0, correction, np.nan)
        panel.plot(y, best, color=GREY, lw=5, alpha=0.45, ls="-", label="the oracle")
        panel.plot(y, correction, color=BLUE, ls="-", label="the fit’s δ(y) − y")
        panel.plot(y, falling, color=VERMILION, lw=3.5, ls="-", label="where δ decreases")
        panel.set(title=fit.method, ylim=(best.min() - 0.4, best.max() + 0.4), xlabel="y")
    for panel in axes[len(fits) :]:
        panel.remove()
    legend = axes[0].get_legend_handles_labels()
    figure.legend(*legend, loc="outside lower center", ncols=3, frameon=False)
    return figure

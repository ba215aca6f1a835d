"""A rule beside the nearest Bayes rule, their difference, and that rule's prior."""

import math
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from verify.decide.nearest import Distance, Gap
from verify.kernel.tabulated import Tabulated
from verify.report.figures.style import BLUE, GREY, INK, VERMILION, panels


def distance_figure(found: Distance | Gap) -> Figure:
    figure, (rules, errors, *prior) = panels(1, 3 if isinstance(found, Distance) else 2, (4.0, 3.4))
    figure.suptitle(found.headline())
    few_rows = isinstance(found.subject, Tabulated) and len(found.y) <= 150
    marks: dict[str, Any] = {"marker": ".", "linestyle": ""} if few_rows else {"linestyle": "-"}
    rules.plot(found.y, found.rule, color=VERMILION, label="the rule, δ", **marks)
    if isinstance(found, Distance):
        smooth = np.union1d(found.y, np.linspace(found.y[0], found.y[-1], 500))
        rules.plot(smooth, found.prior.rule(smooth), "--", color=BLUE, label="nearest Bayes rule")
        _draw_prior(prior[0], found)
    else:
        rules.plot(found.y, found.nearest, "--", color=BLUE, label="the prior's rule")
    rules.set(xlabel="y", ylabel="estimate of μ", title="The two rules")
    rules.legend(frameon=False)

    if bounded := found.upper < math.inf:
        errors.axhspan(-found.upper, found.upper, color=GREY, alpha=0.15, linewidth=0)
        errors.set_ylim(-1.15 * found.upper, 1.15 * found.upper)
    errors.axhline(0, color=GREY, linewidth=0.6)
    errors.plot(found.y, found.rule - found.nearest, color=INK, **marks)
    title = "Their difference, within the bound" if bounded else "Their difference, with no bound"
    errors.set(xlabel="y", ylabel="δ − the Bayes rule", title=title)
    return figure


def _draw_prior(panel: Any, found: Distance) -> None:
    """Weights that differ by orders of magnitude all matter, so they get a logarithmic scale."""
    heights, base, label = np.array(found.prior.weights), 0.0, "weight"
    if heights.min() < 1e-3:
        heights, label = np.array(found.prior.log_weights) / math.log(10), "log₁₀ weight"
        base = 1.1 * heights.min()
    panel.vlines(found.prior.atoms, base, heights, color=BLUE)
    panel.plot(found.prior.atoms, heights, "o", color=BLUE, markersize=4)
    panel.set_ylim(bottom=base)
    title = "The nearest prior" if found.upper < math.inf else "The best prior found"
    panel.set(xlabel="μ", ylabel=label, title=title)

"""A verdict in four panels: the density, the rule, the curvature, and the prior or the witness."""

import numpy as np
from matplotlib.figure import Figure

from verify.decide.answer import Answer
from verify.explain.subjects import NOUNS
from verify.formula.text import shorten
from verify.kernel.subject import Subject
from verify.kernel.tabulated import Tabulated
from verify.report.figures import curves
from verify.report.figures.counts import counts_figure
from verify.report.figures.style import BLUE, GREY, VERMILION, literal, panels
from verify.report.figures.witness import draw_prior, draw_witness, place_of


def verdict_figure(answer: Answer) -> Figure:
    subject = answer.subject
    if not isinstance(subject, Subject | Tabulated):
        return counts_figure(answer)
    sigma = float(subject.noise.sd(64))
    figure, (density, rule, curvature, last) = panels(2, 2)
    if isinstance(subject, Subject):
        drawn = curves.of_formula(subject, *_window(answer, sigma))
        what = f"the {NOUNS[subject.kind]} {shorten(subject.formula, 60)}"
    else:
        drawn, what = curves.of_table(subject), f"a table of a {NOUNS[subject.kind]}"
    figure.suptitle(literal(f"{answer.verdict}: {what}, σ = {shorten(subject.noise.sigma, 20)}"))
    y = drawn.y
    style = {"color": BLUE, "linestyle": "-", "marker": "." if len(y) < 60 else ""}

    density.plot(y, drawn.density, **style)
    density.set(xlabel="y", ylabel="m / max m", title="Marginal density")
    rule.plot(y, y, ":", color=GREY, label="no shrinkage")
    rule.plot(y, drawn.rule, label="δ", **style)
    rule.set(xlabel="y", ylabel="estimate of μ", title="Rule")
    rule.set_ylim(_limits(drawn.rule, y[0], y[-1]))
    rule.legend(frameon=False)
    curvature.plot(y, drawn.curvature, **style)
    curvature.set(xlabel="y", ylabel="c″ = Var(μ | y) / σ⁴")
    curvature.set_ylim(_limits(drawn.curvature, 0, 0.1 / sigma**2))
    curvature.set_title("Curvature: never negative under a prior")
    curvature.fill_between(y, np.minimum(drawn.curvature, 0), 0, color=VERMILION, alpha=0.4, lw=0)
    for panel in (density, curvature):
        panel.axhline(0, color=GREY, linewidth=0.6)

    if answer.prior is not None:
        draw_prior(last, answer.prior, y[0], y[-1])
    elif answer.certificate is not None:
        draw_witness(last, answer.certificate, subject, drawn)
    else:
        last.text(0.5, 0.5, "No prior and no witness was found.", ha="center", color=GREY)
        last.set_axis_off()
    return figure


def _window(answer: Answer, sigma: float) -> tuple[float, float]:
    """Where the prior or the witness is; and the origin too, unless that is far away."""
    low = high = 0.0
    if answer.prior is not None:
        low, high = answer.prior.span
    elif answer.certificate is not None:
        low = high = place_of(answer.certificate)
        if abs(low) < 30 * sigma:
            low, high = -abs(low), abs(high)
    low, high = np.clip([low, high], -1e150, 1e150)
    margin = max(4 * sigma, 1e-9 * abs(low), 1e-9 * abs(high))
    return low - margin, high + margin


def _limits(values: curves.Array, *shown: float) -> tuple[float, float]:
    """Limits that take in the given levels, and leave out the spike at a pole or a jump."""
    finite = np.r_[values[np.abs(values) < 1e300], shown]
    low, high = np.quantile(finite, [0.03, 0.97])
    low, high = min(low, *shown), max(high, *shown)
    low, high = max(finite.min(), 3 * low - 2 * high), min(finite.max(), 3 * high - 2 * low)
    margin = 0.05 * (high - low) or 1.0
    return low - margin, high + margin

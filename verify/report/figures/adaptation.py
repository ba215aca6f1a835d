"""Empirical and hierarchical Bayes on one truth: bands, the choice of α, and error against n."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from verify.formula.text import shorten
from verify.report.figures.style import BLUE, GREY, INK, VERMILION, literal, panels
from verify.sequence.curves import TERMS, Curves, curves
from verify.sequence.study import Study

LOOKS = {"empirical": (BLUE, "-", "o"), "hierarchical": (VERMILION, "--", "s")}


def adaptation(study: Study) -> Figure:
    """Four panels. The first three show one data set, at the study's first n."""
    model = study.models[0]
    example = curves(model, np.random.default_rng(study.seed))
    figure, (whole, close, alpha, error) = panels(2, 2, size=(5.2, 3.6))
    name = shorten(study.truth.name)
    figure.suptitle(literal(f"Truth: {name}"))
    bands(whole, example, study.inflation)
    bands(close, example, study.inflation, about=example.mean["empirical"])
    whole.set(title=f"One data set at n = {model.n:g}", ylabel=f"f(t), first {TERMS:,} terms")
    close.set(title="The same, close up", ylabel="f(t) less the empirical Bayes mean")
    choice_of_alpha(alpha, example)
    error_against_n(error, study)
    figure.legend(*whole.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def bands(panel: Axes, example: Curves, inflation: float, about: np.ndarray | float = 0.0) -> None:
    """The truth, and each posterior's mean ± 1.96 standard deviations, times the inflation."""
    t = example.points
    panel.plot(t, example.truth - about, color=INK, ls="-", lw=0.7, label="truth")
    for method, (colour, dash, _) in LOOKS.items():
        mean, reach = example.mean[method] - about, 1.96 * inflation * example.deviation[method]
        label = f"{method}: pointwise 95% band" + (f" × {inflation:g}" if inflation != 1 else "")
        panel.fill_between(t, mean - reach, mean + reach, color=colour, alpha=0.15, lw=0)
        panel.plot(t, mean - reach, color=colour, ls=dash, lw=1, label=label)
        panel.plot(t, mean + reach, color=colour, ls=dash, lw=1)
    panel.set(xlabel="t", xmargin=0.02)


def choice_of_alpha(panel: Axes, example: Curves) -> None:
    """The likelihood and the hyperposterior density, each as a share of its peak."""
    fit = example.fit
    likelihood = np.exp(fit.log_likelihood[0] - fit.log_likelihood.max())
    density = fit.weights[0] / fit.widths
    density /= density.max()
    shown = np.flatnonzero(np.maximum(likelihood, density) > 1e-4)
    part = slice(max(shown[0] - 1, 0), shown[-1] + 2)
    panel.plot(fit.alphas[part], likelihood[part], color=BLUE, ls="-", label="likelihood")
    panel.plot(fit.alphas[part], density[part], color=VERMILION, ls="--", label="hyperposterior")
    chosen = fit.maximiser[0]
    panel.axvline(chosen, color=GREY, ls=":", ymax=0.75, label=f"maximiser {chosen:.3f}")
    panel.set(title="What that data set says about α", xlabel="α", ylabel="share of the peak")
    panel.set(ylim=(0, 1.35), yticks=[0, 0.5, 1])
    panel.locator_params(axis="x", nbins=5)
    panel.legend(frameon=False, loc="upper center", ncols=3, fontsize="small", columnspacing=1)


def error_against_n(panel: Axes, study: Study) -> None:
    """Each method's mean error and radius."""
    for method, (colour, dash, marker) in LOOKS.items():
        rows = sorted((r.n, r.error, r.radius) for r in study.results if r.method == method)
        n, error, radius = zip(*rows, strict=True)
        panel.loglog(n, error, color=colour, ls=dash, marker=marker, ms=4, label=f"{method} error")
        hollow = {"marker": marker, "ms": 8, "mfc": "none"}
        panel.loglog(n, radius, color=colour, ls=":", label=f"{method} radius", **hollow)
    panel.set(title=f"Means over {study.repetitions:,} data sets", xlabel="n", ylabel="ℓ² distance")
    panel.legend(frameon=False, fontsize="small")

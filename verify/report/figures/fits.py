"""The histogram with the fitted marginals, the rules, and c″."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from verify.estimators import Comparison
from verify.estimators.rules.rule import Rule
from verify.estimators.sample import Array, Counts, Sample
from verify.report.figures import style
from verify.report.figures.style import DASHES, GREY, VERMILION, panels

# A method keeps its look from figure to figure.
LOOKS = {
    "npmle": (style.INK, "-"),
    "lindsey": (style.BLUE, DASHES[1]),
    "spline": (VERMILION, DASHES[2]),
    "kde": (style.GREEN, DASHES[3]),
    "convex-mle": (style.ORANGE, "-"),
    "score-matching": (style.PURPLE, DASHES[4]),
    "score-matching-convex": (style.SKY, DASHES[6]),
    "james-stein": ("#666666", DASHES[5]),
    "robbins": (VERMILION, DASHES[3]),
}


def draw_fits(comparison: Comparison, oracle: Rule | None = None) -> Figure:
    """Three panels over the data's range. The oracle, if known, is drawn under the fits."""
    data, counts = comparison.data, isinstance(comparison.data, Counts)
    figure, (marginal, rule, variance) = panels(1, 3, size=(4.4, 4.2))
    y = _grid(data)
    sigma = data.sigma if isinstance(data, Sample) else 1.0
    _histogram(marginal, data)
    under = {"color": GREY, "lw": 5, "alpha": 0.45, "ls": "-"}
    curves = [] if oracle is None else [(oracle, under, "oracle")]
    for fit in comparison.fits:
        colour, dash = LOOKS[fit.method]
        look = {"color": colour, "ls": dash, "lw": 1.5, "marker": "o" * counts, "ms": 4}
        label = fit.method if fit.verdict is None else f"{fit.method} ({fit.verdict})"
        curves.append((fit.rule, look, label))

    spans = []
    for fitted, look, label in curves:
        posterior = fitted.posterior(y, np.full(len(y), sigma))
        marginal.plot(y, _marginal(fitted, data, y), **look)
        rule.plot(y, posterior.mean, label=label, **look)
        variance.plot(y, posterior.variance / sigma**2, **look)
        spans.append(posterior.variance / sigma**2)

    rule.plot(y[[0, -1]], y[[0, -1]], color=GREY, lw=0.8, ls="-", zorder=0, label="no shrinkage")
    _limit(variance, np.concatenate(spans))
    unequal = isinstance(data, Sample) and not data.equal_noise
    at = f", at se = {sigma:.3g}" if unequal else ""
    marginal.set(title="Data and fitted marginal m")
    rule.set(title=f"Rule: the posterior mean{at}")
    variance.set(title="Posterior variance" if counts else f"c″: posterior variance / σ²{at}")
    for panel in (marginal, rule, variance):
        panel.set_xlabel("count" if counts else "y")
        panel.xaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10], integer=y[1] - y[0] == 1))
    figure.legend(loc="outside lower center", ncols=4, frameon=False, handlelength=3.5)
    return figure


def _grid(data: Sample | Counts) -> Array:
    if isinstance(data, Counts):
        return np.unique(np.rint(np.linspace(data.y[0], data.y[-1] + 1, 400)))
    margin = 0 if data.high - data.low > data.sigma else data.sigma
    # An outlier must not starve the bulk of points.
    even = np.linspace(data.low - margin, data.high + margin, 1200)
    near = data.y[:: 1 + data.n // 200, None] + data.sigma * np.linspace(-3, 3, 7)
    return np.union1d(even, np.clip(near, even[0], even[-1]))


def _histogram(panel: Any, data: Sample | Counts) -> None:
    if isinstance(data, Counts):
        shares = data.frequency / data.n
        panel.bar(data.y, shares, color="#DDDDDD")
        panel.set(yscale="log", ylabel="share of the counts (log scale)")
    else:
        bins = int(np.clip(np.sqrt(data.n), 10, 120))
        span = (data.low, data.high) if data.low < data.high else _grid(data)[[0, -1]]
        shares, edges = np.histogram(data.y, bins, (span[0], span[1]), density=True)
        panel.stairs(shares, edges, fill=True, color="#DDDDDD", ls="-")
        # The rules are the slopes of log m, and they differ in the tails.
        panel.set(yscale="log", ylabel="density (log scale)")
    least = shares[shares > 0].min() / 4
    if isinstance(data, Sample):  # bins much narrower than the noise tower over every fit
        least = min(least, 0.04 / data.sigma)
    panel.set_ylim(least, shares.max() * 3)


def _marginal(rule: Rule, data: Sample | Counts, y: Array) -> Array:
    """With unequal noise, the histogram estimates m averaged over the standard errors."""
    noise = np.ones(1)
    if isinstance(data, Sample):
        levels = 1 if data.equal_noise else 50
        noise = np.quantile(data.se, (np.arange(levels) + 0.5) / levels)
    logs = [rule.posterior(y, np.full(len(y), se)).log_marginal for se in noise]
    return np.mean(np.exp(np.clip(logs, -300, 300)), axis=0)


def _limit(panel: Any, values: Array) -> None:
    """Show the bulk of the curves, and shade where no prior can go."""
    low, high = np.nanquantile(values, [0.01, 0.995])
    low, high = min(low, 0), max(high, 1)
    margin = 0.1 * (high - low)
    panel.set_ylim(low - margin, high + margin)
    label = "negative variance: no prior"
    panel.axhspan(low - margin, 0, color=VERMILION, alpha=0.1, lw=0, ls="-", label=label)

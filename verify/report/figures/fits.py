"""The histogram with the fitted marginals, the rules, c″, the fitted prior and the intervals."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from verify.estimators import Comparison
from verify.estimators.hierarchy.posterior import hierarchy
from verify.estimators.rules.mixture import AtomicPrior
from verify.estimators.rules.rule import Rule
from verify.estimators.sample import Array, Counts, Sample
from verify.estimators.uncertainty import LEVEL
from verify.report.figures import style
from verify.report.figures.style import DASHES, GREY, VERMILION, panels

# A method keeps its look from figure to figure.
LOOKS = {
    "npmle": (style.INK, "-"),
    "hierarchical": ("#882255", "-"),
    "lindsey": (style.BLUE, DASHES[1]),
    "spline": (VERMILION, DASHES[2]),
    "kde": (style.GREEN, DASHES[3]),
    "convex-mle": (style.ORANGE, "-"),
    "score-matching": (style.PURPLE, DASHES[4]),
    "score-matching-convex": (style.SKY, DASHES[6]),
    "james-stein": ("#666666", DASHES[5]),
    "robbins": (VERMILION, DASHES[3]),
}
UNDER = {"color": GREY, "lw": 5, "alpha": 0.45, "ls": "-"}
MOST_INTERVALS = 80


def draw_fits(
    comparison: Comparison, oracle: AtomicPrior | None = None, level: float = LEVEL
) -> Figure:
    """Three panels of fits, and below them the prior and the intervals.

    The oracle, if known, is drawn under the fits.
    """
    data, counts = comparison.data, isinstance(comparison.data, Counts)
    figure, (marginal, rule, variance, prior, intervals, spare) = panels(2, 3, size=(4.4, 4.2))
    y = _grid(data)
    sigma = data.sigma if isinstance(data, Sample) else 1.0
    _histogram(marginal, data)
    curves: list[tuple[Rule, dict[str, Any], str]] = (
        [] if oracle is None else [(oracle, UNDER, "oracle")]
    )
    for fit in comparison.fits:
        colour, dash = LOOKS[fit.method]
        look = {"color": colour, "ls": dash, "lw": 1.5, "marker": "o" * counts, "ms": 4}
        label = fit.method if fit.verdict is None else f"{fit.method} ({fit.verdict})"
        curves.append((fit.general_rule, look, label))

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
    variance.set(title="Implied variance" if counts else f"c″: implied variance / σ²{at}")
    spare.remove()
    intervals.set_subplotspec(intervals.get_gridspec()[1, 1:])
    _prior(prior, comparison, oracle, y)
    prior.set(title=f"Fitted prior{at if comparison.dependence else ''}")
    _intervals(intervals, comparison, level)
    for panel in (marginal, rule, variance):
        panel.set_xlabel("count" if counts else "y")
        panel.xaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10], integer=y[1] - y[0] == 1))
    figure.legend(loc="outside lower center", ncols=4, frameon=False, handlelength=3.5)
    return figure


def _prior(panel: Any, comparison: Comparison, oracle: AtomicPrior | None, y: Array) -> None:
    """Distribution functions, which show atoms and densities alike."""
    dependence = comparison.dependence
    posterior = hierarchy(comparison.data if dependence is None else dependence.standard)
    mu = np.union1d(y, np.linspace(y[0], y[-1], 400))
    draws = posterior.components.cdf((mu[:, None] - posterior.centre) / posterior.unit)
    low, high = np.quantile(draws @ posterior.draws.T, [0.025, 0.975], axis=1)
    colour = LOOKS["hierarchical"][0]
    band = panel.fill_between(mu, low, high, color=colour, alpha=0.15, lw=0)
    panel.legend([band], ["95% of draws"], loc="lower right", frameon=False)
    panel.plot(mu, draws @ posterior.weights, color=colour, ls="-", lw=1.5)
    npmle = next((fit.prior for fit in comparison.fits if fit.method == "npmle"), None)
    for prior, look in ((oracle, UNDER), (npmle, {"color": style.INK, "ls": "-"})):
        if prior is not None:
            places = np.concatenate(
                [[min(y[0], prior.atoms[0])], prior.atoms, [max(y[-1], prior.atoms[-1])]]
            )
            panel.step(places, [0, *np.cumsum(prior.weights), 1], where="post", **look)
    panel.set(xlabel="effect", ylabel="share of the effects below", ylim=(-0.02, 1.02))


def _intervals(panel: Any, comparison: Comparison, level: float) -> None:
    """Rows from the least value to the greatest, under the method that comes first in LOOKS."""
    data, fit = comparison.data, min(comparison.fits, key=lambda f: list(LOOKS).index(f.method))
    ranks = np.unique(np.linspace(0, len(data.y) - 1, MOST_INTERVALS).round().astype(int))
    y, se = data.y[ranks], data.se[ranks] if isinstance(data, Sample) else None
    mean, _, lower, upper = fit.estimate(y, se, level)
    place, colour = np.arange(len(y)), LOOKS[fit.method][0]
    panel.vlines(place, lower, upper, color=colour, alpha=0.45, lw=2, ls="-")
    (observed,) = panel.plot(place, y, "x", color=VERMILION, ms=4)
    (estimated,) = panel.plot(place, mean, "o", color=colour, ms=3.5)
    panel.legend(
        [observed, estimated], ["observed", "posterior mean"], loc="upper left", frameon=False
    )
    rows = "rows" if isinstance(data, Sample) else "distinct counts"
    some = f"{len(y)} of the {len(data.y):,}" if len(y) < len(data.y) else "the"
    panel.set(title=f"{100 * level:g}% intervals: {fit.method}", ylabel="effect", xticks=[])
    panel.set_xlabel(f"{some} {rows}, in order")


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

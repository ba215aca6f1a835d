"""A prior, its marginal, its rule and its posterior variance, with the values asked for."""

from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from verify.decide.deadline import Deadline, OutOfTime
from verify.decide.posteriors.result import Posterior
from verify.errors import BadInput
from verify.formula.text import shorten
from verify.kernel.expr import tree as t
from verify.kernel.expr.real import enclose
from verify.kernel.noise import Binomial, Normal
from verify.kernel.work import metered
from verify.priors.convolution import density_of
from verify.report.figures.style import BLUE, GREY, INK, VERMILION, literal, panels

POINTS, DIGITS = 121, 4


def posterior_figure(found: Posterior, budget: float = 60.0) -> Figure:
    figure, (prior, *axes) = panels(2, 2)
    name = found.moments.prior.typed or found.moments.prior.formula
    figure.suptitle(literal(f"The prior {shorten(' '.join(name.split()), 80)}"))
    deadline, y = Deadline.after(budget), _grid(found)
    curves = _curves(found, y, deadline.share(0.7))
    asked = np.array([found.marginal, found.posterior_mean, found.posterior_variance], dtype=float)
    is_normal = isinstance(found.moments.noise, Normal)
    names = ("The marginal", "m(y)"), ("The rule", "E(μ | y)"), ("The variance", "Var(μ | y)")
    for panel, curve, marks, (title, label) in zip(axes, curves, asked, names, strict=True):
        panel.plot(
            y, curve, "-" if is_normal else ".-", color=BLUE, linewidth=1.5 if is_normal else 0.6
        )
        panel.plot(found.at, marks, "o", color=VERMILION, markersize=5)
        panel.set(xlabel="y", ylabel=label, title=title)
        panel.xaxis.get_major_locator().set_params(integer=not is_normal)
    axes[0].set_ylim(bottom=0)
    axes[2].set_ylim(0, 1.1 * np.nanmax([*curves[2], *asked[2], 1e-300]))
    plain = y / (getattr(found.moments.noise, "trials", None) or 1)
    sd = np.sqrt(curves[2])
    band = curves[1] - sd, curves[1] + sd
    axes[1].fill_between(y, *band, color=BLUE, alpha=0.15, linewidth=0, label="± one posterior sd")
    axes[1].plot(y, plain, ":", color=GREY, label="no shrinkage")
    axes[1].legend(frameon=False)
    _draw_prior(prior, found, float(plain[0]), float(plain[-1]), deadline)
    return figure


def _grid(found: Posterior) -> Any:
    match noise := found.moments.noise:
        case Normal():
            margin, low, high = 4 * float(noise.sd(64)), min(found.at), max(found.at)
            if low < 10 * margin and high > -10 * margin:  # a prior is mostly about 0
                return np.linspace(
                    min(low - margin / 4, -margin), max(high + margin / 4, margin), POINTS
                )
            return np.linspace(low - margin, high + margin, POINTS)
        case Binomial(trials):
            most = float(trials)
        case _:
            most = max(10, 1.2 * max(found.at))
    return np.unique(np.linspace(0, most, POINTS).round())


def _curves(found: Posterior, y: Any, deadline: Deadline) -> Any:
    """What is not certified in time, or has no value, is left blank."""
    curves = np.full((3, len(y)), np.nan)
    for k, point in deadline.during(enumerate(y.tolist())):
        with suppress(BadInput):
            figures, _ = found.moments.figures(t.number(Fraction(point)), DIGITS, deadline)
            curves[:, k] = np.array(figures, dtype=float)
    return curves


def _draw_prior(panel: Any, found: Posterior, low: float, high: float, deadline: Deadline) -> None:
    parts = found.moments.prior.parts
    panel.set(xlabel="μ", title="The prior")
    if has_density := (density := density_of(parts)) != t.ZERO:
        mu = low + (high - low) * (np.arange(4 * POINTS) + 0.5) / (4 * POINTS)
        heights = np.full(len(mu), np.nan)
        with suppress(OutOfTime), metered(deadline):
            for k, point in enumerate(mu.tolist()):
                heights[k] = float(enclose(density, Fraction(point), 40))
        panel.plot(mu, heights, color=BLUE)
        panel.set(ylabel="density", ylim=(0, None))
    written = (atom for part in parts for atom in part.instances(POINTS))
    atoms = [(float(enclose(at, bits=64)), float(enclose(mass, bits=64))) for mass, at in written]
    margin = (high - low) / 20
    if atoms := [(at, mass) for at, mass in atoms if low - margin <= at <= high + margin]:
        stems = panel.twinx() if has_density else panel
        places, masses = zip(*atoms, strict=True)
        stems.vlines(places, 0, masses, color=INK)
        stems.plot(places, masses, "o", color=INK, markersize=4)
        stems.set(ylabel="mass of an atom", ylim=(0, None), xlim=(low - margin, high + margin))
        stems.spines["top"].set_visible(False)

"""Adaptation at its best and at its worst: the rate that it attains, and a truth that fools it."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from verify.report.figures.adaptation import LOOKS, error_against_n
from verify.report.figures.style import GREEN, GREY, INK, ORANGE, PURPLE, panels
from verify.sequence import Study, plug_in


def rates(study: Study, beta: float, fixed: Sequence[float]) -> Figure:
    """On a truth of smoothness β: the errors of fixed priors, and of both adaptive methods."""
    figure, (wrong, error) = panels(1, 2, size=(5.5, 3.2))
    n = np.array([model.n for model in study.models])
    rng = np.random.default_rng(study.seed)
    data = [model.observe(study.repetitions, rng) for model in study.models]
    looks = (PURPLE, "-.", "^"), (INK, "-", "o"), (GREEN, "--", "s"), (ORANGE, ":", "D")
    for value, (colour, dash, marker) in zip(fixed, looks, strict=False):
        errors = [plug_in(each, value).error.mean() for each in data]
        name = f"α = {value:g}" + " = β" * (value == beta)
        wrong.loglog(n, errors, color=colour, ls=dash, marker=marker, ms=3.5, label=name)
    wrong.set(title="A wrong fixed α loses the rate", xlabel="n", ylabel="ℓ² error")
    wrong.legend(frameon=False, fontsize="small")

    minimax = n ** (-beta / (1 + 2 * beta))
    error.loglog(n, minimax, color=GREY, lw=5, alpha=0.4, ls="-", label="the minimax rate")
    error_against_n(error, study)
    error.set(title="Both methods attain it")
    error.sharey(wrong)
    return figure


def deception(honest: Study, deceptive: Study, n: float) -> Figure:
    """The two truths against the noise at this n, and the deceptive one's errors and coverage."""
    figure, (truths, error, coverage) = panels(1, 3, size=(3.7, 3.2))
    j = np.arange(1, 1001)
    truths.axhspan(1e-5, n**-0.5, color=GREY, alpha=0.15, lw=0)
    truths.text(1.1, 1.6e-5, f"below the noise\nat n = $10^{{{np.log10(n):g}}}$", color="#555555")
    steady, hidden = honest.truth.head[: len(j)], np.maximum(deceptive.truth.head[: len(j)], 1e-9)
    truths.loglog(j, steady, color=GREEN, ls="--", lw=2.5, label="self-similar")
    truths.loglog(j, hidden, color=INK, ls="", marker="o", ms=3, markevery=0.012, label="deceptive")
    truths.set(title="Two truths of one smoothness", xlabel="j", ylabel="coefficient")
    truths.set_ylim(1e-5, 2)
    truths.legend(frameon=False, fontsize="small")

    error_against_n(error, deceptive)
    error.set(title="Deceived: error above radius")

    sizes, covered = _coverage(honest, "empirical")
    coverage.semilogx(sizes, covered, color=GREEN, lw=7, alpha=0.35, ls="-", label="self-similar")
    for method, (colour, dash, marker) in LOOKS.items():
        look = {"color": colour, "ls": dash, "marker": marker, "ms": 4}
        coverage.semilogx(*_coverage(deceptive, method), label=f"deceptive,\n{method}", **look)
    coverage.set(title=f"Coverage of balls inflated × {deceptive.inflation:g}", xlabel="n")
    coverage.legend(frameon=False, fontsize="small", loc="lower left")
    return figure


def _coverage(study: Study, method: str) -> tuple[list[float], list[float]]:
    rows = [row for row in study.results if row.method == method]
    return [row.n for row in rows], [row.coverage for row in rows]

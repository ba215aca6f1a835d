"""A fit in words and table cells, for the terminal and the notebook alike."""

import math
from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from html import escape
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import chdtr

from verify.estimators.dependence import Dependence
from verify.estimators.rules.mixture import AtomicPrior
from verify.estimators.rules.rule import PriorRule
from verify.estimators.sample import Counts, Sample

if TYPE_CHECKING:
    from verify.estimators.result import Fit

HEADER = ("method", "verdict", "distance from Bayes", "log-likelihood", "SURE", "least variance")


def describe(data: Sample | Counts) -> str:
    kind = "count" if isinstance(data, Counts) else "value"
    text = f"{data.n:,} {kind}{'s' * (data.n != 1)} from {data.y[0]:.7g} to {data.y[-1]:.7g}"
    if isinstance(data, Counts):
        return f"{text}, with Poisson noise"
    if data.equal_noise:
        return f"{text}, with σ = {data.sigma:g}"
    return f"{text}, with standard errors from {data.se.min():g} to {data.se.max():g}"


def number_cell(value: float | None, form: str = "#.4g") -> str:
    if value is None:
        return "-"
    return "undefined" if math.isnan(value) else format(value + 0.0, form).removesuffix(".")


def decimals(data: Sample | Counts) -> str:
    """A format that shows a thousandth of the noise, wherever the values lie."""
    return f"z.{max(0, 3 - math.floor(math.log10(data.sigma)))}f"


def _atoms_in_words(prior: AtomicPrior, data: Sample | Counts) -> str:
    places = [format(atom, decimals(data)) for atom in prior.atoms]
    if len(places) > 8:
        return f"on {len(places):,} atoms from {places[0]} to {places[-1]}"
    return ", ".join(f"{w:.3g} at {a}" for w, a in zip(prior.weights, places, strict=True))


def cells(fit: "Fit") -> list[str]:
    """The fit's line under HEADER."""
    likelihood = fit.mean_log_likelihood
    return [
        fit.method,
        fit.verdict or "-",
        "-" if fit.bounds is None else _interval(*fit.bounds),
        number_cell(likelihood, ".5f" if (likelihood or 0) > -1e4 else ".3g"),
        number_cell(fit.sure),
        number_cell(fit.least_variance[1], ".3g"),
    ]


def _interval(lower: float, upper: float) -> str:
    """Bounds to three digits, rounded outward so that they stay bounds."""
    low = float(Context(3, ROUND_FLOOR).plus(Decimal(lower)))
    high = float(Context(3, ROUND_CEILING).plus(Decimal(upper)))
    if math.isinf(upper):
        return f"at least {low:g}"
    return f"{low:g} to {high:g}" if upper else "0"


def warnings(data: Sample | Counts, dependence: Dependence | None) -> list[str]:
    """What to know about the data, whichever method is fitted."""
    if isinstance(data, Counts) or data.n < 2:
        return []
    trend = [] if dependence is None else [_dependence_in_words(dependence)]
    return _too_narrow(data) + _too_wide(data) + trend


def _dependence_in_words(dependence: Dependence) -> str:
    se, shift, scale = dependence.as_json().values()
    places = [f"at se = {value:.3g}" for value in se]
    said = []
    if len(dependence.location) > 1:
        moves = (f"{move:+.3g} {place}" for move, place in zip(shift, places, strict=True))
        said.append(f"moves by {', '.join(moves)}")
    if len(dependence.log_variance) > 1:
        ends = f"{scale[0]:.3g} {places[0]} and {scale[-1]:.3g} {places[-1]}"
        said.append(f"is stretched by {ends}")
    return (
        "The effects depend on their standard errors, so the prior does too. From the prior at the "
        f"median standard error, {dependence.sample.sigma:.3g}, it {', and '.join(said)}. "
        "--independent fits one prior for all."
    )


def _too_wide(data: Sample) -> list[str]:
    if not data.dwarfs_its_noise:
        return []
    noise = "σ looks" if data.equal_noise else "the standard errors look"
    return [
        f"The values are spread over {(data.high - data.low) / data.sigma:,.0f} times their noise, "
        f"so {noise} too small. If the noise is right, there is little to gain by shrinking, and a "
        "rule means little away from the values."
    ]


def _too_narrow(data: Sample) -> list[str]:
    """Every prior adds spread to the noise, so data with less spread than that contradict σ."""
    precision = (data.sigma / data.se) ** 2
    squares = float(np.sum(((data.y - np.average(data.y, weights=precision)) / data.se) ** 2))
    if chdtr(data.n - 1, squares) > 0.01:
        return []
    noise = "σ" if data.equal_noise else "the standard errors"
    return [
        f"The data are narrower than the noise: their spread is "
        f"{math.sqrt(squares / (data.n - 1)):.3g} times it. So {noise} may be too large."
    ]


def cautions(fit: "Fit") -> list[str]:
    """What the table's line does not say about one fit."""
    said = []
    if fit.negative_variance:
        where, variance = fit.least_variance
        place = f"{where:{decimals(fit.data)}}, where the rule decreases"
        place = f"{where:.0f}" if isinstance(fit.data, Counts) else place
        said.append(f"The implied variance is negative: {variance:.3g} at y = {place}.")
    if fit.kkt_gap is not None:
        gap = f"{fit.kkt_gap:.1e}"
        said.append(
            f"The fit is optimal: its gap is {gap}."
            if fit.optimal
            else f"The solver stopped short of the maximum: the gap is {gap}."
        )
    if fit.prior is not None and fit.kkt_gap is not None:
        said.append(f"The prior is {_atoms_in_words(fit.prior, fit.data)}.")
    elif isinstance(fit.rule, PriorRule):
        (mean, variance), form = fit.rule.moments(), decimals(fit.data)
        said.append(f"The prior has mean {mean:{form}} and sd {math.sqrt(variance):{form}}.")
    elif isinstance(fit.data, Counts):
        said.append(
            "The raw formula gives 0 just below a count that never occurs, as at the largest "
            f"count, {fit.data.y[-1]:.0f}, and is undefined at a count that never occurs."
        )
    if not fit.rule.integrable:
        said.append("There is no likelihood, because the fitted m has infinite mass.")
    if not fit.rule.continuous:
        said.append("The rule is a step function: c″ is 0 between jumps, and SURE does not apply.")
    elif fit.fixed_rule_sure is None and not isinstance(fit.data, Counts):
        said.append("There is no SURE, because the values are rounded or tied too coarsely for it.")
    elif fit.sure is None and fit.fixed_rule_sure is not None:
        said.append("There is no SURE, because the fit fails or swings when the data are nudged.")
    return said + _about_the_verdict(fit)


def _about_the_verdict(fit: "Fit") -> list[str]:
    if fit.answer is None or isinstance(fit.rule, PriorRule):
        return []
    if fit.answer.prior is not None:
        return [f"The prior is {fit.answer.prior}."]
    said = [fit.answer.reason] if fit.verdict == "undecided" else []
    if isinstance(fit.data, Counts):
        return said
    if fit.distance is None:
        return [*said, "There is no distance: the range is one point, or is too wide to bound."]
    return [*said, *fit.distance.notes]


def html(data: Sample | Counts, fits: Sequence["Fit"], sentences: Sequence[str]) -> str:
    rows = [("th", HEADER), *(("td", cells(fit)) for fit in fits)]
    lines = ["".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) for tag, row in rows]
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    items = "".join(f"<li>{escape(sentence)}</li>" for sentence in sentences)
    return f"<p>{escape(describe(data))}</p><table>{body}</table><ul>{items}</ul>"

"""How far a rule is from the posterior mean of one given prior: the error of an approximation."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import ROUND_FLOOR, Context
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from flint import arb

from verify.decide.deadline import Deadline, OutOfTime, seconds
from verify.decide.nearest.certify import DIGITS, upper_bounds
from verify.decide.nearest.frame import BITS, Number, exact_interval
from verify.decide.nearest.of_table import within
from verify.decide.nearest.outline import Cell, outline, split_at_knots
from verify.decide.nearest.programme import Array
from verify.decide.nearest.result import bounds_as_json, bounds_in_words, end_text
from verify.decide.posteriors.admission import admitted
from verify.decide.posteriors.divergence import refuse_divergence
from verify.decide.posteriors.panels import Panels
from verify.errors import BadInput, NotShown
from verify.explain.subjects import LONGEST_FORMULA, described, omissions
from verify.formula.text import shorten
from verify.formula.typesetting import plain_to_latex
from verify.formula.wording import as_paper, joined, say
from verify.kernel.balls import ball, midpoint, precision
from verify.kernel.checks.rule import Rule
from verify.kernel.checks.upper_bound import printed_rule, require_within, rule_at_rows
from verify.kernel.expr import tree as t
from verify.kernel.subject import Subject
from verify.kernel.tabulated import Tabulated
from verify.kernel.work import metered
from verify.priors.convolution import marginal

WIDEST = 10**4  # an interval, in units of σ
NOTHING = np.zeros(0)


@dataclass(frozen=True, eq=False)
class Gap:
    """lower ≤ max |δ − δ_F| ≤ upper, for the given prior F. `lower` is reached at `worst`.

    For drawing, `rule` and `nearest` are δ and δ_F at the points `y`.
    """

    lower: float
    upper: float
    worst: float | None
    prior: str = field(repr=False)  # in strict text
    subject: Subject | Tabulated = field(repr=False)
    interval: tuple[Fraction, Fraction] = field(repr=False)
    y: Array = field(repr=False)
    rule: Array = field(repr=False)
    nearest: Array = field(repr=False)
    notes: tuple[str, ...] = field(default=(), repr=False)

    def headline(self) -> str:
        return f"Distance from the prior's rule {bounds_in_words(self)}"

    def explanation(self) -> str:
        of = "" if self.subject.kind == "rule" else "the rule of "
        where = "" if isinstance(self.subject, Subject) else ", row by row and as printed"
        prior = shorten(self.prior, LONGEST_FORMULA)
        template = "This compares {}{} with the posterior mean under the prior {}{}."
        sentences = [say(template, of, described(self.subject), prior, where)]
        if self.lower > 0:
            sentences.append(
                say(f"They differ by at least ${self.lower:g}$ at $y = {self.worst:.6g}$.")
            )
        return joined(" ", [*sentences, *self.notes])

    def __str__(self) -> str:
        return f"{self.headline()}\n{self.explanation()}"

    def as_json(self) -> dict[str, Any]:
        rest = {"worst": self.worst, "prior_formula": self.prior, "notes": list(self.notes)}
        return bounds_as_json(self) | rest

    def latex(self) -> str:
        """A paragraph that states the bounds. It needs amsmath."""
        start, end = (plain_to_latex(end_text(y)) for y in self.interval)
        upper = rf" \le {plain_to_latex(f'{self.upper:g}')}" if self.upper < math.inf else ""
        worst = rf"\max_{{{start} \le y \le {end}}} |\delta(y) - \delta_F(y)|"
        bounds = rf"{plain_to_latex(f'{self.lower:g}')} \le {worst}{upper}"
        return f"{as_paper(self.explanation())}\n\\[ {bounds} . \\]"


@precision(BITS, 10)
def gap(
    subject: Subject | Tabulated,
    prior: object,
    interval: tuple[Number | None, Number | None],
    budget: float,
) -> Gap:
    """Both bounds are proved in ball arithmetic. What cannot be is left at 0, or at infinity."""
    deadline, notes = Deadline.after(seconds(budget)), list[str]()
    if isinstance(subject, Tabulated):
        subject = within(subject, interval)
        start, end = subject.rows[0].y, subject.rows[-1].y
        notes += omissions(subject)
    else:
        start, end = exact_interval(interval)  # type: ignore[arg-type]
    sigma = midpoint(subject.noise.sd())
    if end - start > WIDEST * sigma:
        raise BadInput(f"against a prior, an interval may be {WIDEST:,} σ wide")
    typed = admitted(prior, subject.noise, budget)
    formula = marginal(typed.parts, subject.noise)
    found = Gap(0, math.inf, None, typed.formula, subject, (start, end), NOTHING, NOTHING, NOTHING)
    try:
        if not typed.is_shown:
            raise NotShown("the prior is not shown to be non-negative")
        panels = Panels(formula, subject.noise, start - sigma / 1024, end + sigma / 1024)
        if isinstance(subject, Tabulated):
            with metered(deadline):
                found = _of_table(found, subject, panels)
        else:
            found = _of_formula(found, subject, panels, deadline)
        if found.upper == math.inf:
            notes.append("The rule could not be bounded near some point in the time given.")
    except OutOfTime:
        notes.append("The time ran out, and a larger budget may give bounds.")
    except NotShown as failure:
        for y in start, end:
            refuse_divergence([formula], t.number(y), typed, subject.noise)
        notes.append(f"There are no bounds, as {failure}.")
    return replace(found, notes=tuple(notes))


def _of_table(found: Gap, table: Tabulated, panels: Panels) -> Gap:
    y = [row.y for row in table.rows]
    sites = y if table.kind == "rule" else [(a + b) / 2 for a, b in pairwise(y)]
    own, bayes = printed_rule(table), rule_at_rows(table, panels)
    errors = [abs(a - b) for a, b in zip(own, bayes, strict=True)]
    largest = max(error.upper() for error in errors)
    upper = next(upper_bounds(float(largest), float(table.noise.sd())))
    worst = max(range(len(errors)), key=lambda k: errors[k].lower())
    found = _with_lower(found, errors[worst], sites[worst], sites, own, bayes)
    return replace(found, upper=float(upper) if largest <= ball(upper) else math.inf)


def _of_formula(found: Gap, subject: Subject, panels: Panels, deadline: Deadline) -> Gap:
    """The outline suggests where the error is greatest, and the kernel bounds it everywhere."""
    whole, sigma = Rule.of(subject, *found.interval), float(subject.noise.sd())
    parts = split_at_knots(whole, deadline.share(0.2))
    cells = [cell for cell in outline(parts, sigma, deadline.share(0.3)) if cell.error < math.inf]
    if not cells:
        raise NotShown("the rule could not be bounded anywhere on this interval")

    def error(cell: Cell, y: Fraction) -> float:
        return float(abs(_value(cell, y) - panels.rule(ball(y))[0]).abs_lower())

    with metered(deadline):
        step = min(Fraction(sigma) / 16, (found.interval[1] - found.interval[0]) / 200)
        sites = [(cell, y) for cell in cells for y in _inner_points(cell.low, cell.high, step)]
        own = [_value(cell, y) for cell, y in sites]
        bayes = [panels.rule(ball(y))[0] for _, y in sites]
        best = max(range(len(sites)), key=lambda k: abs(own[k] - bayes[k]).lower())
        cell, near = sites[best]
        y = _peak(partial(error, cell), max(cell.low, near - step), min(cell.high, near + step))
        worst = whole.at(y) - panels.rule(ball(y))[0]
    found = _with_lower(found, worst, y, [y for _, y in sites], own, bayes)
    knots = [part.low for part in parts[1:]]
    for upper in upper_bounds(max(error(cell, y), found.lower), sigma):
        with suppress(NotShown, OutOfTime), metered(deadline.share(0.6)):
            require_within(whole, knots, panels, ball(upper))
            return replace(found, upper=float(upper))
    return found


def _value(cell: Cell, y: Fraction) -> arb:
    return cell.polynomial(ball(y - (cell.low + cell.high) / 2))


def _inner_points(low: Fraction, high: Fraction, step: Fraction) -> list[Fraction]:
    """The first and the last are just inside, where a rule that jumps has its limits."""
    count, inset = math.ceil((high - low) / step), (high - low) / 2**30
    return [low + inset + (high - low - 2 * inset) * k / count for k in range(count + 1)]


def _peak(height: Callable[[Fraction], float], low: Fraction, high: Fraction) -> Fraction:
    for _ in range(4):
        step = (high - low) / 8
        best = max(_inner_points(low, high, step), key=height)
        low, high = max(low, best - step), min(high, best + step)
    return best


def _with_lower(
    found: Gap, error: arb, at: Fraction, y: list[Fraction], own: list[arb], bayes: list[arb]
) -> Gap:
    least = float(error.abs_lower()) * (1 - 1e-12) if error.is_finite() else 0.0
    lower = float(Context(DIGITS, ROUND_FLOOR).create_decimal(min(least, 1e300)))
    sites, rule, nearest = (np.array([float(x) for x in column]) for column in (y, own, bayes))
    worst = float(at) if lower else None
    return replace(found, lower=lower, worst=worst, y=sites, rule=rule, nearest=nearest)

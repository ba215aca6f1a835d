"""A verdict on counts in three panels: the marginal, the rule, and the prior or the witness."""

from contextlib import suppress
from fractions import Fraction
from itertools import accumulate
from typing import Any

import numpy as np
from flint import arb, arb_poly
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from verify.decide.answer import Answer
from verify.errors import NotShown
from verify.explain.subjects import NOUNS, noise_in_words
from verify.formula.text import shorten
from verify.kernel.balls import ball, precision
from verify.kernel.counts.moments import value_at
from verify.kernel.counts.subject import CountSubject, CountTable
from verify.kernel.fields import Fields
from verify.kernel.noise import CountNoise
from verify.report.figures.style import BLUE, GREY, VERMILION, literal, panels
from verify.report.figures.witness import draw_prior

Values = dict[int, arb]  # at counts
MOST_COUNTS = 300  # that are drawn, for Poisson noise


@precision(256)
def counts_figure(answer: Answer) -> Figure:
    subject = answer.subject
    assert isinstance(subject, CountSubject | CountTable)
    marked, noise = _marked(answer, subject), subject.noise
    given = _given(subject, answer, marked)
    is_rule = subject.kind == "rule"
    marginal = _marginal(given, noise) if is_rule else given
    figure, (left, middle, right) = panels(1, 3, size=(3.8, 3.3))
    what = f"a table of a {NOUNS[subject.kind]}"
    if isinstance(subject, CountSubject):
        what = f"the {NOUNS[subject.kind]} {shorten(subject.formula, 60)}"
    figure.suptitle(literal(f"{answer.verdict}: {what}, with {noise_in_words(noise)}"))

    peak = max((abs(m).mid() for m in marginal.values() if m.is_finite()), default=arb(1))
    _draw(left, {y: m / peak for y, m in marginal.items()}, marked * (not is_rule))
    left.set(ylabel="m / max m", title="Marginal")
    left.axhline(0, color=GREY, linewidth=0.6)
    ends = np.array([min(given, default=0), max(given, default=1)], dtype=float)
    middle.plot(ends, ends / (noise.trials or 1), ":", color=GREY, label="no shrinkage")
    _draw(middle, given if is_rule else _rule(given, noise), marked * is_rule)
    middle.set(ylabel="estimate of μ", title="Rule")
    if noise.trials and not is_rule:
        middle.set_title("Rule, for one trial fewer")
    middle.legend(frameon=False)

    if answer.prior is not None and (answer.prior.atoms or answer.prior.density):
        top = 1.0 if noise.trials else 1.1 * answer.prior.span[1] + 0.1
        with np.errstate(all="ignore"):
            draw_prior(right, answer.prior, top / 1000, top * 0.999)
        right.set_xlim(-top / 50, top * 1.02)
    elif answer.certificate is not None and answer.certificate.test == "count-square":
        _draw_square(right, Fields(answer.certificate.witness), noise)
    else:
        note = (
            "The witness is at the red counts." if marked else "No prior and no witness was found."
        )
        note = "The prior has no density\nin closed form." if answer.prior else note
        right.text(0.5, 0.5, note, ha="center", color=GREY)
        right.set_axis_off()
    return figure


def _marked(answer: Answer, subject: CountSubject | CountTable) -> list[int]:
    """The counts that a witness against every prior speaks of."""
    if answer.verdict != "not-bayes" or answer.certificate is None:
        return []
    witness = answer.certificate.witness
    if isinstance(subject, CountTable):
        return sorted(int(subject.rows[weight["row"]].y) for weight in witness["weights"])
    if "count" in witness:
        return [witness["count"]]
    length = 2 * len(witness["polynomial"]) - 1 - (subject.kind == "rule")
    return list(range(witness["start"], witness["start"] + length))


def _given(subject: CountSubject | CountTable, answer: Answer, marked: list[int]) -> Values:
    if isinstance(subject, CountTable):
        logged = subject.kind == "log-density"
        return {int(r.y): ball(r.value).exp() if logged else ball(r.value) for r in subject.rows}
    reach = min(answer.prior.span[1], MOST_COUNTS) if answer.prior else 0
    last = subject.noise.trials or max(20, int(reach + 4 * reach**0.5), *(y + 4 for y in marked))
    first = max(marked[0] - 8, 0) if marked and last > MOST_COUNTS else 0
    values = {}
    for y in range(first, last + 1):
        with suppress(NotShown):
            values[y] = value_at(subject.function, y)
    return values


def _marginal(rule: Values, noise: CountNoise) -> Values:
    """m(y + 1)/m(y) is step(y)·δ(y)/(1 − bend·δ(y + 1)), while the counts follow one another."""
    first = min(rule, default=0)
    counts = [y for k, y in enumerate(rule) if y == first + k]
    ratios = (ball(noise.step(y)) * rule[y] / (1 - noise.bend * rule[y + 1]) for y in counts[:-1])
    return dict(zip(counts, accumulate(ratios, arb.__mul__, initial=arb(1)), strict=False))


def _rule(m: Values, noise: CountNoise) -> Values:
    odds = {y: m[y + 1] / m[y] / ball(noise.step(y)) for y in m if y + 1 in m}
    return {y: x / (1 + noise.bend * x) for y, x in odds.items()}


def _draw(panel: Any, values: Values, marked: list[int]) -> None:
    shown = {y: float(v) for y, v in values.items() if v.is_finite() and abs(v) < 1e300}
    size = 4 if len(shown) < 80 else 1.5
    panel.plot(list(shown), list(shown.values()), "o-", color=BLUE, lw=0.6, ms=size)
    if red := [y for y in marked if y in shown]:
        panel.plot(red, [shown[y] for y in red], "o", color=VERMILION, ms=size + 1)
    panel.set_xlabel("y")
    panel.xaxis.set_major_locator(MaxNLocator(6, integer=True))


def _draw_square(panel: Any, witness: Fields, noise: CountNoise) -> None:
    """The square, over the same with all its coefficients positive, so that its dips are seen."""
    q = [ball(Fraction(c)) for c in witness.document["polynomial"]]
    reach = 2 * float(abs(q[-2] / q[-1])) if len(q) > 1 and q[-2] != 0 else 1.0
    mu = np.linspace(0, 1 if noise.trials else min(reach, 1e300), 801)[1:-1]
    odds = [arb(float(x)) for x in mu / (1 - noise.bend * mu)]
    square, size = arb_poly(q) ** 2, arb_poly([abs(c) for c in q]) ** 2
    panel.plot(mu, [float(square(x) / size(x)) for x in odds], color=VERMILION)
    panel.set(xlabel="μ", ylabel="q², scaled", title="Never negative, yet its integral is")
    panel.set_yscale("log" if len(q) > 3 else "linear")

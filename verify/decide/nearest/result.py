"""Bounds on the distance from Bayes, for a terminal, a script, a notebook or a paper."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from verify.decide.accept import Accepted
from verify.decide.nearest.frame import NearestPrior
from verify.decide.nearest.programme import Array
from verify.explain.statement import bound_sentences
from verify.explain.subjects import LONGEST_FORMULA, NOUNS
from verify.formula.latex import to_latex
from verify.formula.numbers import rational_text
from verify.formula.typesetting import plain_to_latex
from verify.formula.wording import as_notebook, as_paper, joined
from verify.kernel.certificate import Certificate
from verify.kernel.checks.distance import Bounds
from verify.kernel.subject import Subject
from verify.kernel.tabulated import Tabulated

if TYPE_CHECKING:
    from verify.decide.nearest.from_prior import Gap

CLOSE = 1.05  # bounds further apart than this ratio are called wide
SMALL = 1e-4  # unless the upper one is below this many σ


@dataclass(frozen=True, eq=False)
class Distance:
    """lower ≤ the least possible max |δ − δ_F| over priors F ≤ upper.

    `certificate` proves both, and states the `prior` that is within `upper` of the rule. If `upper`
    is infinite, the prior is only the search's best, and nothing is claimed of it.
    For drawing, `rule` and `nearest` are δ and δ_F at the points `y`, or their means between rows.
    """

    lower: float
    upper: float
    prior: NearestPrior = field(repr=False)
    certificate: Certificate | None = field(repr=False)
    subject: Subject | Tabulated = field(repr=False)
    interval: tuple[Fraction, Fraction] = field(repr=False)
    y: Array = field(repr=False)
    rule: Array = field(repr=False)
    nearest: Array = field(repr=False)
    bounds: Bounds = field(repr=False)  # the kernel's finding
    notes: tuple[str, ...] = field(default=(), repr=False)

    @classmethod
    def of(
        cls,
        subject: Subject | Tabulated,
        interval: tuple[Fraction, Fraction],
        accepted: Accepted | None,
        guess: NearestPrior,
        curves: tuple[Array, Array, Array],
    ) -> "Distance":
        found: Any = accepted.checked.finding if accepted else Bounds(interval)
        lower, upper = float(found.lower), math.inf if found.upper is None else float(found.upper)
        prior = NearestPrior.of(found.prior, guess.sigma) if found.prior else guess
        certificate = accepted.certificate if accepted else None
        return cls(lower, upper, prior, certificate, subject, found.interval, *curves, found)

    def headline(self) -> str:
        return f"Distance from Bayes {bounds_in_words(self)}"

    def explanation(self) -> str:
        """What each bound rests on."""
        sentences = bound_sentences(self.subject, self.bounds)
        if self.upper == math.inf:
            sentences.append("The rule could not be bounded near some point of the interval.")
        wide = math.inf > self.upper > max(CLOSE * self.lower, SMALL * self.prior.sigma)
        if wide and not self.notes:
            sentences.append("The search stopped before the bounds met.")
        return joined(" ", [*sentences, *self.notes])

    def __str__(self) -> str:
        return f"{self.headline()}\n{self.explanation()}"

    def as_json(self) -> dict[str, Any]:
        return bounds_as_json(self) | {"prior": self.prior.as_json(), "notes": list(self.notes)}

    def latex(self) -> str:
        """A paragraph that states the bounds and the prior. It needs amsmath."""
        bounds = f"\n\\[ {self._bounds()} . \\]\n"
        return f"{self._setting()}{bounds}{as_paper(self.explanation())}{self._atoms()}"

    def _repr_latex_(self) -> str:
        return self.latex()

    def _repr_markdown_(self) -> str:
        explanation = as_notebook(self.explanation())
        return f"{self._setting()}\n\n$${self._bounds()}$$\n\n{explanation}{self._atoms()}"

    def _setting(self) -> str:
        subject = self.subject
        noun = NOUNS[subject.kind]
        if isinstance(subject, Tabulated):
            noun = f"tabulated {noun}"
        elif len(subject.formula) <= LONGEST_FORMULA:
            noun += f" ${to_latex(subject.tree)}$"
        of = "" if subject.kind == "rule" else "rule of the "
        sigma = to_latex(subject.noise.tree)
        return (
            rf"Let $y \mid \mu \sim N(\mu, \sigma^2)$ with $\sigma = {sigma}$, let $\delta$ be the "
            rf"{of}{noun}, and let $\delta_F$ be the posterior mean under a prior $F$. Then"
        )

    def _bounds(self) -> str:
        start, end = (plain_to_latex(end_text(y)) for y in self.interval)
        worst, error = rf"\sup_{{{start} \le y \le {end}}}", r"|\delta(y) - \delta_F(y)|"
        if isinstance(self.subject, Tabulated):
            worst, error = r"\max_j", r"|\delta(y_j) - \delta_F(y_j)|"
            if self.subject.kind != "rule":
                mean = r"\frac{1}{y_{j+1} - y_j} \int_{y_j}^{y_{j+1}} (\delta - \delta_F) \, dy"
                error = rf"\left| {mean} \right|"
        upper = rf" \le {plain_to_latex(f'{self.upper:g}')}" if self.upper < math.inf else ""
        return rf"{plain_to_latex(f'{self.lower:g}')} \le \inf_F {worst} {error}{upper}"

    def _atoms(self) -> str:
        if len(self.prior.atoms) > 12 or self.upper == math.inf:
            return ""
        atoms, weights = (", ".join(map(plain_to_latex, column)) for column in self.prior.shown())
        return f" Rounded, the prior has atoms at ${atoms}$ with weights ${weights}$."


def bounds_in_words(found: "Distance | Gap") -> str:
    start, end = map(end_text, found.interval)
    upper = f"at most {found.upper:g}" if found.upper < math.inf else "no upper bound shown"
    return f"on [{start}, {end}]: at least {found.lower:g}, {upper}"


def bounds_as_json(found: "Distance | Gap") -> dict[str, Any]:
    return {
        "lower": found.lower,
        "upper": found.upper if found.upper < math.inf else None,
        "from": float(found.interval[0]),
        "to": float(found.interval[1]),
    }


def end_text(y: Fraction) -> str:
    text = rational_text(y)
    return text if len(text) <= 8 and "/" not in text else f"{float(y):.10g}"

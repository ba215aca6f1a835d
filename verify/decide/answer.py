"""The answer to "is it Bayes?", for a terminal, a script, a notebook or a paper."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import isfinite
from typing import Any, Literal

from verify.explain.subjects import NOUNS, conclusion
from verify.explain.typesetting import plain_to_latex, prose_to_latex, prose_to_markdown
from verify.formula.latex import to_latex
from verify.kernel.certificate import Certificate
from verify.kernel.recheck import recheck
from verify.kernel.subject import Subject
from verify.kernel.tabulated import Tabulated

Verdict = Literal["bayes", "generalized-bayes", "not-bayes", "consistent", "undecided"]

MOST_LISTED = 8  # components of a prior; a longer mixture is summed up
LONGEST_TYPESET = 400  # characters of a formula; a longer one is not printed

FINDINGS = {
    "bayes": "is Bayes",
    "generalized-bayes": "is generalized Bayes",
    "not-bayes": "is not Bayes: no prior, proper or improper, gives it",
    "consistent": "is consistent with a prior",
    "undecided": "was neither shown to be Bayes nor shown not to be",
}


@dataclass(frozen=True)
class Prior:
    """Atoms with their weights, as floats, and an exact formula in mu for the density of the rest.

    They add up to a probability if `normalised`; if not, they are right up to one common factor.
    """

    text: str
    latex: str = field(repr=False)
    atoms: tuple[float, ...] = field(default=(), repr=False)
    weights: tuple[float, ...] = field(default=(), repr=False)
    density: str | None = field(default=None, repr=False)
    normalised: bool = field(default=True, repr=False)
    span: tuple[float, float] = field(default=(0.0, 0.0), repr=False)  # where it has its features

    @classmethod
    def of_atoms(cls, atoms: Iterable[float], weights: Iterable[float]) -> "Prior":
        """A discrete probability prior that is known as floats."""
        places, sizes = tuple(map(float, atoms)), tuple(map(float, weights))
        span = min(places), max(places)
        at, of, ends = ([f"{x:.4g}" for x in numbers] for numbers in (places, sizes, span))
        return cls(*atoms_in_words(at, of, *ends), places, sizes, span=span)

    def __str__(self) -> str:
        return self.text

    def as_json(self) -> dict[str, Any]:
        return {
            "atoms": [x if isfinite(x) else None for x in self.atoms],
            "weights": [w if isfinite(w) else None for w in self.weights],
            "density": self.density,
            "normalised": self.normalised,
        }


@dataclass(frozen=True)
class Answer:
    """A verdict and why. `not-bayes` comes with a certificate that the kernel has accepted."""

    verdict: Verdict
    reason: str
    prior: Prior | None = None
    certificate: Certificate | None = field(default=None, repr=False)
    subject: Subject | Tabulated | None = field(default=None, repr=False)
    proposal: Literal["confirmed", "mismatch", "unconfirmed"] | None = field(
        default=None, repr=False
    )
    consistent_range: tuple[float, float] | None = field(default=None, repr=False)  # of a table's y

    @classmethod
    def not_bayes(cls, subject: Subject, certificate: Certificate) -> "Answer":
        """For a certificate that the kernel has accepted. The reason is the kernel's own."""
        return cls("not-bayes", recheck(certificate).statement, None, certificate, subject)

    def __str__(self) -> str:
        prior = [] if self.prior is None else [f"Prior: {self.prior}"]
        return "\n".join([self.verdict, *prior, self.reason])

    def as_json(self) -> dict[str, Any]:
        document: dict[str, Any] = {"verdict": self.verdict, "reason": self.reason}
        if self.prior is not None:
            document |= {"prior": self.prior.text, "prior_parts": self.prior.as_json()}
        if self.certificate is not None:
            document["test"] = self.certificate.test
        if self.proposal is not None:
            document["proposed_prior"] = self.proposal
        if self.consistent_range is not None:
            document["consistent_range"] = list(self.consistent_range)
        return document

    def latex(self) -> str:
        """A paragraph that states the witness or the prior. It needs amsmath."""
        prior = "" if self.prior is None else f" The prior is\n\\[ {self.prior.latex} . \\]"
        return f"{self._headline()}{prior}\n{prose_to_latex(self._argument())}"

    def _repr_markdown_(self) -> str:
        prior = "" if self.prior is None else f" The prior is\n\n$${self.prior.latex}$$"
        argument = prose_to_markdown(self._argument())
        return f"**{self.verdict}.** {self._headline()}{prior}\n\n{argument}"

    def _repr_latex_(self) -> str:
        return self.latex()

    def _headline(self) -> str:
        finding = FINDINGS[self.verdict]
        if not isinstance(self.subject, Subject):
            return f"{'The table' if self.subject else 'It'} {finding.partition(':')[0]}."
        noun, sigma = NOUNS[self.subject.kind], to_latex(self.subject.noise.tree)
        name = {"rule": r"\delta(y)", "density": "m(y)", "log-density": r"\log m(y)"}
        formula = ""
        if len(self.subject.formula) <= LONGEST_TYPESET:
            relation = r"\propto" if self.subject.kind == "density" else "="
            formula = f" ${name[self.subject.kind]} {relation} {to_latex(self.subject.tree)}$"
        model = rf"$y \mid \mu \sim N(\mu, \sigma^2)$ with $\sigma = {sigma}$"
        return f"For {model}, the {noun}{formula} {finding}."

    def _argument(self) -> str:
        """The reason, without the closing sentence that the headline has said already."""
        if isinstance(self.subject, Subject):
            return self.reason.replace(f" {conclusion(self.subject)}", "")
        return self.reason


def series(items: list[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"


def atoms_in_words(atoms: list[str], weights: list[str], low: str, high: str) -> tuple[str, str]:
    """A discrete prior as text and as LaTeX. A long one is told by its count and its ends."""
    if len(atoms) > MOST_LISTED:
        text = f"{len(atoms):,} atoms, placed from {low} to {high}"
        return text, rf"\text{{{text}}}"
    text = f"atoms at {series(atoms)}, with weights {series(weights)}"
    pairs = zip(map(plain_to_latex, atoms), map(plain_to_latex, weights), strict=True)
    latex = " + ".join(rf"{weight} \, \delta_{{{atom}}}" for atom, weight in pairs)
    return text if len(atoms) > 1 else f"a point mass at {atoms[0]}", latex

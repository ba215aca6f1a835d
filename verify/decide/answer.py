"""The answer to "is it Bayes?", for a terminal, a script, a notebook or a paper."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal, cast

from verify.errors import BadInput
from verify.explain.prior import Prior, naming, prior_in
from verify.explain.subjects import LONGEST_FORMULA, NOUNS, conclusion, typeset
from verify.formula.grammar import parse
from verify.formula.wording import Text, as_notebook, as_paper, say, without
from verify.kernel.certificate import Certificate
from verify.kernel.counts.subject import CountSubject, CountTable
from verify.kernel.noise import Noise, Normal
from verify.kernel.recheck import Recheck
from verify.kernel.subject import Subject
from verify.kernel.tabulated import Tabulated

Proposal = Literal["confirmed", "mismatch", "unconfirmed"]
Verdict = Literal["bayes", "generalized-bayes", "not-bayes", "consistent", "undecided"]

AS_AN_OPTION = "To confirm it again: --prior"
LONGEST_PASTED = 2000  # characters of a prior's formula; a longer one is only in the JSON

SUBJECTS = {"rule": "δ(y) =", "density": "m(y) ∝", "log-density": "log m(y) ="}
FINDINGS = {
    "bayes": "is Bayes",
    "generalized-bayes": "is generalized Bayes",
    "not-bayes": "is not Bayes: no prior, proper or improper, gives it",
    "consistent": "is consistent with a prior",
    "undecided": "was neither shown to be Bayes nor shown not to be",
}


@dataclass(frozen=True)
class Answer:
    """A verdict and why. All but `undecided` have a certificate that the kernel has accepted."""

    verdict: Verdict
    reason: str
    prior: Prior | None = None
    certificate: Certificate | None = field(default=None, repr=False)
    subject: Subject | Tabulated | CountSubject | CountTable | None = field(
        default=None, repr=False
    )
    proposal: Proposal | None = field(default=None, repr=False)
    consistent_range: tuple[float, float] | None = field(default=None, repr=False)  # of a table's y

    @classmethod
    def of(
        cls, subject: Subject | Tabulated, certificate: Certificate, checked: Recheck
    ) -> "Answer":
        """The verdict, the reason and the prior are all taken from what the kernel has found."""
        assert checked.valid and checked.verdict in FINDINGS
        prior = None if checked.verdict == "not-bayes" else prior_in(subject, checked.finding)
        return cls(cast(Verdict, checked.verdict), checked.statement, prior, certificate, subject)

    def proposed(self, outcome: Proposal, cause: str = "") -> "Answer":
        """The answer, with what became of a proposed prior."""
        if outcome == "unconfirmed" and self.verdict == "not-bayes":
            outcome, cause = "mismatch", "no prior does"
        note = "matches."
        if outcome != "confirmed":
            failure = "does not match" if outcome == "mismatch" else "was not confirmed"
            note = f"{failure}: {cause}. The verdict is reached without it."
        return replace(
            self, reason=say("The proposed prior {} {}", note, self.reason), proposal=outcome
        )

    def __str__(self) -> str:
        if self.prior is None:
            return f"{self.verdict}\n{self.reason}"
        lines = [self.verdict, f"Prior: {self.prior}", self.argument]
        if self.prior.formula and len(self.prior.formula) <= LONGEST_PASTED:
            with suppress(BadInput):  # a weight such as exp(-2e9) is past the grammar's limits
                parse(self.prior.formula, "mu")
                lines.append(f'{AS_AN_OPTION} "{self.prior.formula}"')
        return "\n".join(lines)

    def as_json(self) -> dict[str, Any]:
        document: dict[str, Any] = {"verdict": self.verdict, "reason": self.reason}
        if self.prior is not None:
            document |= {"prior": self.prior.text, "prior_formula": self.prior.formula}
            document["prior_parts"] = self.prior.as_json()
        if self.certificate is not None:
            document["test"] = self.certificate.test
        if isinstance(self.subject, Subject | CountSubject):
            document["formula"] = self.subject.formula
        if self.proposal is not None:
            document["proposed_prior"] = self.proposal
        if self.consistent_range is not None:
            document["consistent_range"] = list(self.consistent_range)
        return document

    def latex(self) -> str:
        """A paragraph that states the witness or the prior. It needs amsmath."""
        prior = "" if self.prior is None else f" {self.prior.lead}\n\\[ {self.prior.latex} . \\]"
        return f"{as_paper(self._headline())}{prior}\n{as_paper(self.argument)}"

    def _repr_markdown_(self) -> str:
        prior = "" if self.prior is None else f" {self.prior.lead}\n\n$${self.prior.latex}$$"
        argument = as_notebook(self.argument)
        return f"**{self.verdict}.** {as_notebook(self._headline())}{prior}\n\n{argument}"

    def _repr_latex_(self) -> str:
        return self.latex()

    def asserting(self, verdict: str, with_formula: bool = True) -> Text:
        """The sentence that the subject has this verdict."""
        finding = FINDINGS[verdict].partition(":")[0]
        if not isinstance(self.subject, Subject | CountSubject):
            return say("{} {}", "the table" if self.subject else "it", finding)
        kind, formula = self.subject.kind, say("")
        if with_formula and len(self.subject.formula) <= LONGEST_FORMULA:
            formula = say(f" ${SUBJECTS[kind]} {{}}$", typeset(self.subject.tree))
        return say("the {}{} {}", NOUNS[kind], formula, finding)

    def _headline(self) -> Text:
        if not isinstance(self.subject, Subject | CountSubject):
            return say("{}.", self.asserting(self.verdict).capitalize())
        gloss = "".join(FINDINGS[self.verdict].partition(":")[1:])
        return say("For {}, {}{}.", _model(self.subject.noise), self.asserting(self.verdict), gloss)

    @property
    def argument(self) -> str:
        """The reason, without a closing sentence that the headline or the prior has said."""
        if self.prior is not None:
            return without(self.reason, f" {naming(self.prior.text)}")
        if isinstance(self.subject, Subject | CountSubject):
            return without(self.reason, f" {conclusion(self.subject)}")
        return self.reason


def _model(noise: Noise) -> Text:
    if isinstance(noise, Normal):
        return say("$y | μ ∼ N(μ, σ²)$ with $σ = {}$", typeset(noise.tree))
    return say(f"$y | μ ∼ Binomial({noise.trials}, μ)$" if noise.trials else "$y | μ ∼ Poisson(μ)$")

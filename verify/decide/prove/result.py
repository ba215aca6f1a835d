"""The answer to "is it true?", for a terminal, a script, a notebook or a paper."""

from dataclasses import dataclass, field
from typing import Any, Literal

from verify.explain import inequality
from verify.explain.inequality import Line
from verify.explain.steps import proof_lines
from verify.formula.text import to_text
from verify.kernel.certificate import Certificate
from verify.kernel.checks.statement import Counterexample
from verify.kernel.expr import tree as t
from verify.kernel.recheck import Recheck
from verify.kernel.statement import Statement


@dataclass(frozen=True)
class Proved:
    """A verdict and why. All but `undecided` have a certificate that the kernel has accepted."""

    verdict: Literal["true", "false", "undecided"]
    subject: Statement = field(repr=False)
    lines: list[Line] = field(repr=False)
    counterexample: dict[str, str] | None = None
    certificate: Certificate | None = field(default=None, repr=False)

    @classmethod
    def of(cls, subject: Statement, certificate: Certificate, checked: Recheck) -> "Proved":
        """The verdict and the reason are taken from what the kernel has found."""
        if not isinstance(found := checked.finding, Counterexample):
            return cls("true", subject, proof_lines(subject, found), None, certificate)
        point = {name: to_text(value) for name, value in found.point.items()}
        return cls("false", subject, inequality.failure_lines(subject, found), point, certificate)

    @classmethod
    def undecided(
        cls, subject: Statement, left: list[tuple[t.Comparison, ...]], has_point: bool, late: bool
    ) -> "Proved":
        return cls("undecided", subject, inequality.undecided_lines(subject, left, has_point, late))

    @property
    def reason(self) -> str:
        return inequality.as_text(self.lines)

    @property
    def statement(self) -> str:
        return to_text(self.subject.tree)

    @property
    def where(self) -> str | None:
        return " and ".join(map(to_text, self.subject.conditions)) or None

    @property
    def statement_latex(self) -> str:
        """The statement with its region, for math mode."""
        return inequality.statement_latex(self.subject)

    def __str__(self) -> str:
        return f"{self.verdict}\n{self.reason}"

    def as_json(self) -> dict[str, Any]:
        document: dict[str, Any] = {"verdict": self.verdict, "reason": self.reason}
        if self.counterexample is not None:
            document["counterexample"] = self.counterexample
        return document | {"statement": self.statement, "where": self.where}

    def latex(self) -> str:
        """The statement, and its proof or its counterexample. It needs amsmath."""
        status = "is undecided" if self.verdict == "undecided" else f"is {self.verdict}"
        head = f"The statement\n\\[ {self.statement_latex} \\]\n{status}."
        return f"{head}\n\n{inequality.as_latex(self.lines)}"

    def _repr_markdown_(self) -> str:
        head = f"**{self.verdict}.** $${self.statement_latex}$$"
        return f"{head}\n\n{inequality.as_markdown(self.lines)}"

    def _repr_latex_(self) -> str:
        return self.latex()

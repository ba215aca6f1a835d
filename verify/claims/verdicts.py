"""Verdicts and probes' findings as evidence."""

import re
from fractions import Fraction
from typing import TYPE_CHECKING

from verify.claims.evidence import Evidence, Level, Outcome, counted
from verify.claims.quantities import quantity, values_of
from verify.formula.numbers import rational_text, show
from verify.formula.wording import Text, joined, say
from verify.kernel.recheck import recheck

if TYPE_CHECKING:
    from verify.decide import Answer
    from verify.numeric import Finding

LEVELS = {
    "bayes": Level.SYMBOLIC,
    "generalized-bayes": Level.SYMBOLIC,
    "not-bayes": Level.CERTIFIED,
    "consistent": Level.CERTIFIED,
}


@counted
def verdict(answer: "Answer", expected: str, says: str = "") -> Evidence:
    """The answer is the expected verdict. Its certificate is checked again."""
    if expected not in (*LEVELS, "undecided"):
        raise ValueError(f"{expected!r} is no verdict: use one of {', '.join(LEVELS)}")
    level = LEVELS.get(answer.verdict, Level.NUMERICAL)
    # The sixteen-digit coefficients of a fit would tell a reader nothing.
    fitted = re.search(r"\d{13}", getattr(answer.subject, "formula", ""))
    relation, remark = answer.asserting(expected, with_formula=not fitted), answer.argument
    if answer.prior is not None:
        remark = say("{} {}.", answer.prior.lead, answer.prior.typeset)
    outcome = Outcome.TRUE if answer.verdict == expected else Outcome.FALSE
    if answer.verdict != expected:
        remark = say("the verdict is {}. {}", answer.verdict, remark)
    if answer.verdict == "undecided":
        outcome = Outcome.NOT_SHOWN
    elif answer.certificate is None or recheck(answer.certificate).verdict != answer.verdict:
        outcome, remark = Outcome.NOT_SHOWN, say("the kernel accepts no certificate")
    return Evidence(outcome, level, remark, says, relation=relation)


@counted
def detected(finding: "Finding", says: str = "") -> Evidence:
    """The probe proves a failure."""
    outcome = Outcome.TRUE if finding.shown else Outcome.NOT_SHOWN
    return Evidence(outcome, Level.CERTIFIED, _witnessed(finding), says)


@counted
def silent(finding: "Finding", says: str = "") -> Evidence:
    """The probe sees nothing. That is a fact about the probe, so it is never a main step."""
    outcome = Outcome.FALSE if finding.shown else Outcome.TRUE
    return Evidence(outcome, Level.NUMERICAL, _witnessed(finding), says).aside()


def _witnessed(finding: "Finding") -> Text:
    """The probe's sentence, and the number that bears it out."""
    if finding.quantity is None:
        return say("{}", finding.statement)
    point = joined(", ", (say("${} = {}$", k, _place(x)) for k, x in finding.witness.items()))
    found = values_of(quantity(finding.quantity, finding.enclosure))
    return say("{} At {}, {}.", finding.statement, point, found)


def _place(x: Fraction) -> str:
    exact = rational_text(x)
    return exact if len(exact) < 14 else f"{show(x)}…"

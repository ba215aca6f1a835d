"""Verdicts and probes' findings as evidence."""

from typing import TYPE_CHECKING

from verify.claims.evidence import Evidence, Level, Outcome, counted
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
    found = f"{answer.verdict}. {answer.reason}"
    level = LEVELS.get(answer.verdict, Level.NUMERICAL)
    if answer.verdict == "undecided":
        return Evidence(Outcome.NOT_SHOWN, level, found, says)
    if answer.certificate is None or recheck(answer.certificate).verdict != answer.verdict:
        return Evidence(Outcome.NOT_SHOWN, level, "the kernel accepts no certificate", says)
    outcome = Outcome.TRUE if answer.verdict == expected else Outcome.FALSE
    return Evidence(outcome, level, found, says)


@counted
def detected(finding: "Finding", says: str = "") -> Evidence:
    """The probe proves a failure."""
    outcome = Outcome.TRUE if finding.shown else Outcome.NOT_SHOWN
    return Evidence(outcome, Level.CERTIFIED, finding.statement, says)


@counted
def silent(finding: "Finding", says: str = "") -> Evidence:
    """The probe sees nothing. That is a fact about the probe, so it is never a main step."""
    outcome = Outcome.FALSE if finding.shown else Outcome.TRUE
    found = f"{finding.probe}, {finding.outcome}: {finding.statement}"
    return Evidence(outcome, Level.NUMERICAL, found, says).aside()

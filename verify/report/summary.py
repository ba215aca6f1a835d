"""A run in a few sentences, and as data."""

from collections import Counter
from typing import Any

from verify.claims import Claim, Level, Result, Run, Status

SIMULATION = "Simulated results are evidence on the model simulated, and no proof of a theorem."


def counts(run: Run) -> str:
    holds, refuted, cited, failed = (len(run.having(status)) for status in Status)
    text = f"{holds + refuted + failed} checked: {holds} hold, {refuted} refuted, {failed} failed."
    return f"{text} {cited} cited, not checked." if cited else text


def levels(run: Run) -> str:
    found = Counter(r.evidence for r in run.having(Status.HOLDS) + run.having(Status.REFUTED))
    text = ", ".join(f"{found[level]} {level}" for level in Level if found[level])
    return (
        f"Evidence: {text}." + (f" {SIMULATION}" if found[Level.STATISTICAL] else "")
        if text
        else ""
    )


def headlines(run: Run) -> list[str]:
    """The fate of each claim that has a headline, such as the main theorem."""
    return [_headline(run, result) for result in run.results.values() if result.claim.headline]


def _headline(run: Run, result: Result) -> str:
    claim = result.claim
    name = f"{claim.headline} ({claim.id})"
    if result.status is Status.FAILED:
        return f"{name} was not confirmed: its check failed."
    if failed := run.failed_foundations(claim.id):
        return f"{name} was not confirmed: it rests on {', '.join(failed)}, which failed."
    foundations = [run.catalogue[id] for id in run.catalogue.foundations(claim.id)]
    if any(c.status is not Status.CITED and c.id not in run.results for c in foundations):
        return f"{name} holds, given the claims that it rests on; not all of them were run."
    return f"{name} stands: it holds, and it rests on nothing that is refuted."


def describe(claim: Claim) -> dict[str, Any]:
    """A claim as catalogued, for JSON."""
    return {
        "id": claim.id,
        "topic": claim.topic,
        "status": claim.status,
        "statement": claim.statement,
        "hypotheses": claim.hypotheses,
        "needs": claim.needs,
        "source": claim.source,
        "uses": claim.uses,
        "location": claim.location,
    }


def record(run: Run, result: Result) -> dict[str, Any]:
    """A claim's result, for JSON."""
    entry = describe(result.claim) | {
        "status": result.status,
        "evidence": result.evidence,
        "scope": result.scope or None,
        "seconds": round(result.seconds, 3),
        "problem": result.problem or None,
        "rests_on_failed": run.failed_foundations(result.claim.id),
        "steps": [
            {key: getattr(step, key) for key in ("says", "found", "outcome", "level", "role")}
            for step in result.steps
        ],
    }
    if result.mutants is not None:
        survivors = [mutant.description for mutant in result.mutants if not mutant.caught]
        tried = len(result.mutants)
        entry["mutants"] = {
            "tried": tried,
            "caught": tried - len(survivors),
            "survivors": survivors,
        }
    return entry

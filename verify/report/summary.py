"""A run in a few sentences, and as data."""

from collections import Counter
from typing import Any

from verify.claims import Claim, Level, Result, Run, Status
from verify.claims.results import Failure

_OF_A_STEP = ("says", "checked", "found", "outcome", "level", "role")
ROLES = {"aside": "beside the argument", "necessity": "why a hypothesis is needed"}
MOST_RESTATED = 4  # more main steps than this are not repeated beside the statement
SIMULATION = "Simulated results are evidence on the model simulated, and no proof of a theorem."


def counts(run: Run) -> str:
    holds, refuted, cited, failed = (len(run.having(status)) for status in Status)
    text = f"{holds + refuted + failed} checked: {holds} hold, {refuted} refuted, {failed} failed"
    fates = Counter(result.fate for result in run.results.values())
    ways = ", ".join(f"{fates[way]} {way}" for way in Failure if fates[way])
    text += f" ({ways})." if ways else "."
    passed = run.having(Status.HOLDS) + run.having(Status.REFUTED)
    if doubted := sum(bool(run.failed_foundations(result.claim.id)) for result in passed):
        text += f" In doubt, for resting on a failure: {doubted}."
    return f"{text} {cited} cited, not checked." if cited else text


def levels(run: Run) -> str:
    found = Counter(r.evidence for r in run.having(Status.HOLDS) + run.having(Status.REFUTED))
    text = ", ".join(f"{found[level]} {level}" for level in Level if found[level])
    caution = f" {SIMULATION}" if found[Level.STATISTICAL] else ""
    return f"Evidence: {text}.{caution}" if text else ""


def citations(run: Run) -> list[str]:
    """A sentence for each claim that holds with a part of its statement only cited."""
    citing = (result for result in run.having(Status.HOLDS) if result.cites)
    return [f"In {r.claim.id}, {r.cites} is cited, not checked." for r in citing]


def headlines(run: Run) -> dict[str, str]:
    """The fate of each claim that has a headline, such as the main theorem, by id."""
    return {id: _headline(run, r) for id, r in run.results.items() if r.claim.headline}


def _headline(run: Run, result: Result) -> str:
    claim = result.claim
    name = f"{claim.headline} ({claim.id})"
    if result.status is Status.FAILED:
        return f"{name} was not confirmed: its check failed."
    if failed := run.failed_foundations(claim.id):
        return f"{name} was not confirmed: it rests on {', '.join(failed)}, which failed."
    if result.is_formal:
        return f"{name} stands: Coq has checked its proof."
    foundations = [run.catalogue[id] for id in run.catalogue.foundations(claim.id)]
    if any(c.status is not Status.CITED and c.id not in run.results for c in foundations):
        return f"{name} holds, given the claims that it rests on; not all of them were run."
    return f"{name} stands: it holds, and it rests on nothing that is refuted."


def document(run: Run) -> dict[str, Any]:
    """A run, for JSON."""
    return {
        "passed": run.passed,
        "summary": [counts(run), *citations(run), *headlines(run).values()],
        "seed": run.draws.seed,
        "examples": run.draws.examples,
        "seconds": round(run.seconds, 3),
        "claims": [record(run, result) for result in run.results.values()],
    }


def describe(claim: Claim) -> dict[str, Any]:
    """A claim as catalogued, for JSON."""
    fields = "id topic status statement hypotheses needs cites source uses location"
    return {name: getattr(claim, name) for name in fields.split()}


def record(run: Run, result: Result) -> dict[str, Any]:
    """A claim's result, for JSON."""
    entry = describe(result.claim) | {
        "status": result.status,
        "failed_as": result.failed_as,
        "evidence": result.evidence,
        "scope": result.scope or None,
        "seconds": round(result.seconds, 3),
        "problem": result.problem or None,
        "rests_on_failed": run.failed_foundations(result.claim.id),
        "coq": {theorem.name: statement for theorem, statement in result.in_coq.items()},
        "steps": [{key: getattr(step, key) for key in _OF_A_STEP} for step in result.steps],
    }
    if result.mutants is not None:
        survivors, tried = [mutant.description for mutant in result.survivors], len(result.mutants)
        caught = tried - len(survivors)
        entry["mutants"] = {"tried": tried, "caught": caught, "survivors": survivors}
    return entry

"""What the front page and the errata say of a run as a whole."""

from collections import Counter
from collections.abc import Collection

from verify.claims import Level, Run, Status
from verify.report import summary
from verify.report.site.entries import Entry

LEVELS = {
    Level.FORMAL: "a proof that Coq has checked",
    Level.SYMBOLIC: "exact algebra",
    Level.CERTIFIED: "ball arithmetic, with proved error bounds",
    Level.NUMERICAL: "floating point: evidence, and no proof",
    Level.STATISTICAL: "simulation: evidence, and no proof",
}
SCOPES = {
    "general": "for the general statement",
    "outline": "for the calculations; the argument that joins them is prose",
    "instances": "on instances only",
    "example": "for an example, which settles it",
    "counterexample": "for a counterexample",
}


class Overview:
    def __init__(self, run: Run, entries: Collection[Entry]) -> None:
        self.run, self.entries, self.headlines = run, entries, summary.headlines(run)
        self.topics: dict[str, list[Entry]] = {}
        for entry in sorted(entries, key=lambda entry: entry.state == "cited"):
            self.topics.setdefault(entry.claim.topic, []).append(entry)
        # The errata are the claims catalogued as false, whether or not this run bore that out.
        self.errata = [entry for entry in entries if entry.claim.status is Status.REFUTED]
        self.incomplete = [entry for entry in entries if entry.claim.needs]
        # These claims passed, with nothing to show that their check can fail.
        self.unguarded = [entry for entry in entries if entry.result.mutant_failure]
        self.levels = Counter(entry.result.evidence for entry in entries if entry.result.scope)
        self.scopes = Counter(entry.result.scope for entry in entries)
        self.failed = [entry for entry in entries if entry.failed]
        self.statuses = Counter(entry.result.status for entry in entries)
        self.mutants = Counter(mutant.caught for mutant in run.mutants)

    def being(self, *states: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.state in states]

    def errata_behind(self, id: str) -> list[str]:
        """The false statements whose repair this claim rests on. None may rest on one directly."""
        behind = {id, *self.run.catalogue.foundations(id)}
        return [erratum.id for erratum in self.errata if erratum.repair in behind]

"""What the front page and the errata say of a run as a whole."""

from collections import Counter
from dataclasses import dataclass

from verify.claims import Level, Run, Status
from verify.report import summary
from verify.report.site.entries import Entry

LEVELS = {
    Level.SYMBOLIC: "exact algebra",
    Level.CERTIFIED: "ball arithmetic, with proved error bounds",
    Level.NUMERICAL: "floating point: evidence, and no proof",
    Level.STATISTICAL: "simulation: evidence, and no proof",
}
SCOPES = {
    "general": "for the general statement",
    "instances": "on instances only",
    "example": "for an example, which settles it",
    "counterexample": "for a counterexample",
}


@dataclass(frozen=True)
class Overview:
    run: Run
    entries: dict[str, Entry]

    def being(self, *states: str) -> list[Entry]:
        return [entry for entry in self.entries.values() if entry.state in states]

    @property
    def topics(self) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        for entry in sorted(self.entries.values(), key=lambda entry: entry.state == "cited"):
            found.setdefault(entry.claim.topic, []).append(entry)
        return found

    @property
    def headlines(self) -> dict[str, str]:
        """The fate of each claim that has a headline, by id."""
        ids = [id for id, entry in self.entries.items() if entry.claim.headline]
        return dict(zip(ids, summary.headlines(self.run), strict=True))

    @property
    def errata(self) -> list[Entry]:
        """The claims catalogued as false, whether or not this run bore that out."""
        return [entry for entry in self.entries.values() if entry.claim.status is Status.REFUTED]

    @property
    def incomplete(self) -> list[Entry]:
        return [entry for entry in self.entries.values() if entry.claim.needs]

    @property
    def levels(self) -> Counter[str | None]:
        return Counter(entry.result.evidence for entry in self.being("holds", "refuted"))

    @property
    def scopes(self) -> Counter[str]:
        return Counter(entry.result.scope for entry in self.being("holds"))

    @property
    def mutants(self) -> Counter[bool]:
        """How many were caught (True), and how many survived."""
        results = self.run.results.values()
        return Counter(mutant.caught for result in results for mutant in result.mutants or ())

    @property
    def unguarded(self) -> list[Entry]:
        """The claims that passed, with nothing to show that their check can fail."""
        return [entry for entry in self.entries.values() if entry.result.mutant_failure]

    def errata_behind(self, id: str) -> list[str]:
        """The false statements whose repair this claim rests on. None may rest on one directly."""
        behind = {id, *self.run.catalogue.foundations(id)}
        return [erratum.id for erratum in self.errata if erratum.repair in behind]

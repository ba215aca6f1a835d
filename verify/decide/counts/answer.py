"""The answer for counts, which also says whether its prior is the only one."""

from collections.abc import Iterable
from typing import Any, cast

from verify.decide.accept import Witness, accept
from verify.decide.answer import Answer, Verdict
from verify.explain.count_prior import CountPrior
from verify.kernel.balls import precision
from verify.kernel.counts.subject import CountSubject, CountTable


class CountAnswer(Answer):
    @property
    def unique(self) -> bool | None:
        """Whether only one prior gives it, up to a factor. None if that has not been shown."""
        return self.prior.unique if isinstance(self.prior, CountPrior) else None

    def as_json(self) -> dict[str, Any]:
        if not isinstance(self.subject, CountSubject | CountTable):
            return super().as_json()
        document = super().as_json() | {"noise": self.subject.noise.name}
        if self.subject.noise.trials:
            document["trials"] = self.subject.noise.trials
        return document | ({"unique": self.unique} if self.prior else {})


@precision(128, 10)
def first_accepted(
    subject: CountSubject | CountTable, witnesses: Iterable[Witness]
) -> CountAnswer | None:
    """The verdict, the reason and the prior are all taken from what the kernel has found."""
    for witness in witnesses:
        if accepted := accept(subject, witness):
            certificate, checked = accepted
            verdict, prior = cast(Verdict, checked.verdict), None
            if verdict != "not-bayes":
                prior = CountPrior.found(checked.finding, subject.noise)
            return CountAnswer(verdict, checked.statement, prior, certificate, subject)
    return None

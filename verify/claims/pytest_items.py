"""A claim as a pytest test."""

from pathlib import Path
from typing import Any

import pytest

from verify.claims.catalogue import Catalogue, belonging, declared, installed
from verify.claims.model import Claim, Status
from verify.claims.runner import run
from verify.errors import BadInput

_COLLECTED = pytest.StashKey[list[Claim]]()


class ClaimItem(pytest.Item):
    def __init__(self, *, claim: Claim, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.claim = claim
        if claim.status is Status.CITED:
            self.add_marker(pytest.mark.skip(reason="cited, not checked"))

    def runtest(self) -> None:
        try:
            catalogue = Catalogue([*installed(), *self.config.stash[_COLLECTED]])
            problem = run(catalogue, [self.claim]).results[self.claim.id].problem
        except BadInput as error:
            problem = str(error)
        if problem:
            pytest.fail(f"{self.claim.statement}\n{problem}", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.claim.line - 1, self.claim.id


def items(collector: Any) -> list[ClaimItem]:
    """A test for each claim of this file that is not yet one."""
    collected = collector.config.stash.setdefault(_COLLECTED, [])
    try:
        claims = belonging(collector.path.resolve(), declared(collector.module))
    except BadInput as error:
        raise collector.CollectError(str(error)) from None
    new = [claim for claim in claims if claim not in collected]
    collected += new
    return [ClaimItem.from_parent(collector, name=claim.id, claim=claim) for claim in new]

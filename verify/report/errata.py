"""The errata as Markdown, from the claims alone."""

from collections.abc import Sequence

from verify.claims import Catalogue, Claim, Status

_KINDS = {"formula": "Statements that are wrong", "wording": "Slips of wording"}


def errata(catalogue: Catalogue, claims: Sequence[Claim]) -> str:
    refuted = [claim for claim in claims if claim.status is Status.REFUTED]
    parts = [
        "# Errata",
        "This page is the output of `verify list --errata`. `verify explain ID` checks an entry, "
        "step by step.",
        f"{len(refuted)} statements are false as written. Each is given here in our words, with a "
        "counterexample and a repair.",
        # The catalogue refuses any claim that rests on a refuted one.
        *(f"{c.headline} (`{c.id}`) rests on none of them." for c in claims if c.headline),
    ]
    for slip, heading in _KINDS.items():
        if entries := [_entry(catalogue, claim) for claim in refuted if claim.slip == slip]:
            parts += [f"## {heading}", *entries]
    if incomplete := [claim for claim in claims if claim.needs]:
        parts += ["## Made precise", "These are no errors. Each holds as we state it here."]
        parts += [
            f"{_opening(claim)}\n\n**What must be understood.** {claim.needs}"
            for claim in incomplete
        ]
    return "\n\n".join(parts) + "\n"


def _opening(claim: Claim) -> str:
    return f"### `{claim.id}`\n\n**The statement** ({claim.source}). {claim.statement}"


def _entry(catalogue: Catalogue, claim: Claim) -> str:
    parts = [_opening(claim), f"**The counterexample.** {claim.commentary}"]
    if repair := catalogue.claims.get(f"{claim.id}.repair"):
        parts.append(" ".join(["**The repair.**", repair.statement, *repair.hypotheses]))
    return "\n\n".join(parts)

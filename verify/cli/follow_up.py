"""The `verify distance` command that says whether a verdict matters."""

import shlex
from typing import TYPE_CHECKING

from verify.cli.subject import Given
from verify.formula.numbers import rational_text
from verify.kernel.subject import Subject
from verify.kernel.tabulated import Tabulated

if TYPE_CHECKING:
    from verify.decide import Answer

LEAD = "To see whether it matters, measure how near a Bayes rule comes:"


def distance_command(given: Given, answer: "Answer") -> str | None:
    """For a shell. There is none if a prior is known, or under count noise."""
    if answer.verdict not in ("not-bayes", "undecided"):
        return None
    if isinstance(answer.subject, Subject):
        from verify.decide.window import window

        if (ends := window(answer.subject)) is None:
            return None
        options = {kind: " ".join(text.split()) for kind, text in given.formula.items()}
        options |= dict(zip(("from", "to"), map(rational_text, ends), strict=True))
    elif isinstance(answer.subject, Tabulated) and given.table is not None:
        options = {"table": given.table}
        options |= {k if k == "y" else f"{k}_column": name for k, name in given.columns.items()}
    else:
        return None
    if given.sigma != "1":
        options["sigma"] = given.sigma
    words = (word for name, value in options.items() for word in (_option(name), value))
    return shlex.join(["verify", "distance", *words])


def _option(name: str) -> str:
    return "--" + name.replace("_", "-")

"""The findings about a distance or a table, in words."""

from typing import TYPE_CHECKING

from verify.explain.subjects import described, tolerances
from verify.formula.numbers import rational_text
from verify.kernel.subject import Subject
from verify.kernel.tabulated import Tabulated

if TYPE_CHECKING:
    from verify.kernel.checks.distance import Bounds
    from verify.kernel.checks.table import Reproduction, Separation


def bounds(subject: Subject | Tabulated, found: "Bounds") -> str:
    start, end = map(rational_text, found.interval)
    rule = described(subject) if subject.kind == "rule" else f"the rule of {described(subject)}"
    printed = isinstance(subject, Tabulated)
    scope = "with the values taken as printed" if printed else f"on the interval [{start}, {end}]"
    return " ".join([f"This is about {rule}, {scope}.", *bound_sentences(subject, found)])


def bound_sentences(subject: Subject | Tabulated, found: "Bounds") -> list[str]:
    where, sentences = "everywhere in the interval", []
    if isinstance(subject, Tabulated):
        where = "at every row" if subject.kind == "rule" else "on average from each row to the next"
    if found.lower:
        sentences.append(
            f"No prior, proper or improper, comes within {rational_text(found.lower)} of the rule "
            f"{where}: a weighted sum of {found.weights} bounds on the posterior mean is "
            "impossible for every μ."
        )
    if found.single_values:
        sentences.append("Here the rule's values at single points count, even at a knot.")
    if found.prior and found.upper is not None:
        atoms = f"{len(found.prior)} atom{'s' * (len(found.prior) > 1)}"
        within = rational_text(found.upper)
        sentences.append(f"A prior with {atoms} is within {within} of the rule {where}.")
    return sentences


def separation(table: Tabulated, found: "Separation") -> str:
    argument = (
        "bounds on the posterior mean is impossible for every μ"
        if table.kind == "rule"
        else "values is negative, while the same sum of the noise's density about μ is positive "
        "for every μ"
    )
    return (
        f"No prior, proper or not, gives {described(table)}. {tolerances(table)} "
        f"Even so, a weighted sum of {found.weights} of its {argument}."
    )


def reproduction(table: Tabulated, found: "Reproduction") -> str:
    factor = "" if table.kind == "rule" else " and up to a constant factor of the density"
    return (
        f"Within its tolerances{factor}, the prior reproduces {described(table)}. "
        f"{tolerances(table)} That says nothing of the function between the rows or beyond them."
    )

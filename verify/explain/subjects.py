"""A subject in words."""

import re
from collections.abc import Sequence

from verify.explain.prose import scripted
from verify.formula.numbers import show
from verify.formula.text import shorten, to_text
from verify.formula.wording import Text, maths, say
from verify.kernel.counts.subject import CountSubject, CountTable
from verify.kernel.expr import tree as t
from verify.kernel.noise import Noise, Normal
from verify.kernel.subject import Subject
from verify.kernel.tabulated import Tabulated

_SIGNS = {"mu": "μ", "pi": "π", "Phi": "Φ", "phi": "φ", "sqrt": "√", "^(1)": ""}
NOUNS = {"density": "density", "log-density": "log density", "rule": "rule"}
LONGEST_FORMULA = 400  # characters; the middle of a longer one is left out


def on_a_blackboard(formula: str) -> str:
    """A formula's strict text, with raised powers, Greek letters and no asterisks."""
    formula = re.sub(r"\^(\d+)(?![\d.])", lambda power: scripted("^", power[1]), formula)
    formula = re.sub(r"\b(?:mu|pi|[Pp]hi|sqrt)\b|\^\(1\)", lambda word: _SIGNS[word[0]], formula)
    return re.sub(r"\*(?=\d)", "·", formula).replace("*", " ")


def typeset(tree: t.Node, plain: str = "") -> Text:
    """A formula, which a page or a paper shows in its familiar form: Φ, and not erfc."""

    def latex() -> str:
        from verify.explain.notation import familiar
        from verify.formula.latex import to_latex

        return to_latex(familiar(tree)) if len(to_text(tree)) <= LONGEST_FORMULA else r"\ldots"

    return maths(plain or on_a_blackboard(to_text(tree)), latex)


def noise_in_words(noise: Noise) -> Text:
    if isinstance(noise, Normal):
        return say("$σ = {}$", typeset(noise.tree, shorten(noise.sigma)))
    return say(f"binomial noise of $n = {noise.trials}$" if noise.trials else "Poisson noise")


def described(subject: Subject | Tabulated | CountSubject | CountTable) -> Text:
    """A formula is given in the strict form in which it was checked."""
    noun = NOUNS[subject.kind]
    noise = say("with {}", noise_in_words(subject.noise))
    if isinstance(subject, Subject | CountSubject):
        formula = typeset(subject.tree, shorten(subject.formula, LONGEST_FORMULA))
        return say("the {} {} {}", noun, formula, noise)
    rows = subject.rows
    first, last = show(rows[0].y), show(rows[-1].y)
    where = f"{len(rows):,} points from ${first}$ to ${last}$" if rows[1:] else f"${first}$"
    return say(f"the {noun} tabulated at {where}, {{}}", noise)


def conclusion(subject: Subject | CountSubject) -> str:
    return f"So no prior, proper or improper, gives {described(subject)}."


def tolerances(table: Tabulated | CountTable) -> Text:
    """A sentence that says how far each column may be off."""
    sizes = sorted(row.tolerance for row in table.rows)
    typical, largest = show(sizes[len(sizes) // 2], 2), show(sizes[-1], 2)
    spread = "" if typical == largest else f" in the median row and by ${largest}$ at most"
    shift = max(row.y_tolerance for row in table.rows)
    y = f"each $y$ by up to ${show(shift, 2)}$" if shift else "the $y$ values count as exact"
    return say(f"A value may be off by ${typical}${spread}, and {y}.")


def omissions(table: Tabulated | CountTable) -> tuple[str, ...]:
    rows = "1 row is" if table.left_out == 1 else f"{table.left_out:,} rows are"
    unusable = (f"{rows} left out, for want of a usable value.",) if table.left_out else ()
    return unusable + skipped_lines(table.skipped)


def skipped_lines(lines: Sequence[int]) -> tuple[str, ...]:
    """A sentence on the lines of a file that were not taken for data, if there are any."""
    more = f" and {len(lines) - 10:,} more" if len(lines) > 10 else ""
    listed = ", ".join(map(str, lines[:10])) + more
    return (f"Lines skipped as titles, comments or summaries: {listed}.",) if lines else ()

"""A subject in words."""

from collections.abc import Sequence

from verify.formula.numbers import show
from verify.formula.text import shorten
from verify.kernel.counts.subject import CountSubject, CountTable
from verify.kernel.noise import Noise, Normal
from verify.kernel.subject import Subject
from verify.kernel.tabulated import Tabulated

NOUNS = {"density": "density", "log-density": "log density", "rule": "rule"}
LONGEST_FORMULA = 400  # characters; the middle of a longer one is left out


def noise_in_words(noise: Noise) -> str:
    if isinstance(noise, Normal):
        return f"σ = {shorten(noise.sigma)}"
    return f"binomial noise of n = {noise.trials}" if noise.trials else "Poisson noise"


def described(subject: Subject | Tabulated | CountSubject | CountTable) -> str:
    """A formula is given in the strict form in which it was checked."""
    noun, noise = NOUNS[subject.kind], f"with {noise_in_words(subject.noise)}"
    if isinstance(subject, Subject | CountSubject):
        return f"the {noun} {shorten(subject.formula, LONGEST_FORMULA)} {noise}"
    rows = subject.rows
    first, last = show(rows[0].y), show(rows[-1].y)
    where = f"{len(rows):,} points from {first} to {last}" if rows[1:] else first
    return f"the {noun} tabulated at {where}, {noise}"


def conclusion(subject: Subject | CountSubject) -> str:
    return f"So no prior, proper or improper, gives {described(subject)}."


def tolerances(table: Tabulated | CountTable) -> str:
    """A sentence that says how far each column may be off."""
    sizes = sorted(row.tolerance for row in table.rows)
    typical, largest = show(sizes[len(sizes) // 2], 2), show(sizes[-1], 2)
    spread = "" if typical == largest else f" in the median row and by {largest} at most"
    shift = max(row.y_tolerance for row in table.rows)
    y = f"each y by up to {show(shift, 2)}" if shift else "the y values count as exact"
    return f"A value may be off by {typical}{spread}, and {y}."


def omissions(table: Tabulated | CountTable) -> tuple[str, ...]:
    rows = "1 row is" if table.left_out == 1 else f"{table.left_out:,} rows are"
    unusable = (f"{rows} left out, for want of a usable value.",) if table.left_out else ()
    return unusable + skipped_lines(table.skipped)


def skipped_lines(lines: Sequence[int]) -> tuple[str, ...]:
    """A sentence on the lines of a file that were not taken for data, if there are any."""
    more = f" and {len(lines) - 10:,} more" if len(lines) > 10 else ""
    listed = ", ".join(map(str, lines[:10])) + more
    return (f"Lines skipped as titles, comments or summaries: {listed}.",) if lines else ()

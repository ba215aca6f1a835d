"""Rows that sum up the others, such as a total or a mean, and are not observations."""

import re
from itertools import compress

import numpy as np

from verify.errors import BadInput
from verify.tables.cells import is_number, is_word, quoted

_TOTAL = re.compile(r"(?i)((grand |sub-?)?totals?( (for|of) .*)?|overall)\W*(\(.*\))?")
_SUMMARY = re.compile(
    r"(?i)\W*((\w+ |sub-?)?totals?|overall|all|pooled|combined|summary|sum|mean|average|avg|median"
    r"|s\.?[de]|sem|st(an)?d(ard)?\W*(dev\w*|err\w*)?|variance|m(in|ax)imum|gesamt|summe"
    r"|(total|all|overall|mean) \w+|\w+ (average|mean)"
    r"|(?P<weak>min|max|n|count|var|range|\d+%( ci)?))\W*(\(.*\))?"
)


def summary_rows(cells: np.ndarray, lines: np.ndarray, choice: str, source: str) -> list[int]:
    """The rows to leave out. They are refused, unless the choice is to skip or to keep them."""
    found: dict[int, str] = {}
    last = [row for row in range(len(cells))[:-21:-1] if any(map(is_number, cells[row]))]
    for index, column in enumerate(cells.T if choice != "keep" else ()):
        # The foot starts with a summary's label, and at least half of its rows have one.
        signs = [_sign(column, row, index == 0) for row in last]
        depths = [k for k, sign in enumerate(signs, 1) if sign and sum(signs[:k]) >= max(k / 2, 1)]
        head = [0] if column[0].isalpha() and _sign(column, 0, False) == 1 else []
        rows = head + _totals(column) + last[: max(depths, default=0)]
        found |= {row: column[row] for row in rows}
    if found and (not choice or len(found) == len(cells)):
        label = found[row := min(found)]
        what = f"a {quoted(label)} row" if label else "the only row without a label"
        both = "It may be a summary (--summaries skip) or data (--summaries keep)"
        raise BadInput(f"line {lines[row]} of {source} is {what}. {both}")
    return list(found)


def _totals(column: np.ndarray) -> list[int]:
    """The totals and subtotals, wherever they are, unless most rows are so labelled."""
    words = column >= "A"  # numbers sort before it
    rows = list(compress(np.flatnonzero(words).tolist(), map(_TOTAL.fullmatch, column[words])))
    return rows if 2 * len(rows) <= len(column) else []


def _sign(column: np.ndarray, row: int, first: bool) -> float:
    """1 for a summary's label, or for the one gap in a first column of labels; ½ for Max or N."""
    match = _SUMMARY.fullmatch(label := column[row].strip())
    gap = first and not label and row == len(column) - 1 and is_word(column[0])
    code = len(label) == 2 and all(re.fullmatch("[A-Z]{2}", cell) for cell in column[:3])
    if not (match or gap) or code or (column == column[row]).sum() > 1:
        return 0  # beside AK and AL, SD is a state; and a category recurs
    return 0.5 if match and match["weak"] else 1

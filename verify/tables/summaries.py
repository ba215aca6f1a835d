"""Rows that sum up the others, such as a total or a mean, and are not observations."""

import re
from itertools import takewhile

import numpy as np

from verify.errors import BadInput
from verify.tables.cells import is_number, quoted

_TOTALS = ("total", "Total", "TOTAL", "subtotal", "Subtotal", "overall", "Overall", "OVERALL")
_SUMMARY = re.compile(
    r"(?i)\W*((grand |sub-?)?totals?|overall|all|pooled|combined|summary|sum|mean|average|avg"
    r"|median|s\.?[de]|sem|st(an)?d(ard)?\W*(dev\w*|err\w*)?|variance|m(in|ax)imum|gesamt|summe"
    r"|(total|all|overall) \w+|(?P<weak>min|max|n|count|var|range|\d+%))\W*(\(.*\))?"
)


def summary_rows(cells: np.ndarray, lines: np.ndarray, choice: str, source: str) -> list[int]:
    """The rows to leave out. They are refused, unless the choice is to skip or to keep them."""
    found: dict[int, str] = {}
    last = [row for row in range(len(cells))[:-31:-1] if any(map(is_number, cells[row]))]
    for column in cells.T if choice != "keep" else ():
        totals = np.flatnonzero(np.logical_or.reduce([column == total for total in _TOTALS]))
        foot = list(takewhile(bool, (_summary(column, row) for row in last)))
        rows = last[: len(foot)] if foot != ["weak"] else []  # a lone Max is somebody's name
        rows += totals.tolist() if 2 * len(totals) <= len(column) else []
        found |= {row: column[row] for row in rows}
    if found and (not choice or len(found) == len(cells)):
        raise BadInput(
            f"line {lines[min(found)]} of {source} is a {quoted(found[min(found)])} row. "
            "It may sum up the others (--summaries skip), or be data (--summaries keep)"
        )
    return list(found)


def _summary(column: np.ndarray, row: int) -> str | None:
    """How strong a sign the label is. Among AK and AL, SD is a state; a category recurs."""
    match = _SUMMARY.fullmatch(label := column[row].strip())
    code = label.isupper() and all(c.isupper() and len(c) == len(label) for c in column[:3])
    if match is None or code or (column == column[row]).sum() > 1:
        return None
    return "weak" if match["weak"] else "strong"

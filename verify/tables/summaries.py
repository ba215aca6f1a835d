"""Rows that sum up the others, such as a total or a mean, and are not observations."""

import re

import numpy as np

from verify.errors import BadInput
from verify.tables.cells import is_number, quoted

_TOTALS = ("total", "Total", "TOTAL", "subtotal", "Subtotal", "overall", "Overall", "OVERALL")
_SUMMARY = re.compile(
    r"(?i)\W*((\w+ |sub-?)?totals?|overall|all|pooled|combined|summary|sum|mean|average|avg|median"
    r"|s\.?[de]|sem|st(an)?d(ard)?\W*(dev\w*|err\w*)?|variance|m(in|ax)imum|gesamt|summe"
    r"|(total|all|overall) \w+|(?P<weak>min|max|n|count|var|range|\d+%( ci)?))\W*(\(.*\))?"
)


def summary_rows(cells: np.ndarray, lines: np.ndarray, choice: str, source: str) -> list[int]:
    """The rows to leave out. They are refused, unless the choice is to skip or to keep them."""
    found: dict[int, str] = {}
    last = [row for row in range(len(cells))[:-21:-1] if any(map(is_number, cells[row]))]
    for column in cells.T if choice != "keep" else ():
        totals = np.logical_or.reduce([column == total for total in _TOTALS])
        # The foot starts with a summary's label, and at least half of its rows have one.
        signs = [_sign(column, row) for row in last]
        depths = [k for k, sign in enumerate(signs, 1) if sign and sum(signs[:k]) >= max(k / 2, 1)]
        within = np.flatnonzero(totals).tolist() if totals.mean() <= 0.5 else []
        found |= {row: column[row] for row in last[: max(depths, default=0)] + within}
    if found and (not choice or len(found) == len(cells)):
        row = f"line {lines[min(found)]} of {source} is a {quoted(found[min(found)])} row"
        raise BadInput(f"{row}. It may be a summary (--summaries skip) or data (--summaries keep)")
    return list(found)


def _sign(column: np.ndarray, row: int) -> float:
    """1 for a summary's label, and ½ for one such as Max. Beside AK and AL, SD is a state."""
    match = _SUMMARY.fullmatch(label := column[row].strip())
    code = len(label) == 2 and all(re.fullmatch("[A-Z]{2}", cell) for cell in column[:3])
    if match is None or code or (column == column[row]).sum() > 1:  # a category recurs
        return 0
    return 0.5 if match["weak"] else 1

"""Results as CSV, beside the user's own columns."""

import csv
import io
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from verify.errors import BadInput
from verify.files import StrPath, check_destination, write_whole
from verify.tables.cells import as_digits, is_missing, key
from verify.tables.table import TEXT, Column, Table, Texts

_BLOCK = 20_000


def write_results(path: StrPath, table: Table, results: Mapping[str, ArrayLike]) -> None:
    """Write every row of the table with its results. A result that is NaN is an empty cell."""
    check_destination(path, [table.path])
    added = [np.asarray(values, dtype=np.float64) for values in results.values()]
    if any(values.shape != (len(table),) for values in added):
        raise ValueError("each result needs one value for each row of the table")
    own = [_with_decimal_points(column) for column in table.columns]
    content = io.BytesIO()
    text = io.TextIOWrapper(content, encoding="utf-8", newline="", write_through=True)
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_inert, _distinct(table.names, results)))
    for start in range(0, len(table), _BLOCK):
        rows = slice(start, start + _BLOCK)
        copied = [map(_inert, cells[rows].tolist()) for cells in own]
        computed = [[x if x == x else "" for x in values[rows].tolist()] for values in added]
        writer.writerows(zip(*copied, *computed, strict=True))
    write_whole(path, content.getvalue())


def _with_decimal_points(column: Column) -> Texts:
    """The cells, with numbers that have commas or a typeset minus in the results' notation."""
    foreign = (np.strings.find(column.cells, ",") >= 0) | np.strings.startswith(column.cells, "−")
    if not foreign.any():
        return column.cells
    try:
        return np.where(foreign, np.array(column.digits(), dtype=TEXT), column.cells)
    except BadInput:  # not a column of numbers
        return column.cells


def _inert(cell: str) -> str:
    """The cell, with an apostrophe before it if a spreadsheet would take it for a formula."""
    suspect = cell.startswith(("=", "+", "-", "@"))
    return "'" + cell if suspect and not as_digits(cell, ".") and not is_missing(cell) else cell


def _distinct(own: Iterable[str], added: Iterable[str]) -> list[str]:
    """All the names. A result whose name the user has taken gets a number."""
    names = list(own)
    for name in added:
        taken = set(map(key, names))
        choices = (name if copy == 1 else f"{name}_{copy}" for copy in range(1, len(names) + 2))
        names.append(next(choice for choice in choices if key(choice) not in taken))
    return names

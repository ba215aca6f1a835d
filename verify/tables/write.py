"""Results as CSV, beside the user's own columns."""

import csv
import io
import re
from collections.abc import Container, Iterable, Iterator, Mapping

import numpy as np
import orjson
from numpy.typing import ArrayLike, NDArray

from verify.files import StrPath, check_destination, write_whole
from verify.tables.cells import is_word, key
from verify.tables.table import TEXT, Column, Table, Texts

_BLOCK = 10_000
_FORMULA = re.compile(r"\s*(?!-[0-9]+\.?[0-9]*\Z)[-=+@]").match


def write_results(
    path: StrPath,
    table: Table,
    results: Mapping[str, ArrayLike],
    used: Container[Column | None] = (),
) -> None:
    """Write every row of the table with its results. A result that is NaN is an empty cell.

    The `used` columns, of numbers, get the results' notation, and the others are copied as they
    are. By default the only numeric column is the one used.
    """
    check_destination(path, [table.path])
    added = [np.ascontiguousarray(values, dtype=np.float64) for values in results.values()]
    if any(values.shape != (len(table),) for values in added):
        raise ValueError("each result needs one value for each row of the table")
    used = used or (numeric if len(numeric := table.numeric()) == 1 else ())
    own = [_plain(column) if column in used else column.cells for column in table.columns]

    def blocks() -> Iterator[Iterable[Iterable[str]]]:
        yield [map(_inert, _distinct(table.names, results))]
        for start in range(0, len(table), _BLOCK):
            rows = slice(start, start + _BLOCK)
            copied = [map(_inert, cells[rows].tolist()) for cells in own]
            yield zip(*copied, *(_shortest(values[rows]) for values in added), strict=True)

    write_whole(path, map(_as_csv, blocks()))


def _as_csv(rows: Iterable[Iterable[str]]) -> bytes:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def _shortest(values: NDArray[np.float64]) -> list[str]:
    """The digits that give each double back. orjson finds them ten times as fast as repr."""
    listed = orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    cells = listed[1:-1].replace("null", "").split(",")
    for row in np.flatnonzero(np.isinf(values)):
        cells[row] = str(values[row])
    return cells


def _plain(column: Column) -> Texts:
    """The cells, with a decimal point and a plain minus."""
    foreign = (np.strings.find(column.cells, ",") >= 0) | np.strings.startswith(column.cells, "−")
    digits = np.array(column.digits(), dtype=TEXT) if foreign.any() else column.cells
    return np.where(digits == "nan", column.cells, digits)


def _inert(cell: str) -> str:
    """The cell, with an apostrophe before it if a spreadsheet would take it for a formula."""
    return "'" + cell if _FORMULA(cell) and is_word(cell) else cell


def _distinct(own: Iterable[str], added: Iterable[str]) -> list[str]:
    """All the names. A result whose name the user has taken gets a number."""
    names = list(own)
    for name in added:
        taken = set(map(key, names))
        choices = (name if copy == 1 else f"{name}_{copy}" for copy in range(1, len(names) + 2))
        names.append(next(choice for choice in choices if key(choice) not in taken))
    return names

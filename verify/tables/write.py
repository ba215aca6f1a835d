"""Results as CSV, beside the user's own columns."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import count

import numpy as np
import orjson
from numpy.typing import ArrayLike

from verify.files import StrPath, check_destination, write_whole
from verify.tables.cells import is_word, key
from verify.tables.table import Column, Table

_BLOCK = 10_000
_PLAIN = "0123456789.eE+-NaA"
_HARMLESS = re.compile(r'\w[^",\r\n]*|-[0-9]+\.?[0-9]*').fullmatch


def write_results(
    path: StrPath, table: Table, results: Mapping[str, ArrayLike], used: Container[object] = ()
) -> None:
    """Write every row of the table with its results. One that is not finite is an empty cell.

    The `used` columns, by default the only numeric one, get a decimal point and a plain minus.
    """
    check_destination(path, [table.path])
    added = [np.asarray(values, dtype=np.float64) for values in results.values()]
    if not added or any(values.shape != (len(table),) for values in added):
        raise ValueError("each result needs one value for each row of the table")
    used = used or (numeric if len(numeric := table.numeric()) == 1 else ())
    own = [_plain(column) if column in used else column.cells for column in table.columns]

    def blocks() -> Iterator[str]:
        yield ",".join(map(_field, _distinct(table.names, results))) + "\n"
        for rows in (slice(start, start + _BLOCK) for start in range(0, len(table), _BLOCK)):
            copied = [[c if _HARMLESS(c) else _field(c) for c in col[rows].tolist()] for col in own]
            # orjson prints the digits that give a double back, seven times as fast as repr does.
            matrix = np.column_stack([values[rows] for values in added])
            printed = orjson.dumps(matrix, option=orjson.OPT_SERIALIZE_NUMPY).decode()
            computed = printed[2:-2].replace("null", "").split("],[")
            yield "\n".join(map(",".join, zip(*copied, computed, strict=True))) + "\n"

    write_whole(path, map(str.encode, blocks()))


def _plain(column: Column) -> np.ndarray:
    """The values as Python writes them. A missing one stays as the user wrote it."""
    if column.decimal_mark() == "." and (np.strings.strip(column.cells, _PLAIN) == "").all():
        return column.cells
    digits = np.array(column.digits(), dtype=column.cells.dtype)
    return np.where(digits == "nan", column.cells, digits)


def _field(cell: str) -> str:
    """The cell in CSV, after an apostrophe if a spreadsheet would take it for a formula."""
    text = "'" + cell if cell.lstrip().startswith(tuple("=+-@")) and is_word(cell) else cell
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",\r\n]|^ ', text) else text


def _distinct(own: Iterable[str], added: Iterable[str]) -> list[str]:
    """All the names. A result whose name the user has taken gets a number."""
    names = list(own)
    for name in added:
        choices = (f"{name}_{copy}" if copy > 1 else name for copy in count(1))
        names.append(next(choice for choice in choices if key(choice) not in map(key, names)))
    return names

"""The rows of an xlsx workbook, as text."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from verify.errors import BadInput
from verify.tables.cells import is_number, key, quoted
from verify.tables.separator import Row


def workbook_rows(content: bytes, sheet: str | None, source: str, limit: int) -> Iterator[Row]:
    """The rows of the named sheet, or of the only one that holds numbers."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > limit:
                raise BadInput(f"{source} unpacks to more than the limit of {limit >> 20} MB")
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        yield from _rows(_choose(book.worksheets, sheet, source))
    except BadInput:
        raise
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError, ValueError) as error:
        raise BadInput(f"{source} is not a readable xlsx workbook: {error}") from error


def _choose(sheets: list[Any], name: str | None, source: str) -> Any:
    if name is not None:
        chosen = [sheet for sheet in sheets if key(sheet.title) == key(name)]
    else:
        chosen = [sheet for sheet in sheets if _holds_numbers(sheet)] or sheets[:1]
    if len(chosen) != 1:
        fault = "several sheets of numbers" if chosen else f"no sheet {quoted(name or '')}"
        titles = ", ".join(quoted(sheet.title) for sheet in chosen or sheets)
        raise BadInput(f"{source} has {fault}. Choose among {titles}, as in FILE.xlsx:SHEET")
    return chosen[0]


def _holds_numbers(sheet: Any) -> bool:
    return any(is_number(cell) for _, cells in islice(_rows(sheet), 200) for cell in cells)


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs record a wrong size
    width = 0
    for at, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = ["" if value is None else str(value) for value in values]
        while cells and not cells[-1]:
            cells.pop()
        width = max(width, len(cells))
        yield at, cells + [""] * (width - len(cells))

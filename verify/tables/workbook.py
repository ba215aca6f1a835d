"""The rows of an xlsx workbook, as text."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from verify.errors import BadInput
from verify.tables.cells import UNSAVED, key, quoted, resembles_number
from verify.tables.separator import Row

_SAMPLE = 1_000  # the rows that show whether a sheet holds numbers, and how wide it is


def workbook_rows(content: bytes, name: str | None, source: str, limit: int) -> Iterator[Row]:
    """The rows of the named sheet, or of the only one that holds numbers."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > limit:
                raise BadInput(f"{source} unpacks to more than the limit of {limit >> 20} MB")
        sheets = list(zip(_sheets(content, False), _sheets(content, True), strict=True))
        chosen = [sheet for sheet in sheets if _is_wanted(*sheet, name)]
        chosen = chosen if name else chosen or sheets[:1]
        if len(chosen) != 1:
            fault = "several sheets of numbers" if chosen else f"no sheet {quoted(name or '')}"
            titles = ", ".join(quoted(sheet.title) for sheet, _ in chosen or sheets)
            raise BadInput(f"{source} has {fault}. Choose among {titles}, as in FILE.xlsx:SHEET")
        first = list(islice(rows := _rows(*chosen[0]), _SAMPLE))
        width = max((len(cells) for _, cells in first), default=0)
        for at, cells in chain(first, rows):  # a note beside one row must not shift the others
            yield at, cells + [""] * (width - len(cells))
    except BadInput:
        raise
    except Exception as error:  # openpyxl raises whatever a damaged part leads it to
        raise BadInput(f"{source} is not a readable xlsx workbook: {error}") from error


def _sheets(content: bytes, saved_values: bool) -> list[Any]:
    from openpyxl.reader.excel import ExcelReader

    reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=saved_values)
    reader.read_chartsheet = lambda *_: None  # it has no cells, and openpyxl fails on an empty one
    with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
        reader.read()
    for sheet in reader.wb.worksheets:
        sheet.reset_dimensions()  # some programs record a wrong size
    return reader.wb.worksheets


def _is_wanted(formulas: Any, values: Any, name: str | None) -> bool:
    first = (cell for _, cells in islice(_rows(formulas, values), _SAMPLE) for cell in cells)
    return key(values.title) == key(name) if name else any(map(resembles_number, first))


def _rows(formulas: Any, values: Any) -> Iterator[Row]:
    """The sheet of saved values is read only as far as the last formula."""
    saved = enumerate(values.iter_rows(), 1)
    for at, row in enumerate(formulas.iter_rows(), 1):
        computed = any(cell.data_type == "f" for cell in row)
        kept = next(cells for line, cells in saved if line == at) if computed else row
        cells = list(map(_text, row, kept))
        while cells and not cells[-1]:
            cells.pop()
        yield at, cells


def _text(cell: Any, saved: Any) -> str:
    if saved.value is None:
        return UNSAVED if (cell.data_type, saved.data_type) == ("f", "n") else ""
    return str(saved.value).removesuffix(" 00:00:00" if saved.is_date else "")

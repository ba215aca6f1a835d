"""Reading a file or standard input into a table."""

import csv
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain, islice
from pathlib import Path

import numpy as np

from verify.errors import BadInput
from verify.files import StrPath
from verify.tables.cells import as_digits, quoted
from verify.tables.layout import Layout, find_layout
from verify.tables.separator import GAPS, SPACES, Row, find_separator, split
from verify.tables.table import TEXT, Column, Table, Texts
from verify.tables.workbook import workbook_rows

MAX_BYTES = 512 << 20
MAX_CELLS = 50_000_000
MAX_COLUMNS = 2_000
MAX_LINE = 100_000

_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)
_SAMPLE = 200  # the filled rows from which the layout is judged
_BLOCK = 50_000  # the cells held as Python strings at a time


def read_table(path: StrPath) -> Table:
    """Read CSV, TSV, aligned text or xlsx. `-` is standard input, and `book.xlsx:name` a sheet."""
    name, sheet = os.fspath(path), None
    if (parts := re.fullmatch(r"(?i)(.*\.xlsx):(.+)", name)) and not Path(name).exists():
        name, sheet = parts.groups()
    file = None if name == "-" else Path(name)
    source = "standard input" if file is None else name
    content = _content(file, source)
    if content.startswith(b"PK\x03\x04"):
        return _table(workbook_rows(content, sheet, source, MAX_BYTES), "", source, file)
    try:
        lines = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig")
        sample = list(islice((line for line in lines if line.strip()), _SAMPLE))
        if any("\0" in line for line in sample):
            raise UnicodeError
        if any(len(line) > MAX_LINE for line in sample):
            raise BadInput(f"{source} has a line of over {MAX_LINE:,} characters, the limit")
        separator = find_separator(sample, source)
        lines.seek(0)
        return _table(split(lines, separator), separator, source, file)
    except UnicodeError as error:
        raise BadInput(f"{source} is not UTF-8 text. Save it as CSV UTF-8 or as xlsx") from error
    except csv.Error as error:
        raise BadInput(f"{source} cannot be read as a table: {error}") from error


def _content(file: Path | None, source: str) -> bytes:
    too_large = BadInput(f"{source} is larger than the limit of {MAX_BYTES >> 20} MB")
    try:
        if file is not None and file.stat().st_size > MAX_BYTES:
            raise too_large
        with file.open("rb") if file else nullcontext(sys.stdin.buffer) as stream:
            content = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot read {source}: {error.strerror}") from error
    if len(content) > MAX_BYTES:
        raise too_large
    return content


def _table(rows: Iterator[Row], separator: str, source: str, file: Path | None) -> Table:
    sample = list(islice((row for row in rows if "".join(row[1]).strip()), _SAMPLE))
    if not sample:
        raise BadInput(f"{source} is empty: it has no rows")
    if max(len(cells) for _, cells in sample) > MAX_COLUMNS:
        raise BadInput(f"{source} has more than {MAX_COLUMNS:,} columns, the limit")
    layout = find_layout(sample)
    below = (row for row in sample if row[0] > layout.top)
    data = _data_rows(chain(below, rows), layout, separator in (SPACES, GAPS), source)
    blocks: list[Texts] = []
    numbers, size = [], 0
    while block := list(islice(data, 1 + _BLOCK // layout.width)):
        numbers.append(np.array([at for at, _ in block], dtype=np.int32))
        blocks.append(np.strings.strip(np.array([cells for _, cells in block], dtype=TEXT)))
        if (size := size + blocks[-1].size) > MAX_CELLS:
            raise BadInput(f"{source} has more than {MAX_CELLS:,} cells, the limit")
    if not blocks:
        raise BadInput(f"{source} has a header and no rows")
    cells, lines = np.concatenate(blocks), np.concatenate(numbers)
    names = layout.names or [f"V{index + 1}" for index in range(layout.width)]
    for column in cells.T:
        if _SUMMARY.fullmatch(label := column[-1]) and not (column[:-1] == label).any():
            raise BadInput(f"line {lines[-1]} of {source} is a {label!r} row, not data. Remove it")
    decimal_comma = _has_decimal_commas([row for at, row in sample if at > layout.top], separator)
    columns = tuple(
        Column(" ".join(name.split()), cells[:, index], source, lines, decimal_comma)
        for index, name in enumerate(names)
        if name or (cells[:, index] != "").any()
    )
    return Table(columns, source, file, layout.names is not None)


def _has_decimal_commas(rows: list[list[str]], separator: str) -> bool:
    """As some cell shows. If none does, semicolons suggest it: they stand in for the comma."""
    marks = {tuple(m for m in ".," if as_digits(cell, m)) for row in rows for cell in row}
    return (",",) in marks or (separator == ";" and (".",) not in marks)


def _data_rows(rows: Iterator[Row], layout: Layout, aligned: bool, source: str) -> Iterator[Row]:
    """Rows of the full width, without comments and blank rows."""
    width, previous = layout.width, None
    for at, cells in rows:
        text = "".join(cells).strip()
        if not text:
            continue
        if (text[0] in "#`" or not text[-1].isalnum()) and layout.is_comment(cells):
            previous = None
            continue
        if len(cells) != width:
            # In aligned text nothing shows which of the cells is the empty one.
            if aligned or "".join(cells[width:]).strip():
                raise BadInput(
                    f"line {at} of {source} has {len(cells)} cells where the table has {width}: "
                    f"{quoted(' '.join(cells))}"
                )
            cells = (cells + [""] * width)[:width]
        if width == 1 and previous is not None and at > previous + 1:
            # In a lone column a blank line between values is an empty cell, and keeps its place.
            yield from ((blank, [""]) for blank in range(previous + 1, at))
        previous = at
        yield at, cells

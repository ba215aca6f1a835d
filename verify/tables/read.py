"""Reading a file or standard input into a table."""

import csv
import io
import math
import os
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain, islice
from pathlib import Path

import numpy as np
from charset_normalizer import from_bytes
from xopen import xopen

from verify.errors import BadInput
from verify.files import StrPath, file_and_sheet
from verify.tables.cells import marks_of, quoted
from verify.tables.layout import Layout, find_layout
from verify.tables.separator import GAPS, SPACES, Row, find_separator, split
from verify.tables.summaries import data_rows
from verify.tables.table import TEXT, Column, Table
from verify.tables.workbook import workbook_rows

MAX_BYTES = 512 << 20
MAX_CELLS = 50_000_000
MAX_COLUMNS = 2_000
MAX_LINE = 100_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]

_SAMPLE = 200  # the filled rows from which the layout is judged
_BLOCK = 20_000  # the cells held as Python strings at a time


def read_table(
    path: StrPath,
    header: int | None = None,
    decimal: str | None = None,
    summaries: str | None = None,
) -> Table:
    """Read CSV, TSV, aligned text or xlsx. `-` is standard input, and `book.xlsx:name` a sheet.

    The options settle a file with two readings: the header's line, or 0 for none; the decimal
    mark, "point" or "comma"; and whether to "skip" or "keep" rows labelled like totals.
    """
    name, sheet = file_and_sheet(path)
    source = "standard input" if name == "-" else name
    chosen = decimal and {"point": ".", "comma": ","}[decimal]
    try:
        rows, separator = _rows(_content(name, source), sheet, chosen, source)
        sample = list(islice((row for row in rows if "".join(row[1]).strip()), _SAMPLE))
        if not sample:
            raise BadInput(f"{source} is empty: it has no rows")
        if max(len(cells) for _, cells in sample) > MAX_COLUMNS:
            raise BadInput(f"{source} has more than {MAX_COLUMNS:,} columns, the limit")
        layout = find_layout(sample, header, source)
        skipped = [at for at, _ in sample if at < layout.top + (layout.names is None)]
        below = [row for row in sample if row[0] > layout.top]
        data = _full_rows(chain(below, rows), layout, separator in (SPACES, GAPS), skipped, source)
        numbers, blocks = [], []
        while block := list(islice(data, 1 + _BLOCK // layout.width)):
            numbers.append(np.array([at for at, _ in block], dtype=np.int32))
            blocks.append(np.array([cells for _, cells in block], dtype=TEXT))
            if sum(map(len, numbers)) * layout.width > MAX_CELLS:
                raise BadInput(f"{source} has more than {MAX_CELLS:,} cells, the limit")
    except csv.Error as error:
        raise BadInput(f"{source} cannot be read as a table: {error}") from error
    if not blocks:
        raise BadInput(f"{source} has a header and no rows")
    cells, lines = np.concatenate(blocks), np.concatenate(numbers)
    if not (kept := data_rows(cells, lines, summaries, source)).all():
        cells, lines, skipped = cells[kept], lines[kept], sorted(skipped + lines[~kept].tolist())
    # Between commas and in a workbook, a cell such as 1,2 says nothing about the other columns.
    shown = {marks_of(cell) for _, row in below for cell in row if separator not in (",", "xlsx")}
    usual = "".join(sorted(shown & {".", ","})) or ("," if separator == ";" else ".")
    names = layout.names or [f"V{index + 1}" for index in range(layout.width)]
    columns = tuple(
        Column(name, cells[:, index], source, lines, chosen, usual)
        for index, name in enumerate(names)
        if name or (cells[:, index] != "").any()
    )
    return Table(columns, source, os.fspath(path), layout.names is not None, tuple(skipped))


def _content(name: str, source: str) -> bytes:
    """The bytes, decompressed. No more than the limit is ever unpacked."""
    try:
        with nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as stream:
            content: bytes = xopen(stream, "rb", threads=0).read(MAX_BYTES + 1)
    except Exception as error:  # each decompressor has an exception of its own
        reason = getattr(error, "strerror", None) or error
        raise BadInput(f"cannot read {source}: {reason}") from error
    if len(content) > MAX_BYTES:
        raise BadInput(f"{source} is larger than the limit of {MAX_BYTES >> 20} MB, unpacked")
    return content


def _rows(
    content: bytes, sheet: str | None, decimal: str | None, source: str
) -> tuple[Iterator[Row], str]:
    """The numbered rows, and what separates their cells."""
    if content.startswith(b"PK\x03\x04"):
        return workbook_rows(content, sheet, source, MAX_BYTES), "xlsx"
    # These settings switch off the guess by language, which garbles short files: the first
    # encoding in which the bytes are valid is taken.
    text = from_bytes(content, 1, 1, math.inf, ENCODINGS, preemptive_behaviour=False).best()
    if text is None or "\0" in str(text):
        raise BadInput(f"{source} is not UTF-8, UTF-16 or Windows-1252 text, nor xlsx")
    lines = io.TextIOWrapper(io.BytesIO(text.output()), encoding="utf-8")
    sample = list(islice((line for line in lines if line.strip()), _SAMPLE)) or [" "]
    if any(len(line) > MAX_LINE for line in sample):
        raise BadInput(f"{source} has a line of over {MAX_LINE:,} characters, the limit")
    separator = find_separator(sample, decimal, source)
    lines.seek(0)
    return split(lines, separator, strict=True), separator


def _full_rows(
    rows: Iterator[Row], layout: Layout, aligned: bool, skipped: list[int], source: str
) -> Iterator[Row]:
    """Rows of the table's width. The lines of comments are added to `skipped`."""
    width, previous = layout.width, None
    for at, cells in rows:
        text = "".join(cells).strip()
        if not text:
            continue
        if (text[0] in "#`" or not text[-1].isalnum()) and layout.is_comment(cells):
            skipped.append(at)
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

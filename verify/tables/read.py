"""Reading a file or standard input into a table."""

import io
import math
import re
import sys
from array import array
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
from verify.tables.summaries import summary_rows
from verify.tables.table import Column, Table
from verify.tables.workbook import workbook_rows

MAX_BYTES = 512 << 20
MAX_CELLS = 50_000_000
MAX_COLUMNS = 2_000
MAX_LINE = 100_000
MARKS = {"point": ".", "comma": ",", "": ""}
TEXT = np.dtypes.StringDType()
ENCODINGS = ["utf_8", "utf_16", "cp1252"]

_UTF_8 = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2\x80")  # as Windows-1252: Ã¼, Â°, â€
_SAMPLE = 200  # the filled rows from which the layout is judged
_BLOCK = 5_000  # the cells held as Python strings at a time


def read_table(
    path: StrPath, *, header: int | None = None, decimal: str = "", summaries: str = ""
) -> Table:
    """Read CSV, TSV, aligned text or xlsx. `-` is standard input, and `book.xlsx:name` a sheet.

    The options settle a file with two readings: the header's line, or 0 for none; the decimal
    mark, "point" or "comma"; and whether to "skip" or "keep" rows labelled like totals.
    """
    name, sheet = file_and_sheet(path)
    source = "standard input" if name == "-" else name
    if decimal not in MARKS or summaries not in ("", "skip", "keep"):
        raise BadInput('decimal is "point" or "comma", and summaries is "skip" or "keep"')
    rows, separator = _rows(_content(name, source), sheet, MARKS[decimal], source)
    sample = list(islice((row for row in rows if "".join(row[1]).strip()), _SAMPLE))
    if not sample:
        raise BadInput(f"{source} is empty: it has no rows")
    if max(len(cells) for _, cells in sample) > MAX_COLUMNS:
        raise BadInput(f"{source} has more than {MAX_COLUMNS:,} columns, the limit")
    layout = find_layout(sample, header, separator, source)
    below = [row for row in sample if row[0] > layout.top]
    cells, lines, comments = _body(chain(below, rows), layout, separator in (SPACES, GAPS), source)
    skipped = [at for at, _ in sample if at < layout.top + (layout.names is None)] + comments
    if totals := summary_rows(cells, lines, summaries, source):
        skipped += lines[totals].tolist()
        cells, lines = np.delete(cells, totals, axis=0), np.delete(lines, totals)
    # Between commas and in a workbook, a cell such as 1,2 says nothing about the other columns.
    shown = {marks_of(cell) for _, row in below for cell in row if separator not in (",", "xlsx")}
    usual = "".join(sorted(shown & {".", ","})) or ("," if separator == ";" else ".")
    columns = tuple(
        Column(title, cells[:, index], source, lines, MARKS[decimal], usual)
        for index, title in enumerate(layout.names or [f"V{k + 1}" for k in range(layout.width)])
        if title or (cells[:, index] != "").any()
    )
    return Table(columns, source, name, layout.names is not None, tuple(sorted(skipped)))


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


def _rows(content: bytes, sheet: str | None, mark: str, source: str) -> tuple[Iterator[Row], str]:
    """The numbered rows, and what separates their cells."""
    if content.startswith(b"PK\x03\x04"):
        return workbook_rows(content, sheet, source, MAX_BYTES), "xlsx"
    # These settings switch off the guess by language, which garbles short files: the first
    # encoding in which the bytes are valid is taken.
    text = from_bytes(content, 1, 1, math.inf, ENCODINGS, preemptive_behaviour=False).best()
    if text is None or "\0" in str(text):
        raise BadInput(f"{source} is not UTF-8, UTF-16 or Windows-1252 text, nor xlsx")
    if text.encoding == "cp1252" and _UTF_8.search(content):
        raise BadInput(f"{source} mixes UTF-8 with another encoding. Save it as UTF-8")
    lines = io.TextIOWrapper(io.BytesIO(text.output()), encoding="utf-8")
    sample = list(islice((line for line in lines if line.strip()), _SAMPLE)) or [" "]
    if any(len(line) > MAX_LINE for line in sample):
        raise BadInput(f"{source} has a line of over {MAX_LINE:,} characters, the limit")
    separator = find_separator(sample, mark, source)
    lines.seek(0)
    return split(lines, separator, source), separator


def _body(
    rows: Iterator[Row], layout: Layout, aligned: bool, source: str
) -> tuple[np.ndarray, np.ndarray, list[int]]:
    """The cells of the data, the line of each row, and the lines of the comments among them."""
    width, previous = layout.width, layout.top if layout.names else 0
    lines, comments, blocks, block = array("i"), [], [], []
    for at, cells in rows:
        if not (len(cells) == width and cells[-1][-1:].isdigit() and "#" not in cells[0]):
            if not "".join(cells).strip():
                continue
            if layout.is_comment(cells):
                comments.append(at)
                previous = 0
                continue
            # In aligned text nothing shows which of the cells is the empty one.
            if (aligned and len(cells) != width) or "".join(cells[width:]).strip():
                fault = f"has {len(cells)} cells where the table has {width}"
                raise BadInput(f"line {at} of {source} {fault}: {quoted(' '.join(cells))}")
            cells = (cells + [""] * width)[:width]
        if width == 1 and previous:  # in a lone column, a blank line is an empty cell
            block += [""] * (at - 1 - previous)
            lines.extend(range(previous + 1, at))
        lines.append(previous := at)
        block += cells
        if len(lines) * width > MAX_CELLS:
            raise BadInput(f"{source} has more than {MAX_CELLS:,} cells, the limit")
        if len(block) > _BLOCK:
            blocks.append(np.array(block, dtype=TEXT))
            block = []
    if not lines:
        raise BadInput(f"{source} has a header and no rows")
    table = np.concatenate([*blocks, np.array(block, dtype=TEXT)]).reshape(-1, width)
    return table, np.array(lines), comments

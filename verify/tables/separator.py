"""How the lines of a text file divide into cells, judged from the first of them."""

import csv
import re
from collections.abc import Iterable, Iterator
from statistics import mode

from verify.errors import BadInput
from verify.tables.cells import is_number, is_word, quoted, resembles_number

Row = tuple[int, list[str]]  # a line number and its cells

SPACES, GAPS, LONE = UNMARKED = "spaces", "gaps of two spaces", "none"

_BETWEEN_SPACES = re.compile(r'"((?:[^"]|"")*)"(?!\S)|([^ \t\r\n]+)')
_STUCK = re.compile(r'^[-+\d.]+(,$|[,;|\t])|[,;|\t][-+\d.]+$|^[-+\d.]+ [-+\d. ]+$|^"|"$')
_CANNOT_BE_TWO = re.compile(r"(^|\s)[−-]0,|,0\d|,\d+[eE]")


def split(lines: Iterable[str], separator: str, source: str = "") -> Iterator[Row]:
    """Numbered rows of cells. Given the `source`, a stray quotation mark is refused."""
    if separator in UNMARKED:
        for at, line in enumerate(map(str.strip, lines), 1):
            if separator == SPACES:
                yield at, [a.replace('""', '"') or b for a, b in _BETWEEN_SPACES.findall(line)]
            elif separator == GAPS:
                yield at, re.split(r"\s{2,}", line)
            else:  # pandas writes a missing value as "", which is a row even at the end
                yield at, ["NA" if line == '""' else line.strip('"')]
        return
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=bool(source))
    end = 0
    try:
        for cells in reader:
            if reader.line_num > end + 1 and _holds_a_row(cells, separator):
                raise csv.Error
            yield end + 1, [cell.strip() for cell in cells] if separator == "|" else cells
            end = reader.line_num
    except csv.Error:
        raise BadInput(f"line {end + 1} of {source} has a stray quotation mark") from None


def _holds_a_row(cells: list[str], separator: str) -> bool:
    """Whether the cells that span lines have swallowed a row's separators, and a number."""
    parts = "".join(cell for cell in cells if "\n" in cell).split(separator)
    return len(parts) >= len(cells) and any(map(is_number, "\n".join(parts).split("\n")))


def find_separator(sample: list[str], decimal: str, source: str) -> str:
    """The separator under which the most lines have one shape, with numbers in it."""
    lines = [line for line in sample if not re.match(r"\s*#(\s|$)", line)] or sample
    fits = {separator: _fit(lines, separator) for separator in (*"\t;|,", *UNMARKED)}
    best, *rivals = (separator for separator in fits if fits[separator] == max(fits.values()))
    commas = [line.strip() for line in lines if re.search(r"\d,\d", line)]
    if best != "," or not rivals or not commas or decimal == "." or "." in "".join(commas):
        return best
    if decimal == "," or any(map(_CANNOT_BE_TWO.search, commas)):
        return rivals[0]
    raise BadInput(
        f"{source} is ambiguous: {quoted(commas[0])} may have a decimal comma (--decimal comma), "
        "or a comma between two columns (--decimal point)"
    )


def _fit(lines: list[str], separator: str) -> float:
    """A point for each row of the usual width, and for a header. A stuck cell halves it."""
    rows = [cells for line in lines for _, cells in split([line], separator)]
    numeric = [index for index, cells in enumerate(rows) if any(map(resembles_number, cells))]
    width = mode(len(rows[index]) for index in reversed(numeric or [-1]))
    if not numeric or (width == 1) != (separator == LONE):
        return 0.1 * (width > 1 and separator not in UNMARKED)
    start = next(index for index in numeric if len(rows[index]) == width)
    body = [row for row in rows[start:] if len(row) == width and (row[1:] or not is_word(row[0]))]
    points = sum(0.5 if any(map(_is_stuck, row)) else 1 for row in body)
    header = rows[start - 1] if start else []
    if separator in UNMARKED and re.search(r",(?! \D.* )", " ".join(header)):
        return points - sum("," in "".join(row) for row in body)  # the header divides at commas
    numbered = [row[0] for row in body[:3]] in (["1", "2", "3"], ["0", "1", "2"])
    return points + (len(header) == width or (len(header) == width - 1 > 0 and numbered))


def _is_stuck(cell: str) -> bool:
    """Whether another separator would free a number from the cell, or match its quotation mark."""
    return bool(_STUCK.search(cell)) and (is_word(cell) or cell.endswith(","))

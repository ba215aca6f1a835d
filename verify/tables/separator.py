"""How the lines of a text file divide into cells, judged from the first of them."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from verify.errors import BadInput
from verify.tables.cells import as_digits, is_missing, is_number, is_word, quoted

Row = tuple[int, list[str]]  # a line number and its cells

SPACES, GAPS, LONE = "spaces", "gaps of two spaces", "none"

_BETWEEN_SPACES = re.compile(r'"((?:[^"]|"")*)"(?!\S)|([^ \t\r\n]+)')
_DECIMAL_COMMA = re.compile(r"[+−-]?[\d.]*\d,\d+(?:[eE][+-]?\d+)?")
_CANNOT_BE_TWO = re.compile(r"^[−-]0,|,0\d|,\d+[eE]")


def split(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """Numbered rows of cells."""
    if separator == SPACES:
        for at, line in enumerate(lines, 1):
            yield at, [a.replace('""', '"') or b for a, b in _BETWEEN_SPACES.findall(line)]
    elif separator == GAPS:
        for at, line in enumerate(lines, 1):
            yield at, re.split(r"\s{2,}", line.strip())
    elif separator == LONE:
        for at, line in enumerate(lines, 1):
            yield at, [line.strip().strip('"')]
    else:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        end = 0
        for cells in reader:
            start, end = end + 1, reader.line_num
            if end > start and any(cell.count("\n") > 50 for cell in cells):
                raise csv.Error(f"a quotation mark on line {start} is never closed")
            yield start, cells


def find_separator(sample: list[str], source: str) -> str:
    """The separator under which most lines are several cells, a number among them."""
    lines = [line for line in sample if line.strip() and not line.lstrip().startswith("#")]
    for separator in "\t;|":
        if _divides(lines, separator) and not _padded_with_tabs(lines, separator):
            return separator
    values = [line.strip() for line in lines if not is_word(line.strip().strip('"'))]
    if values and _is_lone(lines, values, source):
        return LONE
    if _divides(lines, ",") and _numeric_lines(lines, ",") >= _numeric_lines(lines, SPACES):
        return ","
    if _divides(lines, GAPS) and _ragged(lines, GAPS) < _ragged(lines, SPACES):
        return GAPS
    if _divides(lines, SPACES):
        return SPACES
    return next((mark for mark in "\t;," if lines and mark in lines[-1]), LONE)


def _data(lines: list[str], separator: str) -> list[list[str]]:
    return [cells for _, cells in split(lines, separator) if any(map(is_number, cells))]


def _divides(lines: list[str], separator: str) -> bool:
    several = sum(len(cells) > 1 for cells in _data(lines, separator))
    holding_digits = sum(any(map(str.isdigit, line)) for line in lines[1:])
    return several > 0 and 2 * several >= holding_digits


def _numeric_lines(lines: list[str], separator: str) -> int:
    """How many lines are numbers throughout. It tells `1,5  2,25` from `1.5, 2.25`."""
    return sum(
        not any(is_word(cell) or cell.endswith(",") or " " in cell.strip() for cell in cells)
        for cells in _data(lines, separator)
        if len(cells) > 1
    )


def _ragged(lines: list[str], separator: str) -> int:
    """How many lines have another number of cells than most, or two numbers in one cell."""
    rows = [cells for _, cells in split(lines, separator)]
    width = Counter(map(len, rows)).most_common(1)[0][0]
    return sum(
        len(cells) != width
        or any(" " in cell and all(map(is_number, cell.split())) for cell in cells)
        for cells in rows
    )


def _padded_with_tabs(lines: list[str], separator: str) -> bool:
    """Whether runs of tabs only align the columns, so that they do not stand for empty cells."""
    return (
        separator == "\t"
        and len({line.count("\t") for line in lines}) > 1
        and len({len(line.split()) for line in lines}) == 1
    )


def _is_lone(lines: list[str], values: list[str], source: str) -> bool:
    """Whether this is one column of numbers. `1,5` may also be two columns of whole numbers."""
    above = lines[: [line.strip() for line in lines].index(values[0])]
    if 2 * len(values) < len(lines) - len(above):
        return False
    if any(all(map(is_number, re.split(r"[,\s]+", line.strip()))) for line in above):
        return False  # several numbers in a row are not a title
    if all(re.fullmatch(r"[+-]?\d+ [\d. ]+", value) for value in values):
        return False
    commas = [value for value in values if "," in value and not value.startswith('"')]
    if not commas:
        return True
    if above and re.search(r",(?! \D.* )", above[-1]):
        return False  # the header names several columns
    if any(map(_CANNOT_BE_TWO.search, commas)):
        return all(as_digits(value, ",") is not None for value in commas)
    if any("," not in value and not is_missing(value) for value in values):
        return True
    if not all(map(_DECIMAL_COMMA.fullmatch, commas)) or "." in "".join(commas):
        return False
    row_names = all(value.startswith(f"{row},") for row, value in enumerate(commas, 1))
    if above and not (row_names and len(commas) > 2):
        return True
    raise BadInput(
        f"{source} is ambiguous: {quoted(commas[0])} may be one number with a decimal comma, or "
        "two columns. Use decimal points, or put a header above that names every column"
    )

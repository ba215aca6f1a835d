"""What one cell can hold: a number, a missing value, or a word."""

import re

MISSING = frozenset(
    {"", "na", "nan", "-nan", "n/a", "n.a.", "#n/a", "#na", "<na>", "null", "none", "missing"}
    | {".", "-", "–", "—"}
)
UNSAVED = "#UNSAVED!"  # stands for a workbook's formula that was saved without its value
ERROR = re.compile(r"#[A-Z/0]+[!?]|##+")  # what a spreadsheet shows in place of a number

# Minus signs, spaces and infinities as word processors and spreadsheets set them.
_PLAIN = str.maketrans(dict(zip("−–\u00a0\u202f\u2009∞", [*"--   ", "inf"], strict=True)))
_ADORNED = re.compile(
    r"(?!\d\d?\.\d\d?\.\d{4})"  # 31.12.2020 is a date
    r"(?:USD|EUR|GBP|CHF)?[-−+<>≤≥~≈$€£¥(\[ ]*[\d.,]{0,40}\d([eE][-+]?\d+)?"
    r"(\s*([%‰$€£¥*)\]-]+|[±(].*)|(\s|[.,]\d+)[^\W\d]{1,3})?"
)


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands}][0-9]{{3}})+)"
    digits = rf"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    return re.compile(rf"[+-]?(?:{digits}(?:e[+-]?[0-9]+)?|inf|infinity)", re.IGNORECASE)


_NUMBER = {".": _pattern(".", ", '"), ",": _pattern(",", ". '")}
_CANONICAL = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


def as_digits(cell: str, mark: str) -> str | None:
    """The cell's digits as Python writes them, if it is a number with this decimal mark."""
    text = cell.translate(_PLAIN).strip()
    return text.translate(_CANONICAL[mark]) if _NUMBER[mark].fullmatch(text) else None


def marks_of(cell: str) -> str:
    """The decimal marks with which the cell is a number: 1,5 has one, and 1,500 has both."""
    return "".join(mark for mark in ".," if as_digits(cell, mark) is not None)


def is_number(cell: str) -> bool:
    return bool(marks_of(cell))


def resembles_number(cell: str) -> bool:
    """A number, or what was meant as one: 1.2%, <0.01, $5, (3.1), 4 kg, #DIV/0!."""
    return is_number(cell) or bool(_ADORNED.fullmatch(cell.strip()) or ERROR.fullmatch(cell))


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def is_word(cell: str) -> bool:
    return not is_missing(cell) and not is_number(cell)


def key(name: str) -> str:
    """A column's name without what people vary: case, spaces, dots, hyphens and underscores."""
    return re.sub(r"[\s._-]", "", name).casefold()


def quoted(cell: str) -> str:
    """A cell, short enough to quote in a message."""
    return repr(cell if len(cell) <= 40 else cell[:37] + "...")

"""Where the header and the data are among a file's first rows."""

import re
from collections import Counter
from typing import NamedTuple

from verify.tables.cells import is_missing, is_number, is_word, key
from verify.tables.separator import Row

# Between a title, a header and a row of words that are alike in shape, these names decide.
_USUAL_NAMES = frozenset(
    {"x", "y", "z", "zscore", "zscores", "value", "values", "score", "estimate", "se", "count"}
    | {"counts", "theta", "density", "logdensity", "rule"}
)
_LABEL_NAMES = frozenset({"id", "name", "label", "gene", "unit", "item"})
_RULE = re.compile(r"[-=_+:|─ ]*[-=_─]{3}[-=_+:|─ ]*|```\w*")
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A|#+$")


class Layout(NamedTuple):
    """The shape of a table. The data are the rows after line `top`."""

    width: int
    numeric: tuple[int, ...]
    names: tuple[str, ...] | None
    top: int

    def is_comment(self, cells: list[str]) -> bool:
        """A row that starts with #, unless it is data under a label such as #1; or a drawn line."""
        labelled = 0 not in self.numeric and len(cells) == self.width and _is_data(cells, self)
        return _is_remark(cells) and not labelled


def _is_remark(cells: list[str]) -> bool:
    first = cells[0].strip()
    if first.startswith("#"):
        return first == "#" or not _SPREADSHEET_ERROR.match(first)
    return bool(_RULE.fullmatch("".join(cells)))


def find_layout(sample: list[Row]) -> Layout:
    """The layout that a file's first rows show."""
    filled = [(at, [cell.strip() for cell in cells]) for at, cells in sample if any(cells)]
    rows = [row for row in filled if not _is_remark(row[1])]
    body = [cells for _, cells in rows if any(map(is_number, cells))]
    if not body:
        body = [cells for _, cells in filled if any(map(is_number, cells[1:]))]
    if not body:  # no numbers: the first row is the header, and the reader names what is wrong
        at, cells = rows[0] if rows else (0, [""])
        return Layout(len(cells), (), tuple(cells), at)
    width = Counter(map(len, reversed(body))).most_common(1)[0][0]
    columns = zip(*(cells for cells in body if len(cells) == width), strict=True)
    numeric = tuple(
        index
        for index, cells in enumerate(columns)
        if sum(map(is_number, cells)) >= max(1, sum(map(is_word, cells)))
    )
    shape = Layout(width, numeric, None, 0)
    data = (at for at, cells in filled if _is_data(cells, shape) and not shape.is_comment(cells))
    first = next(data, filled[-1][0])
    above = [row for row in filled if row[0] < first]
    header = _header([row for row in above if not _is_remark(row[1])], shape)
    if header is None:
        header = _header([(at, _uncommented(cells)) for at, cells in above[-1:]], shape, True)
    if header is None:  # a column may be named by a number, as in gene,2020
        full = (row for row in rows[:1] if len(row[1]) == width)
        header = next((row for row in full if key(row[1][0]) in _LABEL_NAMES), None)
    if header is None:
        # A row with numbers and a stray word is data: it must be refused, not skipped as a title.
        faulty = (at for at, cells in rows if len(cells) == width and _resembles_data(cells, shape))
        return Layout(width, numeric, None, min(first, next(faulty, first)) - 1)
    at, names = header
    if len(names) == width - 1 and any(len(cells) == width and cells[-1] for cells in body):
        names = ["", *names]  # R's write.table has no name above the row names
    return Layout(max(width, len(names)), numeric, (*names, *[""] * (width - len(names))), at)


def _is_data(cells: list[str], shape: Layout) -> bool:
    values = [cells[index] for index in shape.numeric if index < len(cells)]
    return any(map(is_number, values)) and not any(map(is_word, values))


def _resembles_data(cells: list[str], shape: Layout) -> bool:
    values = [cells[index] for index in shape.numeric]
    return any(not re.search(r"[^\W\d]{2}|^[^\W\d]", cell) or is_missing(cell) for cell in values)


def _uncommented(cells: list[str]) -> list[str]:
    """numpy writes its header as a comment."""
    first = cells[0].lstrip("# ")
    return [first, *cells[1:]] if first else cells[1:]


def _header(above: list[Row], shape: Layout, commented: bool = False) -> Row | None:
    """The row that names the columns: the last that could, unless an earlier one is likelier."""
    fitting = [row for row in above if _could_name(row[1], shape)]
    if commented:
        return next((row for row in fitting if _is_terse(row[1]) and len(row[1]) > 1), None)
    if not fitting:
        return None
    known = [row for row in fitting if any(key(name) in _USUAL_NAMES for name in row[1])]
    if known:
        return max(reversed(known), key=lambda row: sum(key(n) in _USUAL_NAMES for n in row[1]))
    # One word directly above another in a lone column: the lower may be a faulty value.
    while len(fitting) > 1 and shape.width == 1:
        if fitting[-2][0] != fitting[-1][0] - 1 or not _is_terse(fitting[-2][1]):
            break
        fitting.pop()
    return fitting[-1]


def _is_terse(names: list[str]) -> bool:
    return not any(" " in name for name in names)


def _could_name(cells: list[str], shape: Layout) -> bool:
    """Whether every numeric column, but for row names, has a word above it."""
    if not max(1, shape.width - 1) <= len(cells) <= shape.width + 2:
        return False
    choices = [cells, ["", *cells]] if len(cells) == shape.width - 1 else [cells]
    needed = [index for index in shape.numeric if index > 0] or [0 if cells[0] else shape.width - 1]
    return any(
        all(index < len(names) and is_word(names[index]) for index in needed)
        and any(re.search(r"[^\W\d]", names[index]) for index in needed)
        and not is_number(names[0])
        for names in choices
    )

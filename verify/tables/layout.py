"""Which rows of a file are the header, the data, and neither."""

import re
from itertools import dropwhile
from statistics import mode
from typing import NamedTuple

from verify.errors import BadInput
from verify.tables.cells import ERROR, is_missing, is_number, is_word, key, quoted, resembles_number
from verify.tables.separator import Row

_LABELS = {"id", "name", "label", "gene", "unit", "item"}
_NAMES = _LABELS | {"x", "y", "z", "zscore", "score", "value", "values", "estimate", "effect", "se"}
_NAMES |= {"zscores", "count", "counts", "theta", "density", "logdensity", "rule"}
_YEAR = re.compile(r"(19|20)\d\d")
_RULE = re.compile(r"[-=_+:|─ ]*[-=_─]{3}[-=_+:|─ ]*|```\w*")


class Layout(NamedTuple):
    """The shape of a table. The data are the rows after line `top`, which holds the `names`."""

    width: int
    numeric: tuple[int, ...] = ()
    names: tuple[str, ...] | None = None
    top: int = 0

    def values(self, cells: list[str]) -> list[str]:
        return [cells[index] for index in self.numeric if index < len(cells)]

    def is_data(self, cells: list[str]) -> bool:
        values = [cell for cell in self.values(cells) if not is_missing(cell)]
        return len(cells) >= self.width and bool(values) and all(map(resembles_number, values))

    def is_comment(self, cells: list[str]) -> bool:
        """A drawn line, or a row that starts with #, unless that is a label such as #1."""
        first = cells[0].strip()
        if not first.startswith("#") or is_missing(first) or ERROR.fullmatch(first):
            return bool(_RULE.fullmatch("".join(cells)))
        labelled = len(cells) == self.width and self.numeric[:1] > (0,) and first[1:2].strip()
        return not labelled or all(map(is_word, self.values(cells)))

    def could_name(self, cells: list[str]) -> bool:
        """Whether the columns of numbers have words above them, or some have a year, 2.5% or Na."""
        cells = [""] * (len(cells) == self.width - 1) + cells
        names = self.values(cells)[self.numeric[:1] == (0,) and not cells[0] :] or cells[-1:]
        words = "".join(name for name in names if is_word(name) and not resembles_number(name))
        numbers = any(is_number(name) and not _YEAR.fullmatch(name) for name in names)
        filled = len(cells) >= self.width and (all(names) or 2 * cells.count("") < len(cells))
        return filled and not numbers and bool(re.search(r"[^\W\d]", words))


def find_layout(sample: list[Row], header: int | None, separator: str, source: str) -> Layout:
    """The layout that a file's first filled rows show. `header` is its line, or 0 for none."""
    rows = [(at, [cell.strip() for cell in cells]) for at, cells in sample]
    below = [cells for at, cells in rows if at > (header or 0)]
    plain = [cells for cells in below if not Layout(0).is_comment(cells)]
    body = [cells for cells in plain if any(map(resembles_number, cells))]
    body = body or [cells for cells in below if any(map(is_number, cells[1:]))] or [rows[-1][1]]
    width = mode(map(len, reversed(body)))
    columns = enumerate(zip(*(cells for cells in body if len(cells) == width), strict=True))
    shape = Layout(width, tuple(index for index, cells in columns if are_numbers(list(cells))))
    at = _header(rows, shape, source) if header is None else header
    if not at:  # a full row is data even if it is faulty, and a shorter one is a title
        full = (at for at, cells in rows if len(cells) >= width and any(shape.values(cells)))
        return shape._replace(top=next(full, 1) - 1)
    if not (names := dict(rows).get(at)):
        raise BadInput(f"--header: line {at} is not among the first filled lines of {source}")
    if shape.is_comment(names) and (len(names) > width or names[0].startswith("# ")):
        names = _uncommented(names)
    if len(names) == width - 1 and any(len(cells) == width and cells[-1] for cells in body):
        if header is None and not _has_row_names(names, body, shape, separator):
            raise BadInput(
                f"the rows of {source} have one more cell than line {at}. It may be a header over "
                f"row names (--header {at}), or a title (--header 0). Else mend the separators"
            )
        names = ["", *names]
    return Layout(max(width, len(names)), shape.numeric, (*names, *[""] * (width - len(names))), at)


def are_numbers(cells: list[str]) -> bool:
    """Whether at least half of the filled cells are meant as numbers."""
    kinds = [resembles_number(cell) for cell in cells if not is_missing(cell)]
    return bool(kinds) and 2 * sum(kinds) >= len(kinds)


def _has_row_names(names: list[str], body: list[list[str]], shape: Layout, separator: str) -> bool:
    """R's write.table has no name above them. They are distinct, and every row is full."""
    rows = list(dropwhile(lambda cells: len(cells) != shape.width, body))
    first = {row[0] for row in rows if len(row) == shape.width}
    values = any(is_number(cell) and not cell.isdigit() for cell in first)
    displaced = key(names[0]) in _LABELS and shape.numeric[:1] == (1,)
    cut = separator == "," and all(re.search(r",-?\d+,\d+$", ",".join(row)) for row in rows)
    return len(first) == len(rows) and not (values or displaced or cut)


def _uncommented(cells: list[str]) -> list[str]:
    return [first, *cells[1:]] if (first := cells[0].lstrip("# ")) else cells[1:]


def _header(rows: list[Row], shape: Layout, source: str) -> int:
    """The line that names the columns, or 0. Where two readings are likely, neither is taken."""
    plain = [row for row in rows if not shape.is_comment(row[1])] or rows
    first = next((at for at, cells in plain if shape.is_data(cells)), rows[-1][0] + 1)
    fitting = [row for row in plain if row[0] < first and shape.could_name(row[1])]
    if len(fitting) > 1 and shape.numeric:
        return _lower_of(fitting, shape, fitting[-1][0] - 1 not in dict(rows), source)
    for at, cells in [row for row in rows if row[0] < first][-1:]:  # numpy's header is a comment
        names = cells if cells[0] == "#" and len(cells) == shape.width else _uncommented(cells)
        if len(names) == shape.width > 1 and shape.could_name(names) and " " not in "".join(names):
            fitting.append((at, names))
    return fitting[0][0] if fitting else _numbers_as_names(plain, shape, source)


def _lower_of(fitting: list[Row], shape: Layout, after_a_gap: bool, source: str) -> int:
    """The last of several rows of words, if it is clear that those above it are titles."""
    (top, title), (last, words) = fitting[0], fitting[-1]
    usual = [sum(key(name) in _NAMES for name in shape.values(cells)) for _, cells in fitting]
    if usual[-1] > max(usual[:-1]) or (after_a_gap and not _NAMES & set(map(key, title))):
        return last
    cell = quoted((shape.values(words) or words)[0])
    raise BadInput(
        f"row {len(fitting) - 1} (line {last}) of {source} has {cell}, "
        f"which is not a number (--header {top}). Or that line is the header (--header {last})"
    )


def _numbers_as_names(rows: list[Row], shape: Layout, source: str) -> int:
    """The first line, if it is a header such as `gene,2020` or pandas' `,0`. Otherwise 0."""
    (at, cells), *rest = [row for row in rows if len(row[1]) == shape.width] or rows
    names = [cell for cell in shape.values(cells) if cell]
    later = [cell for _, row in rest for cell in shape.values(row) if is_number(cell)]
    if not (names and later):
        return 0
    counted = names == [str(index) for index in range(len(names))]
    dated = all(map(_YEAR.fullmatch, names)) and not any(map(_YEAR.fullmatch, later))
    labelled = key(cells[0]) in {*_LABELS, "table"} and all(row[0] != cells[0] for _, row in rest)
    named = dated or not all(map(is_number, names))
    if (labelled and named) or (counted and (labelled or not cells[0])):
        return at
    # Counts often start with a 0, but then others are 0 or 1.
    among_counts = all(map(str.isdigit, later)) and {"0", "1"} & set(later)
    if labelled or dated or (counted and not among_counts):
        both = f"may be the header (--header {at}), or the first row of data (--header 0)"
        raise BadInput(f"line {at} of {source}, {quoted(','.join(cells))}, {both}")
    return 0

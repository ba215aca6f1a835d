"""Which rows of a file are the header, the data, and neither."""

import re
from statistics import mode
from typing import NamedTuple

from verify.errors import BadInput
from verify.tables.cells import ERROR, is_missing, is_number, is_word, key, quoted, resembles_number
from verify.tables.separator import Row

_NAME = re.compile(
    r"[xyz]|z?(score|value)s?|estimate|effect|se|counts?|theta|(log)?density|rule"
    r"|(?P<label>id|name|label|gene|unit|item)"
)
_RULE = re.compile(r"[-=_+:|─ ]*[-=_─]{3}[-=_+:|─ ]*|```\w*")


class Layout(NamedTuple):
    """The shape of a table. The data are the rows after line `top`, which holds the `names`."""

    width: int
    numeric: tuple[int, ...] = ()
    names: tuple[str, ...] | None = None
    top: int = 0

    def values(self, cells: list[str]) -> list[str]:
        return [cells[index] for index in self.numeric if index < len(cells)]

    def is_comment(self, cells: list[str]) -> bool:
        """A drawn line, or a row that starts with #, unless that is a label such as #1."""
        first = cells[0].strip()
        if not first.startswith("#") or is_missing(first) or ERROR.fullmatch(first):
            return bool(_RULE.fullmatch("".join(cells)))
        labelled = len(cells) == self.width and self.numeric[:1] > (0,) and first[1:2].strip()
        return not labelled or all(map(is_word, self.values(cells)))

    def could_name(self, cells: list[str]) -> bool:
        """Whether every column of numbers, but for row names, has a word above it."""
        cells = [""] * (len(cells) == self.width - 1) + cells
        names = self.values(cells)[self.numeric[:1] == (0,) and not cells[0] :] or cells[-1:]
        words = all(is_word(name) and not resembles_number(name) for name in names)
        return len(cells) >= self.width and words and bool(re.search(r"[^\W\d]", "".join(names)))


def find_layout(sample: list[Row], header: int | None, source: str) -> Layout:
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
    if not at:  # a row of the table's width is data even if it is faulty, and others are titles
        full = (at for at, cells in rows if len(cells) == width and any(shape.values(cells)))
        return shape._replace(top=next(full, 1) - 1)
    if not (names := dict(rows).get(at)):
        raise BadInput(f"--header: line {at} is not among the first filled lines of {source}")
    if shape.is_comment(names) and (len(names) > width or names[0].startswith("# ")):
        names = _uncommented(names)
    if len(names) == width - 1 and any(len(cells) == width and cells[-1] for cells in body):
        names = ["", *names]  # R's write.table has no name above the row names
    return Layout(max(width, len(names)), shape.numeric, (*names, *[""] * (width - len(names))), at)


def are_numbers(cells: list[str]) -> bool:
    """Whether at least half of the filled cells are meant as numbers."""
    kinds = [resembles_number(cell) for cell in cells if not is_missing(cell)]
    return bool(kinds) and 2 * sum(kinds) >= len(kinds)


def _uncommented(cells: list[str]) -> list[str]:
    return [first, *cells[1:]] if (first := cells[0].lstrip("# ")) else cells[1:]


def _header(rows: list[Row], shape: Layout, source: str) -> int:
    """The line that names the columns, or 0. Where two readings are likely, neither is taken."""
    plain = [row for row in rows if not shape.is_comment(row[1])] or rows
    first = next((at for at, cells in plain if _is_data(cells, shape)), rows[-1][0] + 1)
    fitting = [row for row in plain if row[0] < first and shape.could_name(row[1])]
    if fitting:
        (upper, names), (lower, words) = fitting[-2:][0], fitting[-1]
        known = [sum(bool(_NAME.fullmatch(key(n))) for n in shape.values(r)) for _, r in fitting]
        apart = lower - 1 not in dict(rows) and not any(_NAME.fullmatch(key(n)) for n in names)
        if upper == lower or not shape.numeric or known[-1] > max(known[:-1]) or apart:
            return lower if shape.numeric else fitting[0][0]
        top, cell = fitting[0][0], quoted((shape.values(words) or words)[-1])
        raise BadInput(
            f"row {len(fitting) - 1} (line {lower}) of {source} has {cell}, which is not a number, "
            f"if line {top} is the header (--header {top}). Or it is the header (--header {lower})"
        )
    for at, comment in [row for row in rows if row[0] < first][-1:]:  # numpy's header, or BED's
        names = _uncommented(comment)
        if len(names) == shape.width > 1 and shape.could_name(names) and " " not in "".join(names):
            return at
    return _numbers_as_names([row for row in plain if len(row[1]) == shape.width], shape, source)


def _is_data(cells: list[str], shape: Layout) -> bool:
    values = [cell for cell in shape.values(cells) if not is_missing(cell)]
    return len(cells) >= shape.width and bool(values) and all(map(resembles_number, values))


def _numbers_as_names(rows: list[Row], shape: Layout, source: str) -> int:
    """The first line, if it is a header such as `gene,2020` or pandas' `,0`. Otherwise 0."""
    if len(rows) < 2:
        return 0
    at, cells = rows[0]
    values = [cell for cell in shape.values(cells) if cell]
    counted = bool(values) and values == [str(index) for index in range(len(values))]
    if ((name := _NAME.fullmatch(key(cells[0]))) and name["label"]) or (counted and not cells[0]):
        return at
    later = [cell for _, row in rows[1:] for cell in shape.values(row)]
    years = [bool(re.fullmatch(r"(19|20)\d\d", cell)) for cell in values + later]
    dated = bool(values) and all(years[: len(values)]) and not any(years[len(values) :])
    if dated or (counted and any(is_number(cell) and not cell.isdigit() for cell in later)):
        raise BadInput(
            f"line {at} of {source}, {quoted(','.join(cells))}, may be the header "
            f"(--header {at}) or the first row of data (--header 0)"
        )
    return 0

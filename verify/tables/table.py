"""A table of text cells, and the choice and reading of its columns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.errors import BadInput
from verify.tables.cells import MISSING, as_digits, is_missing, is_number, key, quoted

Texts = NDArray[Any]
TEXT = np.dtypes.StringDType()

_BLOCK = 50_000  # cells converted at a time, which bounds the working memory
_ROW_NAMES = ("", "unnamed:0", "rownames", "index")


@dataclass(frozen=True, eq=False)
class Column:
    """One column. Its cells stay text, since the printed digits say how exact a value is."""

    name: str
    cells: Texts
    source: str
    lines: NDArray[np.int32]
    decimal_comma: bool = False  # whether the rest of the file shows that commas are decimal

    def place(self, row: int) -> str:
        """Where the cell of this index is, for a message."""
        return f"row {row + 1} (line {self.lines[row]}) of {self.source}"

    def is_numeric(self) -> bool:
        """Whether at least half of the filled cells are numbers, judged on a spread of them."""
        filled = np.flatnonzero(~np.isin(self.cells, np.array(["", "NA"], dtype=TEXT)))
        spread = self.cells[filled[:: 1 + len(filled) // 1000]].tolist()
        kinds = [is_number(cell) for cell in spread if not is_missing(cell)]
        return bool(kinds) and 2 * sum(kinds) >= len(kinds)

    def numbers(self, infinite: bool = False) -> NDArray[np.float64]:
        """The values, with NaN where one is missing. A word is refused, and so is Inf if asked."""
        values = np.concatenate([block.astype(np.float64) for block in self._blocks()])
        if not infinite and np.isinf(values).any():
            raise self._refusal(int(np.argmax(np.isinf(values))), "is not a finite number")
        return values

    def digits(self) -> list[str]:
        """The values as printed, but with a decimal point and a plain minus; "nan" if missing."""
        return [cell for block in self._blocks() for cell in block.tolist()]

    def _blocks(self) -> Iterator[Texts]:
        mark = self._decimal_mark()
        for start in range(0, len(self.cells), _BLOCK):
            block = self.cells[start : start + _BLOCK]
            if mark == "." and _all_plain(block):
                yield block
            else:
                cells = enumerate(block.tolist(), start)
                yield np.array([self._digits(row, cell, mark) for row, cell in cells], dtype=TEXT)

    def _digits(self, row: int, cell: str, mark: str) -> str:
        if cell.lower() in MISSING:
            return "nan"
        if (digits := as_digits(cell, mark)) is not None:
            return digits
        if is_number(cell):
            raise self._refusal(row, f"does not use the column's decimal mark, {mark!r}")
        raise self._refusal(row, "is not a number")

    def _decimal_mark(self) -> str:
        """The mark that the first telling cell shows: 1,5 and 1.5 tell, 1,500 and 1.500 do not."""
        commas = np.strings.find(self.cells, ",") >= 0
        if not commas.any() and not self.decimal_comma:
            return "."
        doubtful = None
        for row in np.flatnonzero(commas | (np.strings.find(self.cells, ".") >= 0)):
            marks = [mark for mark in ".," if as_digits(self.cells[row], mark) is not None]
            if len(marks) == 1:
                return marks[0]
            if marks and doubtful is None:
                doubtful = int(row)
        if doubtful is None:
            return "."
        if self.decimal_comma and commas[doubtful]:
            return ","
        raise self._refusal(
            doubtful,
            "is ambiguous: the mark may be decimal or separate thousands. "
            "Save the numbers with a decimal point and no thousands separator",
        )

    def _refusal(self, row: int, fault: str) -> BadInput:
        cell = quoted(self.cells[row])
        return BadInput(f"{self.place(row)}: {cell} in column {quoted(self.name)} {fault}")


def _all_plain(block: Texts) -> bool:
    """Whether numpy reads every cell. It also takes 1_0 for ten, which no table means."""
    try:
        block.astype(np.float64)
    except ValueError:
        return False
    return not (np.strings.find(block, "_") >= 0).any()


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length. Without a header they are named V1, V2, ..., as in R."""

    columns: tuple[Column, ...]
    source: str
    path: Path | None
    has_header: bool

    def __len__(self) -> int:
        return len(self.columns[0].cells)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def numeric(self) -> list[Column]:
        """The columns of numbers, without the row names that R and pandas put first."""
        found = [column for column in self.columns if column.is_numeric()]
        if len(found) > 1 and found[0] is self.columns[0] and key(found[0].name) in _ROW_NAMES:
            return found[1:]
        return found

    def find(self, *names: str) -> Column | None:
        """The column with the first of these names that occurs, in any case and spacing."""
        for name in names:
            alike = [column for column in self.columns if key(column.name) == key(name)]
            matches = [column for column in alike if column.name == name.strip()] or alike
            if len(matches) > 1:
                raise BadInput(
                    f"{self.source} has {len(matches)} columns named {quoted(name)}. Rename one"
                )
            if matches:
                return matches[0]
        return None

    def column(
        self, name: str | None, option: str = "--column", besides: Iterable[Column | None] = ()
    ) -> Column:
        """The named column or, given no name, the only numeric one that is not in `besides`."""
        if name is not None:
            if (found := self.find(name)) is None:
                raise BadInput(
                    f"{self.source} has no column {quoted(name)} ({option}). "
                    f"Its columns are {listed(self.columns)}"
                )
            return found
        taken = list(besides)
        free = [column for column in self.columns if column not in taken]
        numeric = [column for column in self.numeric() if column in free]
        if len(numeric) > 1:
            raise BadInput(
                f"{self.source} has several numeric columns: {listed(numeric)}. "
                f"Choose one with {option}"
            )
        if numeric and key(numeric[0].name) not in _ROW_NAMES:
            return numeric[0]
        named = [column for column in free if key(column.name) not in _ROW_NAMES]
        if len(named) == 1:  # reading it will name the cell that is at fault
            return named[0]
        if numeric:
            return numeric[0]
        raise BadInput(f"{self.source} has no column of numbers among {listed(free)}")


def listed(columns: Iterable[Column]) -> str:
    """Names for a message."""
    names = [quoted(column.name) for column in columns]
    return ", ".join(names[:30]) + (f" and {len(names) - 30} more" if len(names) > 30 else "")

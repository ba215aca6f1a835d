"""A table of text cells, and the choice and reading of its columns."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from verify.errors import BadInput
from verify.tables.cells import UNSAVED, as_digits, is_missing, is_number, key, marks_of, quoted
from verify.tables.layout import are_numbers

_IDENTIFIER = re.compile(
    r"(?i:(.*[ ._-])?id|row|no\.?|#|obs|rank|subject|year|month|week|day|hour|date)|.*[a-z]I[Dd]"
)


@dataclass(frozen=True, eq=False)
class Column:
    """One column. Its cells stay text, since the printed digits say how exact a value is."""

    name: str
    cells: np.ndarray
    source: str
    lines: NDArray[np.int32]
    chosen_mark: str = ""  # the decimal mark, if the user gave it
    usual_marks: str = "."  # those that the rest of the file shows

    def place(self, row: int) -> str:
        """Where the cell of this index is, for a message."""
        return f"row {row + 1} (line {self.lines[row]}) of {self.source}"

    def is_numeric(self) -> bool:
        """Whether the cells are meant as numbers, judged on a spread of them."""
        filled = np.flatnonzero((self.cells != "") & (self.cells != "NA"))
        return are_numbers(self.cells[filled[:: 1 + len(filled) // 1000]].tolist())

    def holds_row_names(self) -> bool:
        return key(self.name) in ("", "unnamed:0", "rownames", "index")

    def is_identifier(self) -> bool:
        """Whether the name says that the column tells the rows apart, as `id` and `year` do."""
        return self.holds_row_names() or bool(_IDENTIFIER.fullmatch(self.name))

    def numbers(self, infinite: bool = False) -> NDArray[np.float64]:
        """The values, with NaN where one is missing. A word is refused, and so is Inf if asked."""
        values = np.fromiter(map(float, self._printed()), float, len(self.cells))
        if not infinite and np.isinf(values).any():
            raise self._refusal(int(np.argmax(np.isinf(values))), "is not a finite number")
        return values

    def digits(self) -> list[str]:
        """The values as printed, but with a decimal point and a plain minus; "nan" if missing."""
        return list(self._printed())

    def _printed(self) -> Iterator[str]:
        mark = self.decimal_mark()
        plain = re.compile(rf"-?[0-9]+(?:[{mark}][0-9]+)?(?:[eE][-+][0-9]+)?").fullmatch
        for row, cell in enumerate(self.cells):
            yield cell.replace(",", ".") if plain(cell) else self._digits(row, mark)

    def _digits(self, row: int, mark: str) -> str:
        if digits := "nan" if is_missing(cell := self.cells[row]) else as_digits(cell, mark):
            return digits
        if is_number(cell):
            raise self._refusal(row, f"does not use the column's decimal mark, {mark!r}")
        unsaved = "is a formula that was saved without its value"
        raise self._refusal(row, unsaved if cell == UNSAVED else "is not a number")

    def decimal_mark(self) -> str:
        """The mark that the first telling cell shows: 1,5 and 1.5 tell, 1,500 and 1.500 do not."""
        commas = np.strings.find(self.cells, ",") >= 0
        if self.chosen_mark or (not commas.any() and self.usual_marks == "."):
            return self.chosen_mark or "."
        doubtful = []
        for row in np.flatnonzero(commas | (np.strings.find(self.cells, ".") >= 0)).tolist():
            if len(marks := marks_of(self.cells[row])) == 1:
                return marks
            doubtful += [row] if marks else []
        if doubtful and not (self.usual_marks == "," and commas[doubtful[0]]):
            own, other = ("comma", "point") if commas[doubtful[0]] else ("point", "comma")
            both = f"be decimal (--decimal {own}), or separate thousands (--decimal {other})"
            raise self._refusal(doubtful[0], f"is ambiguous: the {own} may {both}")
        return "," if doubtful else "."

    def _refusal(self, row: int, fault: str) -> BadInput:
        cell = quoted(self.cells[row])
        return BadInput(f"{self.place(row)}: {cell} in column {quoted(self.name)} {fault}")


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length. Without a header they are named V1, V2, ..., as in R."""

    columns: tuple[Column, ...]
    source: str
    path: str
    has_header: bool
    skipped: tuple[int, ...]  # the lines of titles, comments and summaries

    def __len__(self) -> int:
        return len(self.columns[0].cells)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def numeric(self) -> list[Column]:
        """The columns of numbers, without the row names that R and pandas put first."""
        found = [column for column in self.columns if column.is_numeric()]
        return [column for column in found if not column.holds_row_names()] or found

    def find(self, *names: str) -> Column | None:
        """The column with the first of these names that occurs, in any case and spacing."""
        for name in names:
            alike = [column for column in self.columns if key(column.name) == key(name)]
            matches = [column for column in alike if column.name == name.strip()] or alike
            if len(matches) > 1:
                raise BadInput(f"{self.source} has {len(matches)} columns named {quoted(name)}")
            if matches:
                return matches[0]
        return None

    def column(
        self, name: str | None, option: str = "--column", besides: Container[Column | None] = ()
    ) -> Column:
        """The named column or, given no name, the only numeric one that is not in `besides`."""
        if name is not None:
            if (found := self.find(name)) is None:
                known = f"Its columns are {listed(self.columns)}; --header LINE renames them"
                raise BadInput(f"{self.source} has no column {quoted(name)} ({option}). {known}")
            return found
        free = [column for column in self.columns if column not in besides]
        numeric = [column for column in self.numeric() if column in free]
        if len(numeric) > 1:
            fault = f"has several numeric columns: {listed(numeric)}"
            raise BadInput(f"{self.source} {fault}. Choose one with {option}")
        named = [column for column in free if not column.is_identifier()]
        if numeric and (numeric[0] in named or not named):
            return numeric[0]
        if len(named) == 1:  # reading it will name the cell that is at fault
            return named[0]
        raise BadInput(f"{self.source} has no column of values among {listed(free)}. Give {option}")


def listed(columns: Iterable[Column]) -> str:
    """Names for a message."""
    names = [quoted(column.name) for column in columns]
    return ", ".join(names[:30]) + (f" and {len(names) - 30} more" if len(names) > 30 else "")

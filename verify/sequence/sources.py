"""Where a truth comes from: a named example, a file of coefficients, or a formula."""

import os
import re
from dataclasses import replace
from typing import Any

import numpy as np

from verify.errors import BadInput
from verify.sequence.formula import from_formula
from verify.sequence.truth import Array, Truth, from_coefficients
from verify.tables import Column, Table, read_table

EXAMPLES = {
    "self-similar": "j^(-1.5)",
    "deceptive": "piecewise(j == 1, 1, j < 100, 0, j^(-1.5))",
}


def names_a_file(text: str) -> bool:
    """Whether the text is standard input, a file that exists, or spelt like a table's name."""
    if text.strip().lower() in EXAMPLES:
        return False
    spelt = re.search(r"(?i)\.(csv|tsv|txt|dat|gz|xlsx(:.+)?)$", text)
    # Unlike Path.is_file, this does not fail on a formula that is too long for a file's name.
    return text == "-" or spelt is not None or os.path.isfile(text)  # noqa: PTH113


def read_truth(text: str, column: str | None = None, **reading: Any) -> Truth:
    """The truth that `--truth TEXT` means."""
    if names_a_file(text):
        return from_file(text, column, **reading)
    if column is not None or reading:
        raise BadInput(f"--{next(iter(reading), 'column')} needs a file as the truth")
    if (name := text.strip().lower()) in EXAMPLES:
        return replace(from_formula(EXAMPLES[name]), name=f"{name}, {EXAMPLES[name]}")
    return from_formula(text)


def from_file(path: str, column: str | None = None, **reading: Any) -> Truth:
    """A column of coefficients: θ_1, θ_2, ... in turn, or at the places that a column j gives."""
    table = read_table(path, **reading)
    return replace(_from_table(table, column), skipped=table.skipped)


def _from_table(table: Table, column: str | None) -> Truth:
    if len(table) == 1 and not table.has_header and column is None:  # typed along one line
        return from_coefficients([_filled(each)[0] for each in table.columns], name=table.source)
    places = table.find("j")
    if table.columns == (places,):
        raise BadInput(f"{table.source} has a column j, and no column of coefficients")
    chosen = table.column(column, besides=[places])
    values = _filled(chosen)
    if places is None:
        return from_coefficients(values, name=table.source)
    indices = places.numbers()
    if wrong := np.flatnonzero(~((indices >= 1) & (indices <= 1e15) & (indices % 1 == 0))).tolist():
        raise BadInput(f"{places.place(wrong[0])}: j must be a whole number from 1 to 1e15")
    order = np.argsort(indices, kind="stable")
    if repeated := order[1:][np.diff(indices[order]) == 0].tolist():
        raise BadInput(f"{places.place(repeated[0])}: j = {indices[repeated[0]]:.0f} is repeated")
    return from_coefficients(values, indices, table.source)


def _filled(column: Column) -> Array:
    """A gap is refused: leaving it out would move every later coefficient."""
    values = column.numbers()
    if (gaps := np.isnan(values)).any():
        raise BadInput(f"{column.place(int(gaps.argmax()))}: the coefficient is missing")
    return values

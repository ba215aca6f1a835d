"""A density, log density or rule given as a table, from arrays or from a file."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import Any

import numpy as np

from verify.errors import BadInput
from verify.files import StrPath
from verify.formula.reading import chosen_noise, the_only
from verify.kernel.counts.subject import CountTable
from verify.kernel.noise import Noise, Normal
from verify.kernel.subject import KINDS
from verify.kernel.tabulated import MAX_ROWS, Row, Tabulated
from verify.tables import cancellation, tolerance
from verify.tables.cells import quoted
from verify.tables.read import read_table
from verify.tables.table import Column, Table, listed

Values = Iterable[Any]  # numbers, or their text

MAX_DIGITS = 400


def tabulate(
    y: Values,
    *,
    density: Values | None = None,
    log_density: Values | None = None,
    rule: Values | None = None,
    sigma: str | float | Fraction | None = None,
    noise: str = "normal",
    trials: int | None = None,
) -> Tabulated | CountTable:
    """A table with the tolerances that its digits show. Rows with a NaN are left out."""
    kind, values = the_only(density, log_density, rule)
    columns = _texts(y), _texts(values)
    if len(columns[0]) != len(columns[1]):
        raise BadInput(f"there are {len(columns[0])} y values and {len(columns[1])} of the {kind}")
    return _tabulated(kind, *columns, _noise(noise, sigma, trials), lambda row: f"row {row + 1}")


def read_tabulated(
    path: StrPath,
    *,
    y: str | None = None,
    density: str | None = None,
    log_density: str | None = None,
    rule: str | None = None,
    sigma: str | float | Fraction | None = None,
    noise: str = "normal",
    trials: int | None = None,
    **reading: Any,
) -> Tabulated | CountTable:
    """A table from a file. The keywords name its columns, or are those of `read_table`."""
    model = _noise(noise, sigma, trials)
    table = read_table(path, **reading)
    kind, values = _values(table, dict(zip(KINDS, (density, log_density, rule), strict=True)))
    places = table.column(y, "--y") if y is not None else table.find("y")
    if places in (None, values) and y is None:  # as R's density() and locfdr name it
        places = table.find("x")
    if places is None or places is values:
        fault = f"needs a column 'y' beside {quoted(values.name)}"
        raise BadInput(f"{table.source} {fault}. Name one of {listed(table.columns)} with --y")
    found = _tabulated(kind, places.digits(), values.digits(), model, values.place)
    return replace(found, skipped=table.skipped)


def _noise(name: str, sigma: object, trials: object) -> Noise:
    return chosen_noise(name, sigma if sigma is None else str(sigma), trials)


def _values(table: Table, names: Mapping[str, str | None]) -> tuple[str, Column]:
    options = ", ".join(f"--{kind}-column" for kind in KINDS)
    found = [
        (k, table.column(name, f"--{k}-column")) for k, name in names.items() if name is not None
    ]
    found = found or [(kind, column) for kind in KINDS if (column := table.find(kind))]
    if not found and table.find("x") and not table.find("y") and (f := table.find("f")):
        # locfdr's fitted density, beside the counts that it was fitted to
        found = [("density", f)] if table.find("counts", "fdr") else []
    if len(found) == 1:
        return found[0]
    if found:
        both = listed(column for _, column in found)
        raise BadInput(f"{table.source} has {both}. Choose one, with one of {options}")
    remedy = f"Name one of {listed(table.columns)} with one of {options}"
    raise BadInput(f"{table.source} has no column 'density', 'log_density' or 'rule'. {remedy}")


def _texts(values: Values) -> list[str]:
    array = np.asarray(values if isinstance(values, np.ndarray) else list(values))
    if array.ndim != 1:
        raise BadInput("a table's column must be a one-dimensional array")
    return ["nan" if value is None else str(value) for value in array.tolist()]


def _tabulated(
    kind: str, ys: list[str], values: list[str], noise: Noise, place: Callable[[int], str]
) -> Tabulated | CountTable:
    if len(ys) > MAX_ROWS:
        raise BadInput(f"the table has more than {MAX_ROWS:,} rows, the limit")
    rows: dict[Decimal, Decimal] = {}
    left_out = 0
    for row, texts in enumerate(zip(ys, values, strict=True)):
        y, value = (_decimal(text, place(row)) for text in texts)
        # The logarithm of a density that underflowed says nothing that could be checked.
        if y.is_nan() or value.is_nan() or (kind == "log-density" and value == Decimal("-inf")):
            left_out += 1
        elif not (y.is_finite() and value.is_finite()):
            raise BadInput(f"{place(row)} has an infinite value")
        elif rows.setdefault(y, value) != value:
            raise BadInput(f"{place(row)} has y = {y} again, with {value} in place of {rows[y]}")
    if not rows:
        raise BadInput("the table has no rows with both a y and a value")
    if kind == "density" and max(rows.values()) <= 0:
        raise BadInput("the table's density is nowhere positive. Is it a log density?")
    at = sorted(rows)
    if not isinstance(noise, Normal):  # a count is exact, and a rule has no σ for a scale
        found = _rows(kind, at, [rows[y] for y in at], 1.0)
        counts = tuple(row._replace(y_tolerance=Fraction(0)) for row in found)
        return CountTable(kind, counts, noise, left_out + len(at) - len(counts))
    usable = _rows(kind, at, [rows[y] for y in at], float(noise.sd(64)))
    return Tabulated(kind, usable, noise, left_out + len(at) - len(usable))


def _rows(kind: str, at: list[Decimal], cells: list[Decimal], sigma: float) -> tuple[Row, ...]:
    """The rows with their tolerances, less those that may be the logarithm of mere error."""
    if kind == "density":
        printed = tolerance.of_density(cells)
    else:  # near 0, a logarithm or a rule is a difference of larger numbers, and has their error
        unit = Fraction(f"{sigma:.3g}") if kind == "rule" else 1
        printed = tolerance.of_values(cells, tolerance.RELATIVE * unit)
    errors: Sequence[Fraction | None] = printed
    centre = len(at) // 2
    if kind != "rule":
        errors = cancellation.errors(at, cells, printed, logged=kind == "log-density")
        centre = cells.index(max(cells))
    columns = zip(at, cells, tolerance.of_y(at, centre, sigma), printed, errors, strict=True)
    return tuple(
        Row(Fraction(y), Fraction(value), y_tolerance, max(rounding, error))
        for y, value, y_tolerance, rounding, error in columns
        if error is not None
    )


def _decimal(text: str, place: str) -> Decimal:
    try:
        value = Decimal(text)
    except InvalidOperation:
        raise BadInput(f"{place}: {quoted(text)} is not a number") from None
    if value.is_finite() and not (-MAX_DIGITS < value.adjusted() < 300 and len(text) < MAX_DIGITS):
        raise BadInput(
            f"{place}: {quoted(text)} is not between 1e-400 and 1e300 in size, or is too long"
        )
    return value

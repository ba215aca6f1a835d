"""Which columns of a table hold the data."""

from typing import NamedTuple

import numpy as np

from verify.errors import BadInput
from verify.estimators.sample import Array
from verify.tables import Column, Table

FREQUENCIES = ("frequency", "frequencies", "freq", "count", "counts", "n")
IDENTIFIERS = ("id", "row", "no", "number", "obs")


class Observations(NamedTuple):
    """A table's values, with their standard errors and frequencies if it has them."""

    table: Table
    column: Column
    y: Array
    se: Array | None
    frequency: Array | None = None
    frequency_name: str | None = None

    @property
    def missing(self) -> int:
        """How many rows lack a value or a standard error."""
        return int((np.isnan(self.y) | (self.se is not None and np.isnan(self.se))).sum())

    @property
    def uninformative(self) -> int:
        """How many rows have a value with an infinite standard error."""
        return 0 if self.se is None else int((np.isinf(self.se) & ~np.isnan(self.y)).sum())


def observations(
    table: Table, column: str | None, se: str | None, frequency: str | None, counts: bool
) -> Observations:
    """The named columns. A frequency table of counts is also recognised by its shape."""
    errors = None if se is None else table.column(se, "--se")
    times = None if frequency is None else table.column(frequency, "--frequency")
    if counts and times is None:
        times = _frequency_column(table, column)
    values = table.column(column, besides=[errors, times])
    if values in (errors, times):
        raise BadInput(f"the column {values.name!r} cannot hold the values and something else too")
    y, noise = values.numbers(), None if errors is None else errors.numbers(infinite=True)
    if times is None:
        return Observations(table, values, y, noise)
    return Observations(table, values, y, noise, times.numbers(), times.name)


def _frequency_column(table: Table, column: str | None) -> Column | None:
    """A column named like "count", beside one that lists each value once and is no row number."""
    times = table.find(*FREQUENCIES)
    others = [other for other in table.numeric() if other is not times]
    values = table.column(column) if column is not None else others[0] if len(others) == 1 else None
    if times is None or values is None or values is times:
        return None
    y = values.numbers()
    y = y[~np.isnan(y)]
    if len(np.unique(y)) < len(y):
        return None
    if column is None and (values is table.find(*IDENTIFIERS) or 0 not in y):
        raise BadInput(
            f"{table.source} may list counts or their frequencies. Give --column {times.name} "
            f"if that column holds the counts, or --frequency {times.name} if it says how often "
            f"each value of {values.name} occurs"
        )
    return times

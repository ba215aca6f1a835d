"""Which columns of a table hold the data."""

from typing import NamedTuple

import numpy as np

from verify.errors import BadInput
from verify.estimators.sample import Array
from verify.tables import Column, Table

FREQUENCIES = ("frequency", "frequencies", "freq", "count", "counts", "n")


class Observations(NamedTuple):
    """A table's values, with their standard errors and frequencies if it has them."""

    table: Table
    column: Column
    y: Array
    se: Array | None
    frequency: Array | None = None
    frequency_name: str | None = None
    used: tuple[Column | None, ...] = ()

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
    """The named columns. The frequency "none" says that each row is one observation."""
    errors = None if se is None else table.column(se, "--se")
    if frequency is None:
        times = _frequency_column(table, column) if counts else None
    else:
        times = None if frequency.lower() == "none" else table.column(frequency, "--frequency")
    values = table.column(column, besides=[errors, times])
    if values in (errors, times):
        raise BadInput(f"the column {values.name!r} cannot hold the values and something else too")
    y, noise = values.numbers(), None if errors is None else errors.numbers(infinite=True)
    often, name = (None, None) if times is None else (times.numbers(), times.name)
    return Observations(table, values, y, noise, often, name, (values, errors, times))


def _frequency_column(table: Table, column: str | None) -> Column | None:
    """The frequencies, where the table can be nothing but a tally. If it may be one, the user says.

    A tally has the counts 0, 1, ... in order, beside frequencies that die away, and no labels.
    """
    times, numeric = table.find(*FREQUENCIES), table.numeric()
    others = [other for other in numeric if other is not times]
    values = table.column(column) if column is not None else others[0] if len(others) == 1 else None
    if times is None or values is None or values is times:
        return None
    y = values.numbers()
    y = y[listed := ~np.isnan(y)]
    words = [other for other in table.columns if other not in (times, *numeric)]
    labelled = not all(other.holds_row_names() for other in words)
    sample_size = times is table.find("n")
    if len(np.unique(y)) < len(y) or (labelled and sample_size):
        return None
    often = times.numbers()[listed]
    tally = y[:2].tolist() == [0, 1] and (np.diff(y) > 0).all() and 4 * often[-1] <= often.max()
    if tally and not (labelled or sample_size or values.is_identifier()):
        return times
    raise BadInput(
        f"{table.source} has two readings. Give --frequency {times.name} if that column says how "
        f"often each value of {values.name} occurs, or --column {column or times.name} "
        "--frequency none if each row is one count"
    )

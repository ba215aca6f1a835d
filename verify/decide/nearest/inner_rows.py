"""The inner rows of a convicted table, where the conviction rests on its outer rows alone."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from math import log

from verify.decide.answer import Answer
from verify.decide.deadline import Deadline
from verify.formula.numbers import show
from verify.kernel.tabulated import Tabulated

Judge = Callable[[Tabulated, Deadline], bool]

BULK = 20  # a row is not an outer one if its density is within this factor of the peak
FEWEST = 5  # fewer rows than this are consistent too easily to be worth a mention
STEPS = 7  # each end of the range is bisected at most this often


def with_consistent_range(
    conviction: Answer, table: Tabulated, is_consistent: Judge, deadline: Deadline
) -> Answer:
    """The conviction, which also gives the range of y that is consistent, if one is found."""
    if (part := _consistent_part(table, is_consistent, deadline)) is None:
        return conviction
    low, high = part.rows[0].y, part.rows[-1].y
    reason = (
        f"{conviction.reason} The conviction rests on the outer rows alone: the "
        f"{len(part.rows):,} rows with y from {show(low)} to {show(high)} are consistent with a "
        "prior. Check how the others were computed, since a formula can lose its digits in a tail."
    )
    return replace(conviction, reason=reason, consistent_range=(float(low), float(high)))


def _consistent_part(
    table: Tabulated, is_consistent: Judge, deadline: Deadline
) -> Tabulated | None:
    """A run of rows that includes the table's centre and is shown to be consistent, or None.

    The centre is widened by bisection, at each end in turn, for as long as there is time.
    """
    count = len(table.rows)

    def part(first: int, last: int) -> Tabulated:
        return replace(table, rows=table.rows[first : last + 1])

    def holds(first: int, last: int) -> bool:
        if deadline.expired or not FEWEST <= last - first + 1 < count:
            return False
        return is_consistent(part(first, last), deadline.share(0.25))

    ends = next((list(centre) for centre in _centres(table) if holds(*centre)), None)
    if ends is None:
        return None
    limits = [0, count - 1]  # each end may still move as far as this
    for step in range(STEPS):
        for side, outwards in enumerate((-1, 1)):
            if room := abs(limits[side] - ends[side]):
                trial = ends.copy()
                trial[side] += outwards * ((room + 1) // 2 if step else room)
                if holds(*trial):
                    ends = trial
                else:
                    limits[side] = trial[side] - outwards
    return part(*ends)


def _centres(table: Tabulated) -> list[tuple[int, int]]:
    """The first and last row of a density's bulk. A rule has no peak, so the middle third of its
    rows is tried, and then as many rows about y = 0.
    """
    rows, last = table.rows, len(table.rows) - 1
    if table.kind == "rule":
        middles = last // 2, min(range(last + 1), key=lambda index: abs(rows[index].y))
        reach = len(rows) // 6
        return [(max(at - reach, 0), min(at + reach, last)) for at in dict.fromkeys(middles)]
    peak = max(row.value for row in rows)
    least = peak / BULK if table.kind == "density" else peak - Fraction(log(BULK))
    bulk = [index for index, row in enumerate(rows) if row.value >= least]
    return [(max(bulk[0] - 1, 0), min(bulk[-1] + 1, last))]

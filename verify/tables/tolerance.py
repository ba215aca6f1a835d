"""How far a printed number may be from the value that it stands for.

Every rule here errs towards a wide tolerance, since a narrow one could convict a true marginal.
"""

from collections.abc import Sequence
from decimal import Context, Decimal
from fractions import Fraction

RELATIVE = Fraction(1, 10**6)  # covers float32, and arithmetic done in it
SMALLEST = Fraction(12, 10**39)  # float32's smallest normal number

_WIDE = Context(prec=60)


def of_values(cells: Sequence[Decimal], floor: Fraction) -> list[Fraction]:
    """Half a unit of each cell's last non-zero digit, or one part in 10⁶, or `floor`.

    A zero, or a value that its neighbour repeats, does not show its own last digit. It is taken to
    be rounded like the rest of the column. And a 1.0 between two long numbers is round by nature:
    a cell of one or two digits is at most three places coarser than its neighbours.
    """
    short = [_unpadded(cell) for cell in cells]
    places = _column_places(short)
    for index, cell in enumerate(short):
        neighbours = short[max(index - 1, 0) : index] + short[index + 1 : index + 2]
        if cell and cell not in neighbours:
            places[index] = _place(cell)
            if neighbours and len(cell.as_tuple().digits) <= 2:
                likewise = max(
                    _place(n) + max(0, cell.adjusted() - n.adjusted()) for n in neighbours
                )
                places[index] = min(_place(cell), likewise + 3)
        elif not cell and _place(cells[index]) < -1:  # 0.0000, perhaps beside 1.2e-04
            places[index] = max(places[index], _place(cells[index]))
    return _tolerances(cells, places, floor)


def of_y(cells: Sequence[Decimal]) -> list[Fraction]:
    """Zero on an equally spaced grid. Otherwise as for values, but a round y such as 2 among
    1.37 and 2.61 is at most one digit coarser than they are.
    """
    y = [Fraction(cell) for cell in cells]
    step = (y[-1] - y[0]) / max(len(y) - 1, 1)
    off_grid = max(abs(value - y[0] - k * step) for k, value in enumerate(y))
    size = max(abs(y[0]), abs(y[-1]))
    if off_grid <= size / 10**14:  # the last bits of a double
        return [Fraction(0)] * len(y)
    # The digits that float32 adds to a regular grid are no sign that it was rounded.
    short = [_WIDE.normalize(c) if off_grid <= size * RELATIVE else _unpadded(c) for c in cells]
    places = [
        min(_place(cell), place + 1) if cell else place
        for cell, place in zip(short, _column_places(short), strict=True)
    ]
    return _tolerances(cells, places, SMALLEST)


def _tolerances(cells: Sequence[Decimal], places: list[int], floor: Fraction) -> list[Fraction]:
    upwards = Context(prec=3, rounding="ROUND_UP")  # short numbers keep a certificate readable
    return [
        max(Fraction(10) ** place / 2, Fraction(upwards.abs(cell)) * RELATIVE, floor)
        for cell, place in zip(cells, places, strict=True)
    ]


def _unpadded(cell: Decimal) -> Decimal:
    """Without trailing zeros, and without the binary noise of 0.12300000339746475."""
    short = Context(prec=7).normalize(cell)
    return short if len(short.as_tuple().digits) <= 4 else _WIDE.normalize(cell)


def _place(cell: Decimal) -> int:
    """The power of ten of the last digit."""
    return int(cell.as_tuple().exponent)


def _column_places(short: list[Decimal]) -> list[int]:
    """Each cell's last place, whether the column keeps so many decimals or so many digits."""
    filled = [cell for cell in short if cell]
    decimals = min(map(_place, filled), default=0)
    digits = max((len(cell.as_tuple().digits) for cell in filled), default=1)
    return [max(decimals, cell.adjusted() - digits + 1) if cell else decimals for cell in short]

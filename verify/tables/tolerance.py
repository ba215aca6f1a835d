"""How far a printed number may be from the value that it stands for.

Every rule here errs towards a wide tolerance, since a narrow one could convict a true marginal.
"""

from collections.abc import Sequence
from decimal import Context, Decimal
from fractions import Fraction
from itertools import groupby

import numpy as np

RELATIVE = Fraction(1, 10**6)  # covers float32
SMALLEST = Fraction(12, 10**39)  # float32's smallest normal number
HALF_UNIT = Decimal("0.56")  # 1.3451 may be rounded to 1.35, and that again to 1.4

_DOUBLE = Context(prec=15)  # the digits that survive storage as a double
_SINGLE = Context(prec=6)  # and as a float32
_UPWARDS = Context(prec=3, rounding="ROUND_UP")  # short numbers keep a certificate readable


def of_density(cells: Sequence[Decimal]) -> list[Fraction]:
    """As for other values, but far below its peak a density is e^(−L), and has the error of L."""
    peak, least = max(cells), min(cell for cell in cells if cell > 0)
    floor = SMALLEST
    if peak < 1e-20 and least < 1e-45:  # it was never a float32, and its scale is arbitrary
        floor *= Fraction(10) ** peak.adjusted()
    depths = (peak.adjusted() - cell.adjusted() for cell in cells)  # about L/2.3
    return [
        max(tolerance, Fraction(_UPWARDS.abs(cell)) * RELATIVE * depth)
        for cell, depth, tolerance in zip(cells, depths, of_values(cells, floor), strict=True)
    ]


def of_values(cells: Sequence[Decimal], floor: Fraction) -> list[Fraction]:
    """HALF_UNIT of each cell's last non-zero digit, or one part in 10⁶, or `floor`.

    A zero, or a run of equal values, may be round by nature. It is taken to be rounded like its
    column or like the values beside it. And a lone 1.0 between two long numbers is no sign of
    coarse rounding: a cell of one or two digits is at most three places coarser than they are.
    """
    runs = [(cell, len(list(run))) for cell, run in groupby(map(_unpadded, cells))]
    short = [cell for cell, _ in runs]
    places: list[int] = []
    for index, ((cell, length), place) in enumerate(zip(runs, _column_places(short), strict=True)):
        beside = short[max(index - 1, 0) : index] + short[index + 1 : index + 2]
        likewise = [_place(n) + max(0, cell.adjusted() - n.adjusted()) for n in beside if n]
        if not cell:  # 0.0000 shows its places, perhaps beside 1.2e-04
            printed = _place(cells[len(places)])
            place = max(place, printed) if printed < -1 else place
        elif length > 1:
            place = min(_place(cell), max([place, *likewise]))
        elif len(cell.as_tuple().digits) <= 2 and len(likewise) == len(beside) > 0:
            place = min(_place(cell), max(likewise) + 3)
        else:
            place = _place(cell)
        places += [place] * length
    return _tolerances(cells, places, floor)


def of_y(cells: Sequence[Decimal]) -> list[Fraction]:
    """Zero on an equally spaced grid. Otherwise as for values, but a round y such as 2 among
    1.37 and 2.61 is at most one digit coarser than they are.
    """
    if _equally_spaced(cells):
        return [Fraction(0)] * len(cells)
    short = [_unpadded(cell) for cell in cells]
    if _equally_spaced(short):  # but for the digits that float32 added
        return [max(Fraction(_UPWARDS.abs(cell)) * RELATIVE, SMALLEST) for cell in cells]
    places = [
        min(_place(cell), place + 1) if cell else place
        for cell, place in zip(short, _column_places(short), strict=True)
    ]
    return _tolerances(cells, places, SMALLEST)


def _equally_spaced(cells: Sequence[Decimal]) -> bool:
    """Up to the last bits of a double."""
    y = [Fraction(cell) for cell in cells]
    step = (y[-1] - y[0]) / max(len(y) - 1, 1)
    off_grid = max(abs(value - y[0] - k * step) for k, value in enumerate(y))
    return off_grid <= max(abs(y[0]), abs(y[-1])) / 10**14


def _tolerances(cells: Sequence[Decimal], places: list[int], floor: Fraction) -> list[Fraction]:
    """A number that was rounded and then stored as a float32 has both errors."""
    found = []
    for cell, place in zip(cells, places, strict=True):
        stored = abs(_DOUBLE.plus(cell) - _unpadded(cell))
        rounding = _UPWARDS.add(HALF_UNIT.scaleb(place), stored)
        found.append(max(Fraction(rounding), Fraction(_UPWARDS.abs(cell)) * RELATIVE, floor))
    return found


def _unpadded(cell: Decimal) -> Decimal:
    """Without trailing zeros, or the binary noise of 0.12299999999999999 and 0.123000003."""
    cell, short = _DOUBLE.normalize(cell), _SINGLE.normalize(cell)
    if cell == short or not 1e-45 < abs(cell) < 1e38:
        return cell
    stored = Decimal(float(np.float32(float(short))))
    return short if abs(stored - cell) < Decimal(1).scaleb(_place(cell)) else cell


def _place(cell: Decimal) -> int:
    """The power of ten of the last digit."""
    return int(cell.as_tuple().exponent)


def _column_places(short: list[Decimal]) -> list[int]:
    """Each cell's last place, whether the column keeps so many decimals or so many digits.

    Digits past the seventh are within one part in 10⁶, and may be a float32's noise.
    """
    filled = [Context(prec=7).normalize(cell) for cell in short if cell]
    decimals = min(map(_place, filled), default=0)
    digits = max((len(cell.as_tuple().digits) for cell in filled), default=1)
    return [max(decimals, cell.adjusted() - digits + 1) if cell else decimals for cell in short]

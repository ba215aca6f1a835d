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
COARSE_STRETCH = Decimal("0.015")  # the step of linspace(0, 10, 100) is 1% more than 0.1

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


def of_y(cells: Sequence[Decimal], centre: int, sigma: float) -> list[Fraction]:
    """As for values, but a round y such as 2 among 1.37 and 2.61 is at most one digit coarser.

    An even grid is taken to be the rounding of an even grid, which is a shift and a stretch of it.
    A shift of a Bayes table is Bayes, so only the stretch counts, measured from the row `centre`.
    """
    short = [_unpadded(cell) for cell in cells]
    exact = _equally_spaced(cells)
    if exact or _equally_spaced(short):  # perhaps but for the digits that float32 added
        # Rounding would have removed the last bits of 0.30000000000000004.
        computed = exact and list(map(float, cells)) != list(map(float, short))
        stretch = Decimal(0) if computed else _stretch(short, sigma)
        stored = 0 if exact else RELATIVE
        return [
            Fraction(_UPWARDS.multiply(stretch, abs(y - short[centre])))
            + Fraction(_UPWARDS.abs(y)) * stored
            for y in short
        ]
    places = [
        min(_place(cell), place + 1) if cell else place
        for cell, place in zip(short, _column_places(short), strict=True)
    ]
    return _tolerances(cells, places, SMALLEST)


def _stretch(grid: list[Decimal], sigma: float) -> Decimal:
    """The relative error that the step of a printed even grid may have.

    Each end may be off by half a unit in the last place. Where that unit is coarse beside σ, as
    for integers or tenths, nobody would round so far, and a plain grid is taken at its word.
    """
    if len(set(grid)) < 3:
        return Decimal(0)
    unit = Decimal(1).scaleb(min(_place(y) for y in grid if y))
    first, second, last = (grid[index] / unit for index in (0, 1, -1))
    if last - first > 10**12:  # the grid has all its digits
        return Decimal(0)
    stretch = 2 * HALF_UNIT / (last - first)
    if unit < sigma / 40:
        return stretch
    round_ends = int(first) % 5 == int(last) % 5 == 0
    plain = second - first in (1, 2, 5) and (round_ends or len(grid) < 20 or unit > sigma / 2)
    return Decimal(0) if plain else min(stretch, COARSE_STRETCH)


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

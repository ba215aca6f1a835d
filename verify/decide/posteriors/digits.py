"""A ball as a decimal, every digit of which is certified."""

from decimal import MAX_EMAX, Decimal

from flint import arb

from verify.kernel.balls import precision


def certified(value: arb, digits: int) -> Decimal | None:
    """A decimal with at most so many digits, within 0.501 of its last place of all the ball.

    For a ball about 0 that is a zero with its places, such as 0E-30.
    """
    if value.is_zero():
        return Decimal(0)
    if not value.is_finite():
        return None
    with precision(4 * digits + 192):
        leading = int(value.abs_upper().log_base(10).mid().floor().unique_fmpz())
        if abs(leading) > MAX_EMAX // 2:
            return None
        if value.contains(0):
            return Decimal(f"0e{max(leading + 2, -2 * digits)}") if leading < -2 else None
        for place in range(leading + 1 - digits, leading + 1):
            scaled = value * arb(10) ** -place
            nearest = (scaled.mid() + 0.5).mid().floor().unique_fmpz()
            if abs(scaled - nearest) * 1000 < 501 and abs(nearest) < 10**digits:
                return Decimal(f"{nearest}e{place}")
    return None


def count(value: Decimal | None) -> float:
    """How many digits it has, or for a zero how many places."""
    if value is None:
        return 0
    _, digits, place = value.as_tuple()
    return len(digits) if value else -int(place) or float("inf")

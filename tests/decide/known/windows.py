"""Conditions that hold on an interval, and conditions that look as if they did."""

from tests.decide.known.notation import Formula, absolute, holds


def window(draw, x, low, high):
    """A formula that is 1 for low < x < high, and 0 elsewhere. It is 0 throughout if high ≤ low."""
    k = draw.trigonometric()
    less = "<" if k.value > 0 else ">"  # a negative factor turns an inequality round
    spellings = [
        holds(low, "<", x, "<", high),
        holds(low, "<", x, "<", high),
        holds(x, ">", low, "and", x, "<", high),
        holds(x, ">", low) * holds(x, "<", high),
        holds(k * low, less, k * x, less, k * high),
        holds(k * (x - high), less, 0) * holds((low - x) / k, less, 0),
        holds(absolute(x - (low + high) / 2), "<", (high - low) / 2),
    ]
    if low.value < high.value:
        spellings.append(holds(k * (x - low) * (x - high), less, 0))
    return draw.choice(spellings)


def ends(draw):
    """The ends of a window, which may be far too narrow for a grid to meet."""
    if draw.chance(0.4):
        k = draw.trigonometric()
        return (k, 2 * k) if k.value > 0 else (2 * k, k)
    low, high = draw.interval()
    return low, (low + Formula("1e-12") if draw.chance(0.2) else high)


def empty_window(draw, x):
    """A formula that is 0, except perhaps at one point."""
    (low, high), k = ends(draw), draw.trigonometric()
    return draw.choice(
        [
            window(draw, x, high, low),
            window(draw, x, high, low),
            window(draw, x, low, low),
            holds(x, "==", low),
            holds(k * (1 + x**2), "<" if k.value > 0 else ">", 0),
        ]
    )

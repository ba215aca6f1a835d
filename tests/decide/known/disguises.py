"""Other ways to write a formula f. Each has the value of f, except perhaps at isolated points."""

from tests.decide.known.notation import (
    Phi,
    absolute,
    cos,
    cosh,
    exp,
    holds,
    larger,
    log,
    piecewise,
    sigmoid,
    sign,
    sin,
    sinh,
    smaller,
    sqrt,
    y,
)
from tests.decide.known.windows import empty_window, ends, window


def times_one(draw, f):
    a, k = draw.real(), draw.positive()
    u = y - a
    return draw.choice(
        [
            f * (k + y**2) / (k + y**2),
            f * u / u,
            f * (cosh(u) ** 2 - sinh(u) ** 2),
            f * (sin(k * y) ** 2 + cos(k * y) ** 2),
            f * (sin(k) ** 2 + cos(k) ** 2),
            f * exp(log(2 + cos(u))) / (2 + cos(u)),
            f * (sigmoid(u) + sigmoid(-u)),
            f * (Phi(u) + Phi(-u)),
        ]
    )


def plus_zero(draw, f):
    a, k = draw.nonzero(), draw.trigonometric()
    return draw.choice(
        [
            f + (y + a) ** 3 - y**3 - 3 * a * y**2 - 3 * a**2 * y - a**3,
            f + absolute(y) - sqrt(y**2),
            f + larger(y, a) + smaller(y, a) - y - a,
            f + sin(2 * y) - 2 * sin(y) * cos(y),
            f + sign(k * (y - a)) - (1 if k.value > 0 else -1) * sign(y - a),
        ]
    )


def plus_an_empty_window(draw, f):
    return f + draw.nonzero() * empty_window(draw, y)


def plus_a_window_and_minus_it(draw, f):
    (low, high), c = ends(draw), draw.nonzero()
    return f + c * window(draw, y, low, high) - c * window(draw, y, low, high)


def alike_on_both_sides(draw, f):
    a, k = draw.real(), draw.trigonometric()
    below = "<" if k.value > 0 else ">"
    return draw.choice(
        [
            piecewise(f"y < {a}", f, f * sqrt(4) / 2),
            piecewise(f"{k * y} < {k * a}", f, f * sqrt(4) / 2),
            f * (holds(k * y, below, k * a) + holds(y, ">=", a)),
        ]
    )


DISGUISES = {
    times_one: 8,
    plus_zero: 5,
    plus_an_empty_window: 4,
    plus_a_window_and_minus_it: 1,
    alike_on_both_sides: 3,
}

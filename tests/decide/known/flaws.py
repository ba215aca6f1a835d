"""Changes that leave a formula with no prior, proper or not, whichever prior it had before.

They rest on four facts about the marginal m of any prior.

Entire.   m extends to an entire function, so log m and the rule are analytic on the real line, and
          the residues of m′/m are the orders of the zeros of m.
Tails.    m(y) ≥ c·exp(−y²/σ²) for some c > 0, as the prior has mass on some bounded interval.
          The marginals in `models` are also at most C·exp(Cy²).
Ridge.    |m(x + it)| ≤ m(x)·exp(t²/2σ²).
Unique.   No other signed measure has the marginal m.

A rule or a log density fixes m up to a factor, so each argument serves for all three kinds.
"""

from tests.decide.known.draw import bell
from tests.decide.known.evaluation import mp
from tests.decide.known.models import Model, of_either_sign, point_mass
from tests.decide.known.notation import (
    ONE,
    absolute,
    exp,
    holds,
    larger,
    log,
    sign,
    sqrt,
    tanh,
    y,
)
from tests.decide.known.windows import ends, window


def _size(draw):
    return draw.choice([ONE, draw.nonzero(), draw.sign() * draw.small()])


def too_narrow(draw, model, kind):
    """Ridge: m obeys the inequality, and a Gaussian narrower than the noise outgrows its bound."""
    u, v = y - draw.real(), draw.sigma**2 * draw.choice([draw.fraction(), 1 - draw.small()])
    narrow = Model(bell(u, v), -(u / v * bell(u, v)), None)
    return (model + narrow.times(draw.choice([ONE, draw.small()]))).written_as(kind, draw.sigma)


def negative_atom(draw, model, kind):
    """Unique: the measure has parts of both signs, since no other atom is at the same place."""
    a = draw.choice([draw.real(), 9 * ONE])
    while model.has_atom_at(a):
        a += 1
    spoilt = of_either_sign(model + point_mass(draw, a).times(-draw.small()))
    return spoilt.written_as(kind, draw.sigma)


def light_tail(draw, model, kind):
    """Tails: a cubic, a quintic or a negative quartic in log m makes one tail too light."""
    f, u, degree = model.written_as(kind, draw.sigma), y - draw.real(), draw.choice([3, 3, 4, 5])
    c = draw.small() * (-1 if degree == 4 else draw.sign())
    if kind == "density":
        return f * exp(c * u**degree)
    return f + c * u ** (degree if kind == "log_density" else degree - 1)


def kink(draw, model, kind):
    """Entire: the slope jumps at one point. A density is positive there, so its slope does too."""
    f, u, c = model.written_as(kind, draw.sigma), y - draw.real(), draw.small()
    corner = draw.choice([absolute(u), larger(u, 0)])
    return f * (1 + c * corner) if kind == "density" else f + draw.sign() * c * corner


def jump(draw, model, kind):
    """Entire: the formula jumps at one point."""
    u = draw.trigonometric() * (y - draw.real())
    step = draw.choice([sign(u), holds(u, "<", 0)])
    return model.written_as(kind, draw.sigma) + _size(draw) * step


def changed_on_a_window(draw, model, kind):
    """Entire: it agrees with an analytic function outside a window, and not inside."""
    low, high = ends(draw)
    shape = draw.choice([ONE, ONE, (y - low) * (high - y), (y - low) ** 2 * (high - y) ** 2])
    return model.written_as(kind, draw.sigma) + _size(draw) * shape * window(draw, y, low, high)


def singularity(draw, model, kind):
    """Entire: m gains a pole or a branch point off the real line."""
    f, a, c = model.written_as(kind, draw.sigma), draw.real(), draw.small()
    u = y - a
    if kind == "log_density":  # the order of m at a + i falls by c, which is no integer
        return f - c * log(1 + u**2)
    if kind == "rule":  # a residue of m′/m changes by an imaginary number, or by c
        return draw.choice([f + c / (1 + u**2), f - draw.sigma**2 * c * tanh(u)])
    c = draw.choice([c, draw.positive()])
    pole = mp.mpc(a.value, 1 / mp.sqrt(c.value))
    if abs(model.slope.at(pole)) > 1e40 * abs(f.at(pole)):  # a zero of m could cancel the pole
        return f / sqrt(1 + c * u**2)
    return f / (1 + c * u**2)


def negative_far_out(draw, model, kind):
    """The marginal of a proper prior tends to 0, so m less a constant is negative far out.

    This is for densities only: m − c has the rule of c − m, which may well have a prior.
    """
    if model.mass is None or kind != "density":
        return negative_atom(draw, model, kind)
    return model.marginal - draw.small()


FLAWS = {
    too_narrow: 4,
    negative_atom: 4,
    light_tail: 4,
    kink: 3,
    jump: 2,
    changed_on_a_window: 7,
    singularity: 3,
    negative_far_out: 2,
}

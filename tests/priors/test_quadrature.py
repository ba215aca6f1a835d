from math import inf

import pytest
from flint import arb, ctx

from verify.errors import BadInput
from verify.priors import Gaussian, integral


def is_close(ball, exact, error=1e-35):
    with ctx.workprec(300):
        return ball.real.contains(exact()) and ball.rad() < error


def test_a_far_peak_is_not_missed():
    def tail(R):  # Y ~ N(60, 2), so P(|Y| > R) ≤ 2 P(Y > R)
        return ((R - 60) / 2).erfc()

    mass = integral(lambda y, _: Gaussian(60, 1).m(y), tail=tail)
    assert is_close(mass, lambda: 1)


def test_a_heavy_tail_on_the_line_and_on_each_half():
    def f(x, _):
        return 1 / (1 + x * x)

    assert is_close(integral(f, tail=lambda R: 2 / R), arb.pi)
    assert is_close(integral(f, 1, inf, tail=lambda R: 1 / R), lambda: arb.pi() / 4)
    assert is_close(integral(f, -inf, 1, tail=lambda R: 1 / R), lambda: 3 * arb.pi() / 4)


def test_splits_outside_the_range_add_nothing():
    area = integral(lambda x, analytic: x.sqrt(analytic=analytic), 1, 4, splits=[-3, 2, 2, 9])
    assert is_close(area, lambda: arb(14) / 3)


def test_a_tiny_integral_keeps_its_digits_when_its_scale_is_given():
    value = integral(lambda x, _: (-x).exp(), 500, inf, tail=lambda R: (-R).exp(), scale=1e-218)
    assert is_close(value, lambda: arb(-500).exp(), 1e-250)


@pytest.mark.parametrize("bound", [arb(1), arb.nan()])
def test_a_useless_tail_bound_gives_a_wide_ball(bound):
    assert integral(lambda x, _: (-x * x).exp(), tail=lambda _: bound, prec=20).rad() >= 1


@pytest.mark.parametrize("ends", [(0, inf), (2, 1), (inf, 0)])
def test_a_range_that_cannot_be_covered_is_refused(ends):
    with pytest.raises(BadInput):
        integral(lambda x, _: x, *ends)

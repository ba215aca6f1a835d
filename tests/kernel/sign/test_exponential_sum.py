import random
from contextlib import suppress
from fractions import Fraction

import pytest
from flint import acb, acb_poly, arb, arb_poly

from verify.errors import NotShown
from verify.kernel.balls import ball, precision
from verify.kernel.checks.sign import exponential_sum
from verify.kernel.checks.weights import Term, require_positive


def is_shown(terms, start=None, end=None):
    with precision(256):
        exact = [Term(Fraction(t), arb(log), ball(Fraction(a)), arb(b)) for t, log, a, b in terms]
        try:
            require_positive([(exact, start, end)])
        except NotShown:
            return False
    return True


@pytest.mark.parametrize("centre", [0, 1000, -37])
@pytest.mark.parametrize(("excess", "positive"), [("1e-20", True), ("0", False), ("-1e-20", False)])
def test_a_double_root_is_told_from_a_near_miss(centre, excess, positive):
    # e^x − 1 − x + excess, for x = 3ν − centre
    terms = [(3, -centre, 1, 0), (0, 0, Fraction(excess) - 1 + centre, -3)]
    assert is_shown(terms) is positive


def test_a_dip_far_out_is_found():
    terms = [(0, 0, 1, 0), (1, -5000, -1, 0), (2, -10_002, 1, 0)]  # negative near ν = 5001
    assert not is_shown(terms)
    assert is_shown(terms, None, Fraction(4999))


def test_a_tail_that_falls_is_found():
    assert not is_shown([(0, 0, 1, 0), (1, -(10**9), -1, 0)])
    assert not is_shown([(0, 0, 10**9, 1)])
    assert not is_shown([])


def random_term(draw, shapes):
    rate, curve = draw.choice(shapes)
    coefficients = [draw.gauss(0, 1) for _ in range(draw.choice([1, 1, 2, 3, 15]))]
    if draw.random() < 0.7:
        return exponential_sum.Term(arb_poly(coefficients), arb(draw.gauss(0, 2)), rate, curve)
    phase = acb_poly([0, acb(0, draw.gauss(0, 3)), acb(0, draw.choice([0, draw.gauss(0, 1)]))])
    polynomial = acb_poly([acb(c, draw.gauss(0, 1)) for c in coefficients])
    return exponential_sum.Term(polynomial, arb(draw.gauss(0, 2)), rate, curve, phase)


def value(terms, x):
    return sum(
        (p(x) * (1 if phase is None else phase(x).exp())).real * (log + b * x + a * x * x).exp()
        for p, log, b, a, phase in terms
    )


def random_sums(count):
    draw = random.Random(0)
    for _ in range(count):
        curves = [exponential_sum.ZERO, arb(draw.gauss(0, 1))]
        shapes = [(arb(draw.gauss(0, 2)), draw.choice(curves)) for _ in range(3)]
        yield draw, [random_term(draw, shapes) for _ in range(draw.randint(2, 4))]


@precision(256, exponential_sum.ORDER)
def test_the_taylor_model_is_below_the_sum_throughout_its_cell():
    for draw, terms in random_sums(400):
        centre, r = arb(draw.gauss(0, 2)), arb(2) ** draw.randint(-5, 1)
        f = exponential_sum.ExponentialSum(terms)
        _, series, slack = f._taylor_model(centre, r)
        pivot = f.exponents[f._largest(centre, [exponent(centre) for exponent in f.exponents])]
        for x in (r * k / 2 for k in range(-2, 3)):
            scaled = value(terms, centre + x) / pivot(centre + x).exp()
            assert not scaled < arb_poly(series.coeffs())(x) - slack


@precision(256)
def test_a_tail_that_passes_is_positive():
    passed = 0
    for draw, terms in random_sums(1000):
        direction, start = draw.choice([1, -1]), Fraction(draw.randint(-8, 8), 2)
        with suppress(NotShown):
            if exponential_sum.ExponentialSum(terms).is_positive_on_tail(start, direction):
                passed += 1
                points = (ball(start) + direction * arb(k * k) / 16 for k in range(20))
                assert all(value(terms, x) > 0 for x in points)
    assert passed > 50

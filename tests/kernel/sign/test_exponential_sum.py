from fractions import Fraction

import pytest
from flint import arb

from verify.errors import NotShown
from verify.kernel.balls import ball, precision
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

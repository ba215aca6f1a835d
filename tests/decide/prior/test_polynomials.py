from fractions import Fraction
from itertools import pairwise
from math import prod

from hypothesis import given, settings
from hypothesis import strategies as st

from verify.decide.prior.interval import Interval, constant
from verify.decide.prior.polynomials import negative_point
from verify.kernel.expr.exact.ring import Y

simple = st.fractions(-3, 3, max_denominator=2)
places = simple | simple.map(lambda x: x + Fraction(1, 10**30)) | simple.map(lambda x: x * 10**9)


@settings(max_examples=200)
@given(
    st.lists(places, max_size=3), st.lists(places, max_size=3), st.sampled_from([1, -1]), st.data()
)
def test_a_negative_point_is_found_exactly_when_there_is_one(single, double, lead, data):
    roots = single + double + double
    low, high = sorted(data.draw(st.lists(places, min_size=2, max_size=2, unique=True)))
    if data.draw(st.booleans()):
        interval, low, high = Interval(), Fraction(-(10**12)), Fraction(10**12)
    else:
        interval = Interval(constant(low), constant(high))

    def value(x):
        return lead * prod(x - root for root in roots)

    p = prod((Y - constant(root) for root in roots), start=constant(lead))
    point = negative_point(p, interval)
    marks = sorted({low, high, *(root for root in roots if low < root < high)})
    assert (point is not None) == any(value((a + b) / 2) < 0 for a, b in pairwise(marks))
    assert point is None or (value(point) < 0 and constant(point) in interval)

import json
from fractions import Fraction
from itertools import pairwise
from math import prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.decide.sign import Negative, prove_nonnegative, zeros
from verify.errors import NotShown
from verify.kernel.allowance import Allowance
from verify.kernel.checks.sign.proof import require_nonnegative
from verify.kernel.expr.exact.comparison import is_zero
from verify.kernel.expr.exact.germ import germ
from verify.kernel.expr.real import enclose
from verify.kernel.expr.strict import read
from verify.kernel.fields import Fields
from verify.kernel.measure import Span
from verify.kernel.work import metered


def negative_point(text, low=None, high=None):
    """None if the kernel follows the proof within its limit; else a point that balls confirm."""
    f, span = read(text, "mu"), Span("mu", low and read(low), high and read(high))
    try:
        with metered(Allowance(2e7)):
            proof = prove_nonnegative(f, span)
    except Negative as found:
        assert enclose(f, found.point, 8192) < 0
        assert low is None or enclose(read(f"mu - ({low})", "mu"), found.point, 8192) > 0
        assert high is None or enclose(read(f"mu - ({high})", "mu"), found.point, 8192) < 0
        return found.point
    with metered(Allowance()):
        require_nonnegative(f, span, Fields(json.loads(json.dumps(proof))))
    return None


# Each touches 0, and a positive EPS takes it below.
TOUCHING = [
    "z^2 - 2*z + 1 - EPS",
    "(z^4 - 4*z^2 + 4 - EPS)*exp(-z^2/2)",
    "(z^2 - 2)^2*(z^2 + pi) - EPS",
    "exp(-z^2/8) - (1 + EPS)*exp(-z^2/2)",
    "exp(-z^2/8) - (exp(-1/6) + EPS)*exp(-(z - 1)^2/2)",
    "exp(-z^2/2)*(5 - EPS + 3*cos(z) + 4*sin(z))",
    "tan(1)*(1 + sin(atan(2)*z)) - EPS",
    "9/8 - EPS + cos(z) + cos(2*z)",
]


@pytest.mark.parametrize("z", ["((mu - 1000)/0.3)", "((mu - cos(2))/(1 + pi))"])
@pytest.mark.parametrize("text", TOUCHING)
def test_a_touching_zero_is_told_from_a_near_miss_on_either_side(text, z):
    text = text.replace("z", z)
    found = [negative_point(text.replace("EPS", f"({eps})")) for eps in ("0", "-1e-30", "1e-30")]
    assert [point is not None for point in found] == [False, False, True]


@pytest.mark.parametrize(
    ("true", "false", "span"),
    [
        ("mu - tan(1)^2", "mu - tan(1)^2 - 1e-30", ("tan(1)^2", None)),
        ("mu*(1 - mu)", "mu*(0.999 - mu)", ("0", "1")),
        ("cosh(mu) - 1", "cosh(mu) - 1 - 0.501*mu^2", ()),
        ("exp(3*mu - 1) - 3*mu", "exp(3*mu - 1) - 3*mu - 1e-30", ()),
        ("mu - sin(mu)", "mu - sin(mu) - mu^3/6", ("0", None)),
        ("sin(mu)", "sin(1.001*mu)", ("0", "pi")),
        ("cosh(mu)^2 - 4*cosh(mu) + 4", "cosh(mu)^2 - 4*cosh(mu) + 3.999", ()),
        ("mu^4 - 4*mu^2 + 4 + 1e-300", "mu^4 - 4*mu^2 + 4 - 1e-300", ()),
        ("(mu^3 - mu - 1)^8*(mu^2 + mu + 1)", "(mu^3 - mu - 1)^8*(mu^2 + mu - 1)", ()),
        ("(mu - 1000)^30 + (mu - 1000)^7 + 1", "(mu - 1000)^30 + (mu - 1000)^7 + 0.4", ()),
        ("1 - mu^2 + mu^4", "1 + mu^2 - 1e-300*mu^4", ()),
        ("2 + cos(mu) + cos(sqrt(2)*mu)", "1.9 + cos(mu) + cos(sqrt(2)*mu)", ()),
        ("1 + cos(mu^2)", "0.99 + cos(mu^2)", ()),
        ("1.2 + cos(mu) + cos(2*mu)", "1.1 + cos(mu) + cos(2*mu)", (None, "-1000")),
        ("(1 + cos(mu))*exp(-mu^2) + (1 - sin(mu))*exp(mu)", "1 + 1e-9*exp(mu)*cos(mu)", ()),
        ("5.1 + 3*cos(mu) + 4*sin(mu) - exp(-mu^2)", "5.1 + 5*cos(mu) - exp(-(mu - 3)^2)", ()),
        ("erfc(mu) - erfc(mu + 1)", "erfc(mu) - 1.01*erfc(mu + 1)", ()),
        ("2*erfc(mu) - erfc(mu + 1) - erfc(mu + pi)", "erfc(mu) - erfc(2*mu)", ()),
        ("exp(mu)*(2 - erfc(mu)) + exp(-mu)*erfc(mu + 1)", "exp(mu)*(1.99 - erfc(mu))", ()),
        ("mu - mu", "-1e-300", ()),
    ],
)
def test_what_is_true_is_proved_and_its_neighbour_is_refuted(true, false, span):
    assert negative_point(true, *span) is None
    assert negative_point(false, *span) is not None


def test_a_negative_point_is_short():
    assert negative_point("(mu - 7)^2 - 1e-30") == 7
    assert negative_point("(mu^2 - 2)^2 - 0.01") in (Fraction("1.4"), Fraction("-1.4"))


def test_a_long_sum_of_positive_terms_has_a_proof_of_one_step():
    terms = (f"sqrt(2)*(pi - 3)*(mu - {k})^2*exp(-(mu - {k})^2/3)" for k in range(500))
    assert prove_nonnegative(read(" + ".join(terms), "mu"), Span("mu")) == {"rule": "plain"}


@pytest.mark.parametrize("text", ["mu^2/mu^2", "sqrt(mu)", "tan(mu)^2", "log(-1)^2", "abs(mu)"])
def test_a_formula_that_is_not_analytic_everywhere_is_not_shown(text):
    with pytest.raises(NotShown) as failure:
        negative_point(text)
    assert not isinstance(failure.value, Negative)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("y - tan(1)", ["tan(1)"]),
        ("(y^2 - 2)*(y^3 - 3)*(2*y - 1)*exp(y)", ["sqrt(2)", "-sqrt(2)", "1/2"]),
        ("y^2 - 2*pi*y + pi^2", ["pi"]),
        ("exp(y) - 2", ["log(2)"]),
        ("y^2 + 1", []),
        ("cos(y)", []),
        ("log(1 + y^2)", []),
    ],
)
def test_zeros_are_exact(text, expected):
    found = zeros(germ(read(text, "y")))
    assert len(found) == len(expected)
    assert all(any(is_zero(x - germ(read(zero))) for x in found) for zero in expected)


simple = st.fractions(-3, 3, max_denominator=2)
places = simple | simple.map(lambda x: x + Fraction(1, 10**30)) | simple.map(lambda x: x * 10**9)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(places, max_size=3), st.lists(places, max_size=3), st.sampled_from([1, -1]), st.data()
)
def test_a_negative_point_is_found_exactly_when_there_is_one(single, double, lead, data):
    roots = single + double + double
    low, high = sorted(data.draw(st.lists(places, min_size=2, max_size=2, unique=True)))
    span = str(low), str(high)
    if data.draw(st.booleans()):
        span, low, high = (), Fraction(-(10**12)), Fraction(10**12)
    point = negative_point("*".join([f"({lead})", *(f"(mu - ({x}))" for x in roots)]), *span)
    marks = sorted({low, high, *(root for root in roots if low < root < high)})
    values = (lead * prod((a + b) / 2 - root for root in roots) for a, b in pairwise(marks))
    assert (point is not None) == any(value < 0 for value in values)

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify.errors import BadInput
from verify.numeric import Polynomial
from verify.numeric.reading import from_coefficients, from_formula

QUARTIC = Polynomial.perturbed(4, -0.01)


@pytest.mark.parametrize(
    "text", ["-y^2/4 - 0.01*y^4", "−y²(25 + y²)/100 + 7", "-log(2*pi)/2 - y**2/4 - 1e-2 y^4"]
)
def test_a_formula_counts_up_to_its_constant(text):
    assert from_formula(text) == QUARTIC


@pytest.mark.parametrize(
    "text",
    [
        "0,0,-1/4,0,-0.01",
        "[3, 0, -0.25, 0, -1e-2, 0]",
        "0 0 −0.25\t0\n-0.01",
        "0; 0; -1/4; 0; -1/100;",
    ],
)
def test_coefficients_as_people_type_them(text):
    assert from_coefficients(text) == QUARTIC


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "empty"),
        ("0,,1", "y\\^1"),
        ("0;0;-0,25", "y\\^2"),
        ("0 -1 -0,25", "y\\^0"),
        ("0, y", "rational number"),
        ("0, nan", "rational number"),
        ("1," * 300, "300 coefficients"),
        ("0, 1e-2000", "1000 digits"),
    ],
)
def test_a_list_that_is_unclear_is_refused(text, cause):
    with pytest.raises(BadInput, match=cause):
        from_coefficients(text)


@pytest.mark.parametrize("text", ["log(cosh(y))", "1/y", "pi*y^3", "y^3 + log(-1)", "|y|^3"])
def test_anything_else_is_sent_to_the_general_command(text):
    with pytest.raises(BadInput, match="verify bayes"):
        from_formula(text)


@given(st.lists(st.fractions(-(10**9), 10**9, max_denominator=1000), max_size=8))
def test_a_polynomial_reads_back_from_its_text(coefficients):
    polynomial = Polynomial([0, *coefficients])
    assert from_formula(str(polynomial)) == polynomial == eval(repr(polynomial))

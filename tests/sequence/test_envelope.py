"""An envelope holds its formula at every j of its window."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.formula.grammar import parse
from verify.kernel.balls import precision
from verify.kernel.expr import tree as t
from verify.kernel.expr.functions import FUNCTIONS, Function
from verify.kernel.expr.real import enclose
from verify.sequence.envelope import BITS, envelope
from verify.sequence.scale import Window

UNARY = ["exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "atan", "erf", "erfc"]
UNARY += ["asinh", "sqrt", "abs", "sign"]
BINARY = [
    *("({})+({})", "({})-({})", "({})*({})", "({})/({})", "({})^({})", "min({}, {})"),
    *("max({}, {})", "piecewise(j < 5000, {}, {})", "piecewise(sin(j) > 0 or j > 1e9, {}, {})"),
]
LEAVES = ["j", "-j", "1/j", "1+1/j", "log(j)", "j^(-0.51)", "j-3000", "2", "-0.3", "pi", "sqrt(j)"]
formulas = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: (
        st.builds("{}({})".format, st.sampled_from(UNARY), inner)
        | st.builds(str.format, st.sampled_from(BINARY), inner, inner)
    ),
    max_leaves=6,
)
windows = st.sampled_from(
    [
        Window(16, 32),
        Window(2048, 8192),
        Window(2**40, 2**41),
        Window(16, None),
        Window(2**30, None),
    ]
)


@settings(max_examples=400)
@given(formulas, windows, st.floats(0, 1))
def test_the_envelope_holds_the_formula(formula, window, place):
    tree = parse(formula, "j")
    last = window.stop - 1 if window.stop else window.start**3
    j = min(max(round(window.start * (last / window.start) ** place), window.start), last)
    with precision(BITS):
        term, value = envelope(tree, window, j % 2), enclose(tree, j, 1024)
        if not term.coefficient.is_finite() or not value.is_finite():
            return
        here = Window(j, j + 1)
        least, most = here.bounds(term.low)[0], here.bounds(term.high)[1]
        c = term.coefficient
        assert not value > c.upper() * (least if c.upper() <= 0 else most) * (
            1 + c.upper().sgn() * 1e-30
        )
        assert not value < c.lower() * (least if c.lower() >= 0 else most) * (
            1 - c.lower().sgn() * 1e-30
        )


@pytest.mark.parametrize(
    ("formula", "coefficient", "order"),
    [
        ("log(1 + 1/j)", 1, (-1, 0, 0)),
        ("sqrt(j + 1) - sqrt(j)", 0.5, (-0.5, 0, 0)),
        ("atan(j)/log(j + 1)^2", math.pi / 2, (0, -2, 0)),
        ("j^(-1 - 1/j)", 1, (-1, 0, 0)),
    ],
)
def test_leading_terms_survive_cancellation(formula, coefficient, order):
    with precision(BITS):
        term = envelope(parse(formula, "j"), Window(2**40, None), 0)
    assert term.low == term.high == order
    assert abs(term.coefficient - coefficient) < 1e-8


@pytest.mark.parametrize(
    "order", [(-2, 0, 0), (-1, 3, 0), (-0.5, -1, 0), (-0.5, -0.5, 1), (1, -1, 0)]
)
def test_sums_of_squares_are_bracketed(order):
    j = np.arange(70_000.0, 90_000)
    total = np.sum((j ** order[0] * np.log(j) ** order[1] * np.log(np.log(j)) ** order[2]) ** 2)
    with precision(BITS):
        lower, upper = map(float, Window(70_000, 90_000).square_sum(tuple(map(Fraction, order))))
    assert lower * (1 - 1e-9) <= total <= upper * (1 + 1e-9)
    assert upper < 1.2 * lower


def test_a_new_function_needs_only_its_entry_in_the_table(monkeypatch):
    monkeypatch.setitem(FUNCTIONS, "expm1", Function("exp(u)", "exp(u) - 1", direction=1))
    with precision(BITS):
        small, large = (
            envelope(t.call("expm1", parse(u, "j")), Window(2**40, None), 0)
            for u in ("1/j", "3log(j)")
        )
    assert small.low == small.high == (-1, 0, 0)
    assert large.low <= (3, 0, 0) <= large.high < (3.001, 0, 0)
    assert abs(small.coefficient - 1) < 1e-8 and abs(large.coefficient - 1) < 1e-8

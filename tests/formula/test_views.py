from fractions import Fraction

import numpy as np
import pytest
import sympy

from verify.errors import BadInput
from verify.formula import from_sympy, to_latex, to_numpy, to_sympy
from verify.formula.grammar import parse
from verify.formula.reading import as_tree
from verify.kernel.expr.real import enclose

FORMULAS = [
    "-y^2/4 + 1e-30*y^3",
    "e^(-y^2/2)*cosh(y)/sqrt(2*pi)",
    "2^y - 1/(1 + y^2)^(3/2)",
    "scad(y, 1/2) + hard(y, 1) + sign(y)*min(abs(y), 1, y^2)",
    "piecewise(y < -1 or 0 < y <= 1, atan(y), y != 2, asinh(y), 0)",
    "Phi(y) + erf(y)*student_t(y, 5) + log(2 + sin(y))",
]
POINTS = [Fraction(-9, 4), Fraction(-1, 2), Fraction(3, 4), Fraction(3, 2)]


@pytest.mark.parametrize("text", FORMULAS)
def test_every_view_has_the_values_of_the_tree(text):
    tree = parse(text)
    expected = pytest.approx([float(enclose(tree, x, 128)) for x in POINTS], rel=1e-12)
    y = sympy.Symbol("y", real=True)
    expression = to_sympy(tree)
    assert to_numpy(tree)([float(x) for x in POINTS]).tolist() == expected
    assert [float(expression.subs(y, x)) for x in POINTS] == expected
    assert [float(enclose(as_tree(expression), x, 128)) for x in POINTS] == expected


def test_an_array_is_nan_where_the_formula_is_undefined():
    for text in ("1/y", "log(y - 1)", "piecewise(y > 1, y)"):
        assert np.isnan(to_numpy(parse(text))([0.0, 2.0])).tolist() == [True, False]
    assert to_numpy(parse("3"))([[0, 1]]).tolist() == [[3, 3]]


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("-y^2/4 + 1e-30*y^3", r"-\frac{y^{2}}{4} + \frac{y^{3}}{10^{30}}"),
        ("(1 - y)^2/sqrt(pi)", r"\frac{\left(1 - y\right)^{2}}{\sqrt{\pi}}"),
        ("0.37*abs(y)*2^y", r"0.37 \left|y\right| \cdot 2^{y}"),
        ("y - (y + 1)", r"y - \left(y + 1\right)"),
        ("(y^2)^(1/3)", r"\left(y^{2}\right)^{1/3}"),
        (
            "piecewise(y <= 0, 1, y)",
            r"\begin{cases} 1 & \text{if } y \le 0 \\ y & \text{otherwise} \end{cases}",
        ),
    ],
)
def test_latex(text, latex):
    assert to_latex(parse(text)) == latex


def test_a_sympy_float_is_the_decimal_that_was_typed():
    assert from_sympy(sympy.Float(-0.1)).value == Fraction(-1, 10)
    assert from_sympy(sympy.Float("0.5000000000000000000001", 40)).value > Fraction(1, 2)


@pytest.mark.parametrize(
    "expression",
    [
        sympy.Symbol("y") + sympy.Symbol("a"),
        sympy.I * sympy.Symbol("y"),
        sympy.oo,
        sympy.Sum(sympy.Symbol("y"), (sympy.Symbol("k"), 5, 1)),
        sympy.Function("exp")(sympy.Symbol("y")),
        sympy.mathieuc(1, 1, sympy.Symbol("y")),
    ],
)
def test_what_the_grammar_lacks_is_refused(expression):
    with pytest.raises(BadInput):
        from_sympy(expression)


@pytest.mark.parametrize(
    "text",
    [
        "hyp1f1(1, 1.5, -y) + hyp0f1(2, y) + hyp2f1(1, 1, 3, -y) + hyperu(1, 2.5, y)",
        "besseli(1, y) + besselj(2, y) + besselk(0.5, y) + expint(1.5, y)",
        "dawson(y) + erfi(y) + voigt(y, 2, 1) + y! + loggamma(y) + polygamma(1, y)",
        "integral(exp(-t y), t, y, inf) + sum(y^k/k!, k, 0, inf)",
    ],
)
def test_special_functions_integrals_and_sums_have_one_value_in_every_view(text):
    tree = parse(text)
    value = float(enclose(tree, Fraction(3, 2), 64))
    y = sympy.Symbol("y", real=True)
    assert complex(to_sympy(tree, y).subs(y, sympy.S(3) / 2).evalf()) == pytest.approx(value)
    assert to_numpy(tree)([1.5]) == pytest.approx([value])


def test_an_integral_and_a_sum_come_back_from_sympy_and_print_as_in_a_paper():
    tree = parse("integral(hyp1f1(1, 2, t y), t, -inf, 0) + sum(besselk(k, y), k, 1, inf)")
    assert set(from_sympy(to_sympy(tree)).terms) == set(tree.terms)
    assert to_latex(tree) == (
        r"\int_{-\infty}^{0} {}_1F_1\left(1; 2; t y\right) \, dt"
        r" + \sum_{k = 1}^{\infty} K_{k}\left(y\right)"
    )

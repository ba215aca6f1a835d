"""No conviction rests on the last digits of a float, and a float shields no wrong formula."""

import math
from fractions import Fraction

import numpy as np
import pytest
import sympy
from sympy import Abs, Max, cos, exp, sign, stats, tanh

from verify.decide import is_bayes, rounding
from verify.decide.rounding import Floats
from verify.formula.reading import as_tree
from verify.formula.text import to_text
from verify.kernel.expr import tree as t
from verify.kernel.expr.real import enclose
from verify.kernel.recheck import MAX_PRECISION, recheck

y = sympy.Symbol("y", real=True)
a, b = math.log(3), math.exp(0.3)  # no simple number is near these


def normal(sd):
    return stats.density(stats.Normal("x", 0, sd))(y)


@pytest.mark.parametrize(
    ("given", "read"),
    [
        (0.1, "0.1"),
        (0.1 * 3, "0.3"),
        (0.50000000000001, "0.50000000000001"),
        (1.2345678 * 3, "3.7037034"),
        (-1 / (2 * 0.7**2), "-50/49"),
        (0.333333333333333, "1/3"),
        (math.sqrt(2), "sqrt(2)"),
        (np.pi / 2, "pi/2"),
        (np.float64(1) / 3, "1/3"),
        (np.float32(1 / 3), "1/3"),
        (a, "1.0986122886681098"),
        (sympy.Float("0.5000000000000000000001", 40), "0.5000000000000000000001"),
        ("0.30000000000000004", "0.30000000000000004"),
        (Fraction(10**16 + 1, 10**16), "1.0000000000000001"),
    ],
)
def test_a_long_float_is_read_as_a_simple_number_that_is_near(given, read):
    assert to_text(as_tree(given, "y", Floats().simplest)) == read


@pytest.mark.parametrize(
    "question",
    [
        {"density": normal(0.7), "sigma": 0.7},
        {"rule": tanh(y / 2), "sigma": math.sqrt(2)},
        {"log_density": "-9y^2/2", "sigma": 1 / 3},
        {"rule": a * tanh(a * y)},
    ],
    ids=str,
)
def test_a_bayes_formula_in_floats_is_bayes(question):
    assert is_bayes(**question).verdict == "bayes"


@pytest.mark.parametrize(
    "question",
    [
        {"density": normal(a), "sigma": a},
        {"rule": a * tanh(a * y / 0.49), "sigma": 0.7},
        {"rule": y / 2 + 2 * y * b**2 / (y**2 + 2 * b**2) * (1 + 2**-52), "sigma": b},
        {"density": exp(-(y**2) / 4) * (1 + math.exp(-1) * cos(y))},
        {"rule": sympy.Piecewise((a * y / 2, y < 1), (sympy.log(3) * y / 2, True))},
        {"log_density": -(y**2) / 4 + (0.1 + 0.2 - 0.3) * y**3},
        {"log_density": "-9y^2/2", "sigma": float(np.float32(1 / 3))},
    ],
    ids=str,
)
def test_rounding_alone_convicts_nothing(question, monkeypatch):
    cheap = rounding.refutations
    monkeypatch.setattr(rounding, "refutations", lambda *given, deep: cheap(*given))
    answer = is_bayes(**question)
    assert (answer.verdict, answer.certificate) == ("undecided", None)
    assert "rounding of a float" in answer.reason
    as_text = {answer.subject.kind.replace("-", "_"): answer.subject.formula}
    assert is_bayes(**as_text, sigma=answer.subject.noise.sigma).verdict == "not-bayes"


@pytest.mark.parametrize(
    "question",
    [
        {"log_density": -a * y**2 / 4 + a * y**3 / 50 - b * y**4 / 100},
        {"log_density": -a * y**2 / 4 + b * 1e-30 * y**3},
        {"density": normal(0.9 * b), "sigma": b},
        {"density": normal(b * (1 - 1e-9)), "sigma": b},
        {"density": (y**2 + a) * exp(-(y**2) / 4)},
        {"density": 1 / (a + y**2), "sigma": b},
        {"rule": sign(y) * Max(Abs(y) - a, 0)},
        {"rule": b * tanh(a * y)},
        {"rule": y / 2 + 2 * y / (y**2 + a)},
    ],
    ids=str,
)
def test_a_plainly_wrong_formula_in_floats_is_convicted(question):
    answer = is_bayes(**question)
    assert answer.verdict == recheck(answer.certificate).verdict == "not-bayes"


def test_no_precision_narrows_the_ball():
    angle = t.multiply(t.number(Fraction(1, 10**4000)), rounding.ANGLE)
    ball = enclose(t.call("sin", angle), bits=MAX_PRECISION)
    assert ball.contains(-1) and ball.contains(1)

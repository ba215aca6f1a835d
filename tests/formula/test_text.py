"""Strict text has one reading, which the kernel and the grammar share."""

import random
from fractions import Fraction

import pytest

from verify.errors import BadInput
from verify.formula.grammar import parse
from verify.formula.numbers import rational_text
from verify.formula.reading import read_subject
from verify.formula.text import to_text
from verify.kernel.expr import strict
from verify.kernel.expr import tree as t
from verify.kernel.expr.functions import FUNCTIONS
from verify.kernel.fields import rational

UNARY = [name for name, function in FUNCTIONS.items() if function.arguments == "u"]
NUMBERS = ["1", "-1", "2", "10", "1/2", "-1/2", "-2/3", "0.37", "2e-7", "-3e9", "1/1024"]


def tree(draw, depth):
    if depth == 0 or draw.random() < 0.15:
        return draw.choice([t.Y, t.Y, t.Pi(), t.number(Fraction(draw.choice(NUMBERS)))])
    a, b, c = (tree(draw, depth - 1) for _ in range(3))
    exponent = draw.choice([t.multiply(t.Y, c), *map(t.number, (2, -1, -2, 1, Fraction(1, 2)))])
    test = t.Comparison(a, draw.choice(list(t.RELATIONS)), b)
    both = t.Logic(draw.choice(["and", "or"]), (test, t.Logic("and", (test, test))))
    return draw.choice(
        [
            t.add(a, b, c),
            t.subtract(a, b),
            t.multiply(a, b, c),
            t.divide(a, b) if b != t.ZERO else a,
            t.power(a, exponent) if a != t.ZERO else a,
            t.call(draw.choice([*UNARY, "abs"]), t.add(t.Y, a)),
            t.call("hyp1f1", t.ONE, t.HALF, t.add(t.Y, a)),
            t.Integral(t.multiply(t.Variable("k"), a), "k", t.MINUS_INFINITY, b),
            t.call("max", a, b, c),
            t.Piecewise((draw.choice([test, both]),), (c, draw.choice([t.Y, t.UNDEFINED]))),
        ]
    )


def test_both_readers_give_back_the_tree_that_was_written():
    draw = random.Random(0)
    for _ in range(300):
        text = to_text(written := tree(draw, 3))
        assert strict.read(text, "y") == written == parse(text), text


def test_whatever_the_strict_reader_accepts_the_grammar_reads_alike():
    words = "y y y 2 1 0.5 2e-3 pi (y) (-y) (2) ( ) + - * * / / ^ ^ , < exp( max( e |"
    draw, accepted = random.Random(1), 0
    for _ in range(30_000):
        text = draw.choice(["", " "]).join(draw.choices(words.split(), k=draw.randint(1, 7)))
        try:
            found = strict.read(text, "y")
        except BadInput:
            continue
        if not isinstance(found, t.Comparison | t.Logic) and t.UNDEFINED not in t.nodes(found):
            accepted += 1
            assert found == parse(text), text
    assert accepted > 1000


@pytest.mark.parametrize(
    "text",
    [
        *("", "2y", "2 y", "y(y)", "y**2", "y²", "|y|", "e", "Y", "x", "[y]", ".5", "1.", "1e+3"),
        *("y^-1", "y^1", "y^0.5", "y^y", "y^2^3", "y^pi", "+y", "--y", "y*-1", "y + -1", "y/2*y"),
        *("ln(y)", "phi(y)", "Exp(y)", "exp (y)", "exp y", "exp(y, y)", "max(y)", "(y, y)"),
        *("(y", "y)", "y) + (y", "y), (y", "y, y", "()", "y*(y < 1)", "exp(y < 1)", "0 < y < 1"),
        *("y < 1 and y < 2 or y < 3", "y and y", "piecewise(y, 1, 2)", "piecewise(y)", "atom(y)"),
    ],
)
def test_the_strict_reader_refuses_everything_else(text):
    with pytest.raises(BadInput):
        strict.read(text, "y")


@pytest.mark.parametrize("text", ["0", "-2/3", "0.25", "1e-300", "-1.5e40", "120", "1/1024", "1e7"])
def test_a_number_is_written_exactly_and_briefly(text):
    assert rational_text(rational(text, "")) == text


@pytest.mark.parametrize(
    "text",
    ["3^4000*10^2000", "10^4000", "10^-4000", "2^13287 + 2^13286", "3^8300/10^1000/2^100"],
)
def test_the_longest_numbers_are_read_back(text):
    assert read_subject("rule", f"y*({text})").tree == parse(f"y*({text})")


def test_the_deepest_formula_is_read_back():
    text = "y^(-" * 4 + "sin(-" * 244 + "y" + ")" * 248
    assert read_subject("rule", text).tree == parse(text)


def test_a_formula_whose_strict_text_is_too_long_is_refused_as_a_formula():
    text = "+".join("cbrt(" * depth + "y" + ")" * depth for depth in (14, 14, 11))
    with pytest.raises(BadInput, match=r"^the formula is too long.*400,000 symbols"):
        read_subject("rule", text)

import random
import re

import pytest

from verify.formula.grammar import parse
from verify.formula.latex import to_latex
from verify.report.site import formula, latex
from verify.report.site.mathml import prose, typeset

KNOWN = [
    *formula.SYMBOLS,
    *formula.OPERATORS,
    *formula.DELIMITERS,
    *formula.SPACES,
    *formula.ESCAPED,
    *(f"{size}(" for size in formula.SIZES),
    *(command + "{a}" * count for command, count in formula.ARGUMENTS.items()),
    *(command + "{a b}" for command in formula.WORDS),
    *(rf"\begin{{{name}}} a & b \\ c & d \end{{{name}}}" for name in formula.ENVIRONMENTS),
]


def test_every_known_command_is_typeset():
    assert [command for command in KNOWN if typeset(f"x {command} y") is None] == []


@pytest.mark.parametrize(
    "text",
    [
        r"\frac{1",
        r"\frac1",
        "x^",
        "x^2^3",
        "x_1_2",
        "a & b",
        "50%",
        r"\left( x",
        r"\nosuch",
        r"\href{page.html}{x}",
        r"\style{color:red}{x}",
        r"\input{notes}",
        r"\newcommand{\a}{\a\a}\a",
        r"\text{&#x3C;}",
        "{" * 2000 + "}" * 2000,
    ],
    ids=lambda text: text[:30],
)
def test_what_is_no_formula_is_shown_as_typed(text):
    assert prose(f"${text}$").unescape() == f"<code>${text}$</code>"
    assert not re.search(r"(?<!\\)\$", latex.prose(f"${text}$"))


@pytest.mark.parametrize("text", [r"\text{<b>x</b>}", r"\operatorname{<b>}", "<b>x</b>"])
def test_markup_in_a_formula_is_escaped(text):
    assert "<b>" not in typeset(text)
    assert "&lt;" in typeset(text)


def test_arguments_are_read_as_tex_reads_them():
    assert formula.well_formed(r"\frac12 x^23 \le μ²") == r"\frac{1}{2}x^{2}3\le\mu{}^{2}"


def test_a_sign_is_spaced_only_between_terms():
    spaces = re.findall(r'rspace="([^"]+)">−', typeset(r"-x - \exp(-x)"))
    assert spaces == ["0", "0.222em", "0"]


def test_a_long_formula_can_be_broken_and_a_short_one_cannot():
    assert typeset("x = 1").count("<math") == 1
    assert typeset(" + ".join(["a(x)"] * 20)).count("<math") > 5


def test_whatever_is_typed_compiles(pdflatex):
    rng = random.Random(0)
    joints = [
        *"xy12{}{}^_^_'[]&*%#$²μ",
        "\\\\",
        r"\left(",
        r"\right)",
        r"\limits",
        r"\sqrt",
        r"\frac",
    ]
    soups = [
        " ".join(rng.choice(joints if rng.random() < 0.7 else KNOWN) for _ in range(5))
        for _ in range(2000)
    ]
    assert sum(formula.well_formed(soup) is not None for soup in soups) > 200
    texts = [f"${text}$" for text in (*KNOWN, *soups)] + [chr(code) for code in range(0x2300)]
    body = "\n\n".join(map(latex.prose, texts))
    pdflatex(
        rf"\documentclass{{article}}\usepackage{{amsmath,amssymb}}\begin{{document}}{body}\end{{document}}"
    )


@pytest.mark.parametrize(
    ("text", "letters"),
    [
        (r"\mathbf{10}", "𝟏𝟎"),
        (r"\mathbb{1}", "𝟙"),
        (r"\mathbf{X_1}", "𝐗𝟏"),
        (r"\mathcal{BP}", "ℬ𝒫"),
        (r"\boldsymbol{\beta}", "𝜷"),
    ],
)
def test_a_letters_face_does_not_rest_on_an_attribute_that_chromium_ignores(text, letters):
    assert typeset(text).striptags() == letters


def test_an_indicator_does_not_read_as_its_factors_last_digit():
    assert typeset(to_latex(parse("0.001 (y > 3)"))).striptags().startswith("0.001⋅𝟏[")

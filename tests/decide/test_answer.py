import json
import re
import shutil
import subprocess

import pytest
from latex2mathml.converter import convert

from verify.decide import Answer, is_bayes, table_verdict
from verify.tables import tabulate

QUESTIONS = [
    {"rule": "tanh(y)"},
    {"rule": "1 + tanh(y - 500)"},
    {"rule": "2*y", "prior": "1/(1 + mu^2)"},
    {"rule": "scad(y, 1)"},
    {"rule": "y - 2*y/(1 + y²)"},
    {"density": "phi(y) + exp(-y)*Phi(y - 1)"},
    {"density": "student_t(y, 5)", "sigma": "1/2"},
    {"density": "(y^2 + 1.5)*exp(-y^2/4)"},
    {"density": "exp(-y^2/8) + exp(-y^2/1.8)"},
    {"log_density": "-y^2/4 + 1e-30*y^3"},
    {"log_density": "-y^2"},
]


@pytest.fixture(scope="module")
def answers():
    marked_up = Answer("undecided", r"50% of \input{x} & <b>#1_a</b> $ ~ ^ ☃ }")
    discrete = table_verdict(tabulate([-1, 0, 1], rule=[-0.762, 0, 0.762]))
    return [*(is_bayes(**question) for question in QUESTIONS), marked_up, discrete]


def test_the_paragraph_states_the_prior_or_the_witness(answers):
    assert r"\frac{1}{2} \, \delta_{-1} + \frac{1}{2} \, \delta_{1}" in answers[0].latex()
    assert r"is not Bayes" in answers[7].latex()
    assert r"$\mu = 0$, where it is $-0.707107$" in answers[7].latex()


def test_the_paragraph_is_plain_ascii_with_no_markup_from_the_reason(answers):
    for answer in answers:
        paragraph = answer.latex()
        assert paragraph.isascii()
        assert not re.search(r"\\input|(?<!\\)[%#]|<b>", paragraph)
        for formula in re.findall(r"(?<!\\)\$(.+?)(?<!\\)\$", paragraph):
            assert convert(formula).startswith("<math")


@pytest.mark.skipif(shutil.which("pdflatex") is None, reason="pdflatex is not installed")
def test_the_paragraphs_compile(answers, tmp_path):
    body = "\n\n".join(answer.latex() for answer in answers)
    paper = (
        rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}\end{{document}}"
    )
    (tmp_path / "paper.tex").write_text(paper)
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-2000:]


def test_a_notebook_shows_the_verdict_and_the_prior_as_mathematics(answers):
    shown = answers[0]._repr_markdown_()
    assert shown.startswith("**bayes.**")
    assert f"$${answers[0].prior.latex}$$" in shown


def test_json_is_strict_and_has_a_prior_only_where_there_is_one(answers):
    for answer in [*answers, is_bayes(rule="1e400")]:
        document = json.loads(json.dumps(answer.as_json(), allow_nan=False))
        assert ("prior" in document) == (answer.verdict not in ("not-bayes", "undecided"))


def test_the_paragraph_keeps_the_users_functions_and_writes_pi():
    normal, logistic = (is_bayes(rule=f"y {f}(y)").latex() for f in ("Phi", "sigmoid"))
    assert r"\delta(y) = y \Phi\left(y\right)" in normal and "erfc" not in normal
    assert r"At $y \approx \pi i$" in logistic and "3.14" not in logistic

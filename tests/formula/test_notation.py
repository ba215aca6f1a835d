"""The notation of papers: other letters, LaTeX and indicators."""

import pytest

from verify.errors import BadInput
from verify.formula.grammar import parse
from verify.formula.latex import to_latex
from verify.formula.spelling import meant
from verify.kernel.expr import tree as t

SAME = r"""
x - 2x/(1 + x^2)                          ~ y - 2y/(1 + y^2)
θ/2                                       ~ y/2
tanh(z_i)                                 ~ tanh(y)
(|x| - 1)^+ sign(x)                       ~ max(|y| - 1, 0) sign(y)
x^+                                       ~ max(y, 0)
relu(y) + softplus(y)                     ~ max(y, 0) + log(1 + exp(y))
y I(|y| > 2)                              ~ y (|y| > 2)
x 1{|x| > 2}                              ~ y (|y| > 2)
y 1_{|y| > 2}                             ~ y (|y| > 2)
y 𝟙[y > 0, y < 1]                         ~ y (y > 0 and y < 1)
y I_{y > 0}                               ~ y (y > 0)
y - \frac{2y}{1+y^2}                      ~ y - 2y/(1 + y^2)
$$\dfrac12 x.$$                           ~ y/2
\left(1 - \frac{1}{y_i^2}\right)_{+} y_i  ~ max(1 - 1/y^2, 0) y
\frac{1}{\sqrt{2\pi}} e^{-y^2/2}          ~ (1/sqrt(2 pi)) exp(-y^2/2)
ye^{-y}                                   ~ y exp(-y)
\exp\left\{-\frac{y^2}{4}\right\}         ~ exp(-y^2/4)
\operatorname{sgn}(y)\,(\lvert y\rvert - 1)^{+} ~ sign(y) max(|y| - 1, 0)
y\,\mathbb{1}\{|y| \geq 2\}               ~ y (|y| >= 2)
y\mathbf{1}_{\{|y| > 2\}}                 ~ y (|y| > 2)
\mathbb 1_{[0, 1)}(y)                     ~ (0 <= y < 1)
\mathbb{1}_{[0, 1]}(2y)                   ~ (0 <= 2y <= 1)
\mathbb{1}_{(0, \infty)}(-y)              ~ (0 < -y)
\mathbb{1}\{y > 0, 1 - |y| \in (0, 1]\}   ~ (y > 0 and 0 < 1 - |y| <= 1)
\mathbb{1}\{y < 0 \lor y^2 \in [1, 2)\}   ~ (y < 0 or 1 <= y^2 < 2)
1/y \, \mathbb{1}\{y > 1\}                ~ (1/y) (y > 1)
phi(0) - phi(y) + 1/cauchy(0, 2)          ~ phi(0, 0, 1) - phi(y) + 1/(cauchy(0, 2))
besselK(0, y)                             ~ besselk(0, y)
\log\cosh y + \tanh 2y                    ~ log(cosh(y)) + tanh(2y)
\sin^2 y \cos y                           ~ sin(y)^2 cos(y)
\log|y| \cdot \log_2 y                    ~ log(|y|) (log(y)/log(2))
\tanh\frac{y}{2}                          ~ tanh(y/2)
\sqrt[3]{y}                               ~ cbrt(y)
y^\frac12 + 1.5\times 10^{-3}             ~ y^(1/2) + 0.0015
{y \over 2}                               ~ y/2
\varphi(y)/\Phi(y)                        ~ phi(y)/Phi(y)
I_1(y)/I_0(y)                             ~ besseli(1, y)/besseli(0, y)
{}_1F_1(1; 3/2; -y^2/2)                   ~ hyp1f1(1, 3/2, -y^2/2)
\int_0^1 e^{-\kappa y^2}\,\mathrm{d}\kappa ~ integral(exp(-kappa y^2), kappa, 0, 1)
\int_{-\infty}^\infty \phi(y - t) dt + 1  ~ integral(phi(y - t), t, -inf, inf) + 1
\int_0^\infty \frac{dt}{y^2 + t^2}        ~ integral(1/(y^2 + t^2), t, 0, inf)
\sum_{k=0}^{\infty} \frac{y^k}{k!} - 1    ~ sum(y^k/k!, k, 0, inf) - 1
\sum_{k \in \mathbb{Z}} \phi(y - k)       ~ sum(phi(y - k), k, -inf, inf)
\begin{cases} y, & \text{if } |y| > 2, \\ 0 & \text{otherwise.} \end{cases} ~ hard(y, 2)
\begin{cases} y & \max(y, 1) < 2, y > 0 \end{cases} ~ piecewise(max(y, 1) < 2 and y > 0, y)
"""


@pytest.mark.parametrize("line", SAME.strip().splitlines())
def test_it_is_read_as(line):
    written, plain = line.split(" ~ ")
    assert parse(written) == parse(plain)


def test_a_prior():
    written = r"0.9\delta_0(\theta) + 0.1\,\mathrm{horseshoe}(\theta)"
    assert parse(written, "mu") == parse("0.9 atom(mu) + 0.1 horseshoe(mu)", "mu")


@pytest.mark.parametrize("law", ["normal(0, 2)", "beta(2, 3)", "horseshoe(1)", "dexp(2)"])
def test_a_law_without_its_variable_is_not_a_flat_prior(law):
    with pytest.raises(BadInput, match="its variable first"):
        parse(f"0.9 atom(mu) + 0.1 {law}", "mu")


def test_a_statement():
    assert parse(r"\frac{ab}{2} \le \gamma(1 + a)", None) == parse("a b/2 <= gamma*(1 + a)", None)


def test_a_bound_y_does_not_capture_the_variable():
    tree = parse("integral(x y, y, 0, 1)")
    assert t.free_names(tree) == {"y"}
    assert t.free_names(tree.body) == {"y", tree.variable}


@pytest.mark.parametrize("text", ["y - 2y/(1 + y^2)", "tanh(y/2) sqrt(1 + y^2)", "exp(-|y|/3)"])
def test_our_own_latex_is_read_back(text):
    assert parse(f"${to_latex(parse(text))}$") == parse(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\tanh y/2", r"tanh\(y / ...\) or tanh\(y\) /"),
        (r"\exp\frac12 y^2", "may mean"),
        (r"\sin^{-1}(y)", "inverse or its reciprocal"),
        (r"\sin{y}^2", "power of sin or of its argument"),
        (r"1/2\sqrt{y}", "a/bc"),
        ("$y^23$", r"\^\{23\} or \^\{2\}\*3"),
        (r"2\frac{1}{2}y", "needs"),
        (r"\delta(y) = y/2", "right-hand side"),
        (r"\int y\,dt", "both its ends"),
        (r"\int_0^1 y", "differential"),
        (r"\frac{y}{2", "missing"),
        (r"\input{y}", "not understood"),
        (r"\mathcal{N}(y; 0, 2)", "variance b or the sd b"),
        ("$" + "{" * 500, "nested"),
        (r"\mathbb{1}\{y \in [0, 1] + 2\}", "after an interval"),
        (r"\mathbb{1}_{\{y > 0\}}(y)", "argument or a factor"),
        ("1_{y > 0}(y)", "argument or a factor"),
        (r"(1 - y^2)^{3/2}_+", "of the base or of the exponent"),
        ("y_{i+1}", "letters or digits"),
        (r"\sum_{i=1}^{2} x_i", "does not change with i"),
        (r"\phi^{(2)}(y)", "derivative"),
        (r"\phi(y; 0, 2^2)", "a variance or an sd"),
        (r"1/\pi\sqrt{1 - y^2}", "a/bc"),
        (r"\int_1^2 e^{-1/ty} dt", "a/bc"),
        ("sum(y^k/2^k k!, k, 0, inf)", "a/bc"),
        (r"\log 2 \, \tanh y", "may mean"),
        (r"\int_0^1 dy\, e^{-y^2}", "before its differential"),
        ("besselK(y, 1)", "the order comes first"),
        ("0.5 cauchy(0, 1) + 0.5 phi(y)", r"write cauchy\(y, ...\)"),
        ("x + z", "the only variable is x"),
        ("mu/2", "the only variable is y"),
        ("f(2)", "unknown name"),
        ("I(y)", "a condition"),
    ],
)
def test_it_is_refused(text, cause):
    with pytest.raises(BadInput, match=cause):
        parse(text)


def test_only_a_slip_gets_a_suggestion():
    slips = {"tanhh": "tanh", "sqtr": "sqrt", "sigmod": "sigmoid", "horse_shoe": "horseshoe"}
    assert {word: meant(word) for word in slips} == slips
    others = "sinc erfinv softmax arccoth asech besselh hyp1f2 log100 qnorm lognormal gelu tanc"
    assert not any(map(meant, others.split()))

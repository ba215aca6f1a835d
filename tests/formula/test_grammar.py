import random
from fractions import Fraction

import mpmath
import pytest

from verify.errors import BadInput
from verify.formula.grammar import parse
from verify.formula.reading import read_subject
from verify.formula.text import to_text
from verify.kernel.expr.polynomial import polynomial
from verify.kernel.expr.real import enclose

POINTS = [Fraction(k, 7) for k in (-30, -16, -9, -2, 3, 11, 19, 33)]


def values(text, variable="y"):
    tree = parse(text, variable)
    return [float(enclose(tree, x, 128)) for x in POINTS]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2y", "2*y"),
        ("2 tanh(2y)", "2*tanh(2*y)"),
        ("3y^2", "3*(y*y)"),
        ("y² − y⁻¹", "y*y - 1/y"),
        ("10² y", "100*y"),
        ("2×y·π", "2*y*pi"),
        ("√(2π) √2 y", "sqrt(2*pi)*sqrt(2)*y"),
        ("-y^2", "-(y*y)"),
        ("2^3^2", "512"),
        ("y**2/2/3", "(y*y)/6"),
        ("||y| - 1| + 2|y - 1|", "abs(abs(y) - 1) + 2*abs(y - 1)"),
        ("ln|y|", "log(abs(y))"),
        ("e^(−y²/2) cosh(y)", "exp(-(y*y)/2)*cosh(y)"),
        ("e^-y/(1 + e^-y)^2", "exp(-y)/((1 + exp(-y))^2)"),
        ("2e^y + 2e-1 + 2e - 1", "2*exp(y) + 1/5 + 2*exp(1) - 1"),
        ("1/2 y + ½y", "y"),
        ("1/sqrt(2pi) exp(-y^2/2)", "dnorm(y)"),
        ("y(y + 1)[y - 1]{y}", "y*(y + 1)*(y - 1)*y"),
        ("sech²(y) + cosh^2(y)", "1/(cosh(y)*cosh(y)) + cosh(y)*cosh(y)"),
        ("Exp(y) + Abs(y) + arcsinh(y)", "exp(y) + abs(y) + asinh(y)"),
        ("EXP(-Y^2/4) + 2Y", "exp(-y^2/4) + 2*y"),
        ("(1 - 1/y^2)_+ y + (y)₊^2 + |(y)_{+}|", "js(y) (|y| > 1) + (y^2 + y) (y > 0)"),
        ("e^2*y + e^-1 * y + e^-1*2", "exp(2)*y + (y + 2)/e"),
        ("(|y|-1)^+ sign(y) + (y)^+-(-y)^+", "soft(y, 1) + y"),
        ("(y^2+2)^+exp(-y^2/4)", "(y^2 + 2) exp(-y^2/4)"),
        ("(y)^{+} + [y]⁺ + (y) ^ (+) + y^+ + y_+ + sinh(y)^+", "(5y + sinh(y)) (y > 0)"),
        ("e^+y + 2^+y + y^+3 + y⁺²", "exp(y) + 2^y + y^3 + y^2"),
        ("e^-y^2 * 0.25 + e^-y^2 / 4", "exp(-y^2)/2"),
        ("e^-y*cosh(y) + 2^-y*3^y + 2^y*y^2", "cosh(y)/exp(y) + 1.5^y + (2^y) y y"),
        ("10^-3*y^3 + (2pi)^-0.5*exp(-y^2/2)", "y^3/1000 + phi(y)"),
        ("(1 + y^2)^-2*y + exp(-2)*(2^y)/y", "y/(1 + y^2)^2 + exp(y log(2) - 2)/y"),
        ("1e-3y + 2e-3*y + 1e-30 y^3 + 2e+02y + 1e+2*y", "300.003 y + y^3/10^30"),
        ("√3/2 y + cosh(y)^2 + (log|y|)^2", "sqrt(3)*y/2 + cosh(y) cosh(y) + log(y^2)^2/4"),
        ("φ(y) Φ(y)", "phi(y)*pnorm(y)"),
        ("piecewise(y < -1, -1, -1 <= y ≤ 1, y, 1)", "max(-1, min(y, 1))"),
        ("Piecewise((0, (y > -1) & (y < 1)), (y, True))", "hard(y, 1)"),
        ("ifelse(y < -1 or y > 1, y, 0)", "y (|y| > 1)"),
    ],
)
def test_a_formula_means_what_people_mean(written, meant):
    assert values(written) == pytest.approx(values(meant), rel=1e-14)
    assert values(to_text(parse(written))) == pytest.approx(values(meant), rel=1e-14)


def scad(y, threshold, a):
    if abs(y) <= 2 * threshold:
        return mpmath.sign(y) * max(abs(y) - threshold, 0)
    if abs(y) <= a * threshold:
        return ((a - 1) * y - mpmath.sign(y) * a * threshold) / (a - 2)
    return y


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        ("soft(y, 1)", lambda y: y - max(-1, min(y, 1))),
        ("hard(y, 2)", lambda y: y * (abs(y) > 2)),
        ("scad(y, 1)", lambda y: scad(y, 1, 3.7)),
        ("scad(y, 0.5, 3)", lambda y: scad(y, 0.5, 3)),
        ("james_stein(y, 2)", lambda y: (1 - 2 / y**2) * y),
        ("james_stein_plus(y, 2)", lambda y: max(1 - 2 / y**2, 0) * y),
        ("phi(y, 1, 2)", lambda y: mpmath.npdf(y, 1, 2)),
        ("Phi(y, 1, 2)", lambda y: mpmath.ncdf(y, 1, 2)),
        ("cbrt(y^3)", lambda y: y),
    ],
)
def test_a_named_function_has_its_textbook_values(text, reference):
    assert values(text) == pytest.approx([float(reference(float(x))) for x in POINTS])


@pytest.mark.parametrize(
    ("text", "name", "parameters"),
    [
        ("student_t(y, 4.5, 2)", "t", (4.5, 0, 2)),
        ("logistic(y, 2)", "logistic", (0, 2)),
        ("laplace(y - 1, 2)", "laplace", (1, 2)),
        ("cauchy(y, 2)", "cauchy", (0, 2)),
    ],
)
def test_a_named_density_agrees_with_scipy(text, name, parameters):
    from scipy import stats

    expected = getattr(stats, name).pdf([float(x) for x in POINTS], *parameters)
    assert values(text) == pytest.approx(expected)


def test_decimals_are_exact_and_the_variable_may_be_another():
    assert parse("0.1 + 0.2 - 0.3 + 1e-300").value == Fraction(1, 10**300)
    assert values("μ^2 + mu", "mu") == values("j^2 + j", "j") == values("y^2 + y")


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("tanhh(y)", 1, "did you mean tanh"),
        ("y + x", 5, "the only variable is y"),
        ("__import__(y)", 1, "unknown name"),
        ("(y + 1", 1, "never closed"),
        ("y + 1)", 6, "closes nothing"),
        ("(y]", 3, "closes nothing"),
        ("y +", 4, "ends too soon"),
        ("0,5 y", 2, "decimals take a point"),
        ("exp(0,5 y)", 1, "wrong number of arguments"),
        ("m = y", 1, "unknown name"),
        ("sin y", 5, "needs brackets"),
        ("1/2y", 4, "may mean"),
        ("y/2 pi", 5, "may mean"),
        ("1/(1 + y)(2 + y)", 10, "may mean"),
        ("e^-y^2/2", 3, "where the exponent ends"),
        ("e^2y", 3, "where the exponent ends"),
        ("e^-0.25*y^2", 3, "where the exponent ends"),
        ("e^-(1/4)y^2", 3, "where the exponent ends"),
        ("e^-(y^2)/4", 3, "where the exponent ends"),
        ("e^-y^2*0.25", 3, "where the exponent ends"),
        ("e ^ -y ^ 2 / 4", 5, "where the exponent ends"),
        ("2^-0.25*y^2", 3, "where the exponent ends"),
        ("2^-0.25 y^2", 3, "where the exponent ends"),
        ("2^-0.5*abs(y)", 3, "where the exponent ends"),
        ("e^-y*y", 3, "where the exponent ends"),
        ("e^y*0.5", 3, "where the exponent ends"),
        ("e^-1/y^2", 3, "where the exponent ends"),
        ("e^1/y", 3, "where the exponent ends"),
        ("(1+y^2)^-(5+1)/2", 9, "where the exponent ends"),
        ("(y+1)^- sign(y)", 7, "negative part"),
        ("(y+1)^-exp(y)", 7, "negative part"),
        ("y^- + 1", 3, "negative part"),
        ("log|cosh(y)|^2", 13, "of its argument"),
        ("log|y|²", 7, "of its argument"),
        ("log (y + 1)^2", 12, "of its argument"),
        ("(2e+2cos(y))", 2, "power of ten"),
        ("2e-2cos(y)", 1, "power of ten"),
        ("2e+2*cos(y)", 1, "power of ten"),
        ("1e+2y", 1, "power of ten"),
        ("2e-y", 2, "power of ten"),
        ("√y/2", 1, "how far the root reaches"),
        ("√2/π", 1, "how far the root reaches"),
        ("y + delta(y)", 5, "only a prior"),
        ("y + Y", 5, "the only variable is y"),
        ("y^1/2", 3, "where the exponent ends"),
        ("2 3", 3, "operator is missing"),
        ("1.2.3", 4, "operator is missing"),
        ("√2y", 1, "how far the root reaches"),
        ("sin⁻¹(y)", 4, "inverse or the reciprocal"),
        ("|2|y| - 1|", 5, "two ways"),
        ("y < 1", 1, "a condition stands"),
        ("piecewise(y, 1, 2)", 14, "a condition such as"),
        ("y + 1/0", 7, "division by zero"),
        ("y + soft(y, -1)", 5, "at least 0"),
        ("laplace(1, y)", 1, "must be a constant"),
        ("y + 9^9^9", 5, "4,000 digits"),
        ("1e999999999", 1, "4,000 digits"),
        ("(y + 1)^1000000", 1, "over 10,000"),
        ("((y^100)^100)^100", 1, "over 10,000"),
        ("exp(exp(exp(exp(9))))", 5, "constant beyond"),
        pytest.param("exp(" * 7 + "y" + ")" * 7, 1, "nested more than 6", id="tower"),
        pytest.param("(" * 5000 + "y" + ")" * 5000, 501, "more than 500 deep", id="brackets"),
        pytest.param("soft(" * 20 + "y" + ",1)" * 20, 26, "250,000 parts", id="expansion"),
        pytest.param("(" * 400 + "y+" * 9000 + "y" + ")+y" * 400, 346, "parts", id="copies"),
        pytest.param("soft(" * 13 + "y" + ",3^8000)" * 13, 6, "8,000,000 digits", id="digits"),
        pytest.param("y+" * 60_000, 100_001, "100,000 symbols", id="length"),
    ],
)
def test_bad_text_is_refused_at_its_place(text, place, cause):
    with pytest.raises(BadInput) as refusal:
        parse(text)
    message, line, caret = str(refusal.value).split("\n")
    assert message.startswith(f"at character {place} ") and cause in message
    assert line[len(caret) - 1 : len(caret)] == text[place - 1 : place]


@pytest.mark.parametrize("sigma", ["0", "-1", "y", "", "one", "sqrt(-1)", "1e999999999", "nan"])
def test_sigma_must_be_a_positive_constant(sigma):
    with pytest.raises(BadInput, match="sigma"):
        read_subject("rule", "y", sigma)


def test_sigma_is_kept_exactly():
    found = [read_subject("rule", "y", sigma).noise.sigma for sigma in (0.1, "3/√2", "π")]
    assert found == ["0.1", "3/sqrt(2)", "pi"]


@pytest.mark.parametrize("name", ["atom", "delta", "dirac", "δ", "DiracDelta"])
def test_a_prior_may_have_atoms(name):
    assert to_text(parse(f"0.5 {name}(mu + 1)", "mu")) == "atom(mu + 1)/2"


def test_a_sequence_may_alternate():
    assert parse("(-1)^j*2/j + 2^-j/j", "j") == parse("2*(-1)^(j)/j + 2^(-j)/j", "j")


def test_long_and_deep_formulas_are_within_the_limits():
    draw = random.Random(0)
    coefficients = [f"{draw.randrange(10**300)}/{10**299 + k % 5}" for k in range(201)]
    horner = coefficients[-1]
    for coefficient in coefficients[-2::-1]:
        horner = f"{coefficient} + y({horner})"
    expanded = " + ".join(f"({c})y^{k}" for k, c in enumerate(coefficients))
    assert polynomial(parse(horner)) == polynomial(parse(expanded))
    assert polynomial(parse(horner)).degree() == 200
    mixture = "+".join(f"exp(-(y-{k / 100})^2/2.5)" for k in range(-2000, 2000))
    total = 100 * mpmath.sqrt(2.5 * mpmath.pi)
    assert float(enclose(parse(mixture), 0, 64)) == pytest.approx(float(total))


def test_any_text_is_read_or_refused_and_what_is_read_can_be_written():
    words = "y y y 2 0 1.5 1e3 e pi ( ( ) ) + - * / ^ ² ⁻¹ | , < == and √ ½ True ."
    words = [*words.split(), " ", "exp(", "max(", "log(", "piecewise(", "soft(", "cos", "\0"]
    draw, read = random.Random(1), 0
    for _ in range(20_000):
        text = "".join(draw.choices(words, k=draw.randint(1, 9)))
        try:
            tree = parse(text)
        except BadInput:
            continue
        read += 1
        assert parse(to_text(tree)) == read_subject("rule", text).tree == tree, text
    assert read > 500

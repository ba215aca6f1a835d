"""Integrals and sums: enclosures hold closed forms, and none is given where there is no value."""

import random
from fractions import Fraction

import pytest
from flint import acb, acb_series, arb

from verify.errors import NotShown
from verify.formula.grammar import parse
from verify.kernel.balls import precision
from verify.kernel.expr import tree as t
from verify.kernel.expr.analytic import continued
from verify.kernel.expr.calculus import substitute, taylor
from verify.kernel.expr.ends import End, diverges, far_from, near
from verify.kernel.expr.integrand import Integrand
from verify.kernel.expr.real import enclose

CLOSED_FORMS = {
    "integral(exp(-k y^2/2)/sqrt(1 - k), k, 0, 1)": "2 hyp1f1(1, 3/2, -y^2/2)",
    "integral(exp(k y)/sqrt(0.9 - k), k, 0, 0.9)": "2 sqrt(0.9) hyp1f1(1, 3/2, 0.9y)",
    "integral(y log(t)/(t^2 - 1), t, 0, inf)": "y pi^2/4",
    "integral(t^(-0.99) y, t, 0, 1)": "100 y",
    "integral(1/(y + t^2), t, inf, -inf)": "-pi/sqrt(y)",
    "integral(exp(-t) t^(y - 1), t, 0, inf)": "gamma(y)",
    "integral(phi(y, 0, sqrt(v)) exp(-v), v, 0, inf)": "exp(-sqrt(2) y)/sqrt(2)",
    "integral(phi(y - t) phi(t, 1000, 1), t, -inf, inf)": "phi(y, 1000, sqrt(2))",
    "integral(phi(t) exp(-abs(y - t)), t, -inf, inf)": (
        "e^(1/2) (e^(-y) Phi(y - 1) + e^(y) Phi(-y - 1))"
    ),
    "integral(phi(y - t) (t^2 < 2), t, -inf, inf)": "Phi(y + sqrt(2)) - Phi(y - sqrt(2))",
    "integral(y/sqrt(sin(t)), t, 0, pi)": "y beta(1/4, 1/2)",
    "integral(1/sqrt(y - t), t, 0, y)": "2 sqrt(y)",
    "integral(exp(-t^2), t, y, inf)": "sqrt(pi) erfc(y)/2",
    "integral(t y, t, 3, 1)": "-4 y",
    "integral(y erfc(t), t, 0, inf)": "y/sqrt(pi)",
    "integral(integral(y s t, s, 0, t), t, 0, 2)": "2 y",
    "sum(y^k/k!, k, 0, inf)": "exp(y)",
    "sum((-1)^k y^(2k)/(2k)!, k, 0, inf)": "cos(y)",
    "sum(y*2^(-abs(k)), k, -inf, inf)": "3 y",
    "sum(y*2^k, k, -inf, 3)": "16 y",
}


def agree(a, b, bits=30):
    return a.overlaps(b) and a.rad() < (abs(b) + 1e-9) / 2**bits


@pytest.mark.parametrize("text", CLOSED_FORMS)
@precision(64)
def test_real_values_complex_values_and_derivatives_are_those_of_the_closed_form(text):
    tree, form, x, z = parse(text), parse(CLOSED_FORMS[text]), Fraction(3, 2), acb(1.5, 0.5)
    assert agree(enclose(tree, x), enclose(form, x), 20)
    assert agree(continued(tree, z), continued(form, z), 20)
    ours, theirs = taylor(tree, x, 3), taylor(form, x, 3)
    assert all(a.overlaps(b) and a.rad() < 1e-6 for a, b in zip(ours, theirs, strict=True))


@pytest.mark.parametrize("text", list(CLOSED_FORMS)[:7])
@precision(48)
def test_a_wide_ball_holds_the_values_at_its_ends(text):
    values = enclose(parse(text), arb(2, 0.25))
    assert values.is_finite()
    assert all(values.overlaps(enclose(parse(CLOSED_FORMS[text]), arb(x))) for x in (1.75, 2.25))


def test_precision_buys_digits():
    text, form = next(iter(CLOSED_FORMS.items()))
    assert agree(enclose(parse(text), 3, 256), enclose(parse(form), 3, 256), 180)


def test_a_slow_tail_widens_the_ball_and_is_not_cut_off():
    with precision(53):
        value = enclose(parse("sum(1/k^2, k, 1, inf)"))
        assert value.contains(arb.pi() ** 2 / 6) and value.rad() < 1e-3
        assert enclose(parse("integral(1/(t log(t)^2), t, 2, inf)")).contains(1 / arb(2).log())


@pytest.mark.parametrize(
    "text",
    [
        "integral(1/t, t, 0, 1)",
        "integral(1/(t - 1/3)^2, t, 0, 1)",
        "integral(1/t, t, -1, 1)",
        "integral(t/(1 + t^2), t, -inf, inf)",
        "integral(1/(t log(t)), t, 2, inf)",
        "integral(exp(-t) + 1e-80, t, 0, inf)",
        "integral(exp(-t^2 + 1e-9 t^3), t, 0, inf)",
        "integral(1/sin(t), t, 1, pi)",
        "sum(1/k, k, 1, inf)",
        "sum(k!/100^k, k, 0, inf)",
    ],
)
@precision(53)
def test_divergence_is_proved_and_gives_no_value(text):
    assert diverges(parse(text), {})
    assert not enclose(parse(text)).is_finite()


@pytest.mark.parametrize("text", CLOSED_FORMS)
@precision(53)
def test_what_converges_is_never_said_to_diverge(text):
    assert not diverges(parse(text), {"y": arb(1.5)})


@pytest.mark.parametrize(
    "text",
    ["integral(sin(t)/t, t, 0, inf)", "sum((-1)^k/k, k, 1, inf)", "integral(sqrt(t), t, -1, 1)"],
)
@precision(53)
def test_conditional_convergence_or_an_undefined_integrand_gives_nothing(text):
    assert not enclose(parse(text)).is_finite()
    assert not diverges(parse(text), {})


@pytest.mark.parametrize(
    "text",
    [
        "integral(cos(y t)/(1 + t^2), t, 0, inf)",  # π·exp(−|y|)/2
        "integral(phi(y, 0, sqrt(v)) exp(-v), v, 0, inf)",
        "integral(abs(y - t), t, -1, 1)",
        "sum(cos(k y)/k^2, k, 1, inf)",
    ],
)
@precision(48, 3)
def test_convergence_on_the_real_line_is_not_taken_for_analyticity(text):
    for y in (acb(0), acb_series([0, 1])):
        with pytest.raises(NotShown):
            continued(parse(text), y)


PARTS = ["t", "1/t", "t^2", "sqrt(t)", "-t", "1 + t", "-1/t", "2 + 1/t", "-t^2/3", "log(2 + t)"]
PARTS += ["t^(-1/3)", "1 - t", "0.3", "pi"]
SHAPES = ["{} + {}", "{} - {}", "{}*{}", "{}/{}", "exp({})", "log(1 + {}^2)", "{}^(1/2)"]
SHAPES += ["{}^(-3/2)", "tanh({})", "cosh({})", "atan({})", "erfc({})", "sin({})", "abs({})"]
SHAPES += ["gamma({})", "besselk(1, {})", "expint(1, {})", "hyperu(1.5, 0.5, {})", "dawson({})"]
SHAPES += ["besseli(0, {})", "besselj(1, {})", "hyp1f1(0.5, 2, {})", "max({}, {})", "asinh({})"]
SHAPES += ["erf({})", "(1 + 1/t)^{}"]


def body(draw, depth):
    if not depth:
        return f"({draw.choice(PARTS)})"
    return (
        f"({draw.choice(SHAPES).format(body(draw, depth - 1), body(draw, draw.randrange(depth)))})"
    )


def value_of(terms, s):
    """Σ c·Xᵖ·(log X)ˡ·exp(Σ eₘ·m(X)) at X = eˢ."""

    def monomial(p, logs):
        return (s * arb(p.numerator) / p.denominator).exp() * s ** (
            arb(logs.numerator) / logs.denominator
        )

    return sum(
        (
            c * monomial(*m) * sum((e * monomial(*n) for n, e in es.items()), acb(0)).exp()
            for c, m, es in terms
        ),
        acb(0),
    )


@precision(200)
def test_the_terms_near_an_end_hold_the_integrand_all_the_way_to_it():
    draw, compared = random.Random(0), 0
    for _ in range(300):
        node = parse(f"integral({body(draw, draw.choice([1, 2, 2, 3]))} + 0 t, t, 0, inf)")
        end, f = End(Fraction(0), 1, draw.random() < 0.5), Integrand(node, {})
        try:
            terms = near(f, end, far_from(3, wedge=draw.random() < 0.3))
        except NotShown:
            continue
        for s in (arb(2.08), arb(3), arb(7)):
            x = (s if end.infinite else -s).exp()
            if (actual := f(x)) is not None:
                assert value_of(terms, acb(s)).overlaps(
                    acb(actual if end.infinite else actual * x * x)
                )
                compared += 1
    assert compared > 300


def test_substitution_neither_captures_nor_touches_a_bound_variable():
    node = parse("integral(t y, t, 0, y)")
    moved = substitute(node, {"y": t.Variable("t"), "t": t.ONE})
    assert t.free_names(moved) == {"t"}
    assert enclose(moved, 2, 64).contains(4)
    assert not parse("integral(y, y, 0, 1)").varies

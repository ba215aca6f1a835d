"""The `mixture` test accepts a true derivation, and refuses one with any step that is false."""

import pytest

from verify.errors import BadInput, NotShown
from verify.kernel.certificate import Certificate
from verify.kernel.checks.mixture.tails import converges
from verify.kernel.expr import tree as t
from verify.kernel.expr.strict import read
from verify.kernel.recheck import recheck


def gaussian(weight, a, b="0"):
    return {"step": "gaussian", "weight": weight, "a": a, "b": b}


def integrate(of, low="0", high="1", **more):
    ends = {name: end for name, end in (("from", low), ("to", high)) if end}
    return {"step": "integrate", "variable": "t1", **ends, "of": of, **more}


def proved(formula, derivation, verdict="bayes", kind="density", sigma="1", **hints):
    points = {"positive at": {"t1": "1/2"}, "infinite at": hints.pop("infinite", {})}
    witness = {"test": "mixture", "verdict": verdict, "derivation": derivation, **points, **hints}
    return recheck(
        Certificate({"kind": kind, "formula": formula, "sigma": sigma}, witness, 2)
    ).valid


def scales(weight, a="-t1/2"):
    """A formula, and its derivation."""
    return f"integral(({weight})*exp(({a})*y^2), t1, 0, 1)", integrate(gaussian(weight, a))


@pytest.mark.parametrize(
    ("weight", "a", "truth"),
    [
        ("1", "-t1/2", "bayes"),
        ("t1^(-0.499)", "-t1/2", "bayes"),
        ("t1^(-0.5)", "-t1/2", "generalized-bayes"),
        ("1", "t1 - 1/4", "generalized-bayes"),
        ("1/t1", "-t1/2", None),  # the marginal is infinite
        ("1/(1 - t1)", "-t1/2", None),
        ("(t1 - 1/3)^(-2)", "-t1/2", None),
        ("t1 - 1/1000", "-t1/2", None),  # a weight is negative
        ("0*t1", "-t1/2", None),
        ("1", "-t1/1.999", None),  # a component is narrower than the noise
    ],
)
@pytest.mark.parametrize("verdict", ["bayes", "generalized-bayes"])
def test_only_the_true_verdict_is_accepted(weight, a, truth, verdict):
    outcomes = {
        proved(*scales(weight, a), verdict, infinite=point, cuts={"t1": ["1/3"]})
        for point in ({}, {"t1": "1/2"}, {"t1": "2"})
    }
    assert any(outcomes) == (verdict == truth)


def test_the_noise_counts():
    assert proved(*scales("1"), sigma="0.5")
    assert not proved(*scales("1"), sigma="1.001")


SB = "(1 - exp(-y^2/2))/y^2"
BY_PARTS = {"antiderivative": "-exp(-t1*y^2/2)", "divisor": "y^2"}


def test_an_antiderivative_must_be_one_and_be_smooth():
    half = gaussian("1/2", "-t1/2")
    assert proved(SB, integrate(half, **BY_PARTS))
    assert not proved(SB, integrate(gaussian("t1", "-t1/2"), **BY_PARTS))
    jump = {**BY_PARTS, "antiderivative": "-exp(-t1*y^2/2) + sign(t1 - 1/3)"}
    assert not proved(f"{SB} + 2/y^2", integrate(half, **jump))
    assert not proved("0*y/(y - y)", integrate(half, antiderivative="0", divisor="0"))


@pytest.mark.parametrize(
    "formula",
    [
        f"{SB} + 1e-300",
        f"piecewise(y < 1000, {SB}, 0)",
        f"sign(y + 9)*{SB}",
        f"{SB} + 0*log(y)",
        f"(abs(y) + y)*{SB}/(abs(y) + y)",
        f"{SB} + 0*integral(exp(y*t - t), t, 0, inf)",
        f"{SB} + 0*gamma(-2 + 0*y)",
    ],
)
@pytest.mark.parametrize("cuts", [[], ["-9", "0", "1000"]])
def test_the_subject_must_have_that_value_everywhere(formula, cuts):
    assert not proved(formula, integrate(gaussian("1/2", "-t1/2"), **BY_PARTS), cuts={"y": cuts})


def test_a_rule_needs_the_true_closed_form():
    derivation, rule = integrate(gaussian("1/2", "-t1/2"), **BY_PARTS), "y/(1 - exp(-y^2/2)) - 2/y"
    assert proved(rule, derivation, kind="rule")
    assert proved(rule, derivation, kind="rule", marginal=SB)
    assert not proved("y/2", derivation, kind="rule", marginal="exp(-y^2/4)")
    divergent = f"{SB} + 0*integral(exp(y*t), t, 0, inf)"
    assert not proved(rule, derivation, kind="rule", marginal=divergent)


def test_a_lemma_is_proved_and_serves_only_where_it_holds():
    lemma = {"formula": "t - 1/1000", "from": "0", "strict": True, "rule": "plain"}
    assert not proved(*scales("t1 - 1/1000"), lemmas=[lemma])
    assert not proved(*scales("t1 - 1/1000"), lemmas=[{**lemma, "from": "1/1000"}])


def test_a_deep_derivation_is_refused():
    step = gaussian("1", "-1/2")
    for _ in range(50):
        step = {"step": "add", "parts": [step]}
    with pytest.raises(BadInput, match="limit"):
        proved("exp(-y^2/2)", step)


@pytest.mark.parametrize(
    ("f", "end", "truth"),
    [
        ("1/x", None, False),
        ("x^(-1.0001)", None, True),
        ("1/(x*log(x))", None, False),
        ("1/(x*log(x)^2)", None, True),
        ("x^(-pi/3)", None, True),
        ("x^(-3/pi)", None, False),
        ("exp(y*x - x^2/1000)", None, True),
        ("exp(x^2/1000)/gamma(x + 1)", None, False),
        ("exp(x*log(1000))/gamma(x + 1)", None, True),
        ("log(x^2 + 2) - log(x^2)", None, True),
        ("log(x + 2) - log(x)", None, False),
        ("log((x + 1)^2 + 2) - log((x + 1)^2)", None, True),
        ("x*log((x + 1)^2 + 2) - x*log((x + 1)^2)", None, False),
        ("hyperu(1/2, 1, x^2)", None, False),
        ("besselk(1, x)", "0", False),
        ("besselk(0.9, x)", "0", True),
        ("expint(1, x)/x", "0", False),
        ("(1 - cos(x))/x^2", "0", True),
        ("(1 - cos(x))/x^3", "0", False),
        ("log(x)/(x - 1)", "1", True),
        ("1/log(x)", "1", False),
        ("(2 + sin(x))/x", None, False),
        ("1 - sqrt(pi)*x*exp(x^2)*erfc(x)", None, True),
        ("x - sqrt(pi)*x^2*exp(x^2)*erfc(x)", None, False),
    ],
)
def test_convergence_at_an_end(f, end, truth):
    place = (t.INFINITY, -1) if end is None else (read(end), 1)
    assert converges(read(f, "x", "y"), "x", *place) == truth


@pytest.mark.parametrize("f", ["exp(y*x - x)", "x^(y)", "sin(x)^2/x", "exp(x) - exp(x) + 0*x"])
def test_what_depends_on_y_or_may_cancel_is_not_settled(f):
    with pytest.raises(NotShown):
        converges(read(f, "x", "y"), "x", t.INFINITY, -1)


def convicted(parts, finding, kind="density", **fields):
    """The formula is that of the derivation, so only the flaw is in question."""

    def written(step):
        if step["step"] == "gaussian":
            return f"({step['weight']})*exp(({step['a']})*y^2 + ({step['b']})*y)"
        return f"integral({written(step['of'])}, t1, {step['from']}, {step['to']})"

    m = " + ".join(map(written, parts))
    witness = {"test": "signed", "finding": finding, "derivation": {"step": "add", "parts": parts}}
    subject = {"kind": kind, "formula": m, "sigma": "1"}
    witnesses = ({**witness, **fields, "flaw at": at} for at in ({}, {"t1": "1/8"}, {"t1": "7/8"}))
    return any(recheck(Certificate(subject, w, 2)).valid for w in witnesses)


def test_a_negative_weight_convicts_only_where_nothing_can_cancel_it():
    dip, atom = integrate(gaussian("t1 - 1/2", "-1/2", "t1")), gaussian("-1", "-1/2")
    assert convicted([dip, gaussian("1", "-1/2")], "negative")
    assert convicted([integrate(gaussian("1", "-t1/2")), atom], "negative")
    assert not convicted([dip, integrate(gaussian("1", "-1/2", "t1"))], "negative")
    assert not convicted([dip, gaussian("9", "-1/4")], "negative")
    assert not convicted([atom, gaussian("2", "-1/2")], "negative")
    assert not convicted([integrate(gaussian("t1 - 1/4", "-1/2"))], "negative")
    assert not convicted([integrate(gaussian("t1 - 1/4", "-1/2", "(t1 - 1/2)^2"))], "negative")
    assert not convicted([integrate(gaussian("t1 - 1/4", "-t1/2"))], "negative")


def test_a_place_with_a_constant_slope_may_yet_come_twice():
    """The weight t < 0 lands where the weight t + π does, so the prior is positive."""
    twice = gaussian("t1 - 1/2", "-1/2", "t1 - atan(t1 - 1/2) - atan(1/(t1 - 1/2))")
    assert not convicted([integrate(twice, "0", "5")], "negative", cuts={"t1": ["1/2"]})


def test_a_narrow_component_convicts_only_where_nothing_can_cancel_it():
    narrow = integrate(gaussian("1", "-t1"))
    assert convicted([narrow], "narrow", centre="0")
    assert not convicted([narrow], "narrow", centre="1")
    assert not convicted([integrate(gaussian("1", "-t1/2"))], "narrow", centre="0")
    cancelled = [narrow, integrate(gaussian("-1", "-t1"), "1/2")]
    assert not convicted(cancelled, "narrow", centre="0")

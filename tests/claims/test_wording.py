import pickle
from fractions import Fraction

import pytest
from flint import arb
from sympy import Integral, Limit, Matrix, Sum, exp, gamma, oo, sqrt, symbols

from verify import (
    AnyPrior,
    Estimate,
    all_of,
    at_most,
    close,
    fails,
    identity,
    less,
    named,
    quantity,
    select,
)
from verify.claims import Result
from verify.claims.results import Attempt
from verify.formula.wording import as_paper, say
from verify.symbolic import printing

x, mu = symbols("x mu", real=True)
k = symbols("k", integer=True)


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        (mu - x**2 * abs(x), "μ - x² |x|"),
        (sqrt(x + 1) / gamma(x), "√(x + 1)/Γ(x)"),
        (Sum(x**k, (k, 0, oo)), "∑(k = 0 to ∞)[xᵏ]"),
        (Limit(exp(-x), x, oo), "lim(x → ∞)[exp(-x)]"),
        (Integral(x, (x, 0, 1)), "∫(0, 1)[x]dx"),
        (AnyPrior().integral(mu) ** 2, "(∫[μ]dF)²"),
    ],
)
def test_a_formula_is_not_in_pythons_notation(formula, text):
    assert printing.one_line(formula) == text


def test_a_long_formula_is_whole():
    step = identity((x + mu + 1) ** 12, ((x + mu + 1) ** 12).expand())
    assert len(step.found) > 700 and step.found.endswith("+ 12 x + 1")


def test_a_number_has_its_name_and_its_error():
    step = less(0.95, quantity("coverage", Estimate(1, 0.007)))
    assert step.level == "statistical"
    assert step.found == "0.95 < coverage; coverage ≈ 1 (s.e. 0.007)"
    step = less(quantity("c′(2)", arb("0.5", "0.001")), Fraction(1))
    assert step.shown and step.level == "certified" and "c′(2) = 0.5 ± 1.01e-3" in step.found
    assert not less(quantity("n", 3), 2).shown


def test_a_printed_gap_is_still_a_bound():
    assert "at most 0.13" in close(1.121, 1, within=0.2).found
    assert "at least 0.12" in close(1.129, 1, within=0.1).found


def test_each_name_is_defined():
    m = named("m", AnyPrior().integral(exp(x * mu)), x)
    step = identity(named("f", 2 * m, x).diff(x), 2 * m.diff(x))
    assert set(step.notation()) == {"f(x) = 2 m(x).", "m(x) = ∫[exp(μ x)]dF.", "F is any prior."}


def test_a_plain_run_makes_no_latex(monkeypatch):
    monkeypatch.setattr(printing, "_Page", None)
    step = identity((x + 1) ** 2, x**2 + 1)
    assert "counterexample" in pickle.loads(pickle.dumps(step.settled(False))).found
    with pytest.raises(TypeError):
        pickle.dumps(step.settled(True))


def test_a_part_is_never_a_template():
    assert as_paper(say("At $y = {}$, {}", "1e-7", "$x$ {}")) == r"At $y = 10^{-7}$, \$x\$ \{\}"


def test_only_a_false_main_step_disproves():
    catalogue, _ = select()
    true, false = catalogue["tweedie.mean"], catalogue["risk.admissible"]
    wrong, open_ = less(2, 1), less(0, Estimate(1, 1))
    assert Result(true, Attempt((open_, wrong))).failed_as == "disproved"
    assert Result(true, Attempt((less(1, 2), wrong.aside()))).failed_as == "not shown"
    assert Result(false, Attempt((wrong,))).failed_as == "not shown"
    assert Result(true, Attempt((), "crashed")).failed_as == "crashed"
    assert Result(true, Attempt((wrong,))).status == "failed"


@pytest.mark.parametrize(
    ("sides", "reason"),
    [
        ((0.1 + 0.2, 0.3), "a float's rounding"),
        ((arb(1, 0.5), 1), "enclosures overlap"),
        ((0.95, Estimate(1, 0.5)), "within 3 standard errors"),
        ((float("nan"), 1), "not finite"),
        ((1 + 2e-9, 1.0), "the left side is larger by at least 1.9e-9"),
        ((1 - 2**-40, 1.0), "the right side is larger by at least 9e-13"),
    ],
)
def test_a_comparison_that_its_digits_do_not_explain_says_why(sides, reason):
    assert reason in at_most(*sides).found


def test_a_disproof_by_floats_or_by_simulation_is_called_no_proof():
    claim = select()[0]["tweedie.mean"]
    for left, is_proof in (2, True), (arb(2), True), (2.0, False), (Estimate(2, 0.01), False):
        assert ("no proof" in Result(claim, Attempt((less(left, 1),))).failure) != is_proof


def test_a_true_statement_that_is_listed_as_false_gets_advice_that_fits():
    failure = Result(select()[0]["risk.admissible"], Attempt((fails(less(1, 2)),))).failure
    assert "if it is true, declare it with @claim" in failure


def test_a_failure_names_its_case_its_entry_and_a_later_crash():
    def failure(step, error=""):
        return Result(select()[0]["tweedie.mean"], Attempt((step,), error)).failure

    assert "n = 2" in failure(all_of(less(n * n, 2**n).on(f"n = {n}") for n in range(6)))
    assert "Entry (2, 1)" in failure(identity(Matrix([[1, 2], [x, 4]]), Matrix([[1, 2], [3, 4]])))
    assert "crashed at line 3" in failure(less(0.1 + 0.2, 0.3), "crashed at line 3")

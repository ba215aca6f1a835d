"""With its searches replaced by liars, the package gives wider bounds and never wrong ones."""

from dataclasses import replace

import numpy as np
import pytest
from flint import arb_poly

from verify.decide.nearest import distance, table_distance, table_verdict
from verify.decide.nearest.frame import Atoms
from verify.decide.nearest.minimax import Bracket, minimax
from verify.decide.nearest.outline import Cell
from verify.decide.nearest.rule_constraints import Bound, Multipliers
from verify.tables import tabulate

Y = np.linspace(-3, 3, 31)
ONE_ATOM = Atoms(np.zeros(1), np.zeros(1))


def cubic(y):
    return y / 2 - 0.04 * y**3  # at distance 0.1694 on [−3, 3]


def boastful(system, deadline, sign_only=False):
    """The true answer, with both bounds overstated."""
    found = minimax(system, deadline, sign_only)
    lower = [Bound(1.5 * value, dual) for value, dual in found.lower]
    return replace(found, upper=found.upper / 2 - 1e-3, lower=lower)


def inventive(system, deadline, sign_only=False):
    rows = np.array([system.sites, system.sites - 1])
    return Bracket(ONE_ATOM, -1e-12, [Bound(1.0, Multipliers(rows, np.zeros(2)))])


def flat_outline(parts, sigma, deadline):
    return [Cell(parts[0].low.value, parts[-1].high.value, arb_poly([0]), 0.0)]


@pytest.fixture
def lie(monkeypatch):
    return lambda module, name, liar: monkeypatch.setattr(
        f"verify.decide.nearest.{module}.{name}", liar
    )


@pytest.mark.parametrize(
    ("name", "liar"), [("minimax", boastful), ("minimax", inventive), ("outline", flat_outline)]
)
def test_a_formulas_bounds_stay_true(lie, name, liar):
    lie("of_formula", name, liar)
    lie("of_formula", "_Sites.largest_error", lambda *_: 0.0)
    found = distance(rule="y/2 - 0.04y^3", interval=(-3, 3), budget=300)
    y = np.linspace(-3, 3, 601)
    assert found.lower <= 0.1694 <= abs(found.prior.rule(y) - cubic(y)).max() <= found.upper < 2


@pytest.mark.parametrize("jump", ["sign(y)", "sign(y - 1/pi)"])
def test_an_outline_that_hides_a_jump_gets_no_upper_bound(lie, jump):
    lie("of_formula", "outline", flat_outline)
    assert distance(log_density=f"-y^2/2 + 1e-5 {jump}", interval=(-1, 1)).certificate is None


@pytest.mark.parametrize("liar", [boastful, inventive])
def test_a_tables_bounds_stay_true(lie, liar):
    lie("of_table", "minimax", liar)
    found = table_distance(tabulate(Y, rule=cubic(Y)), budget=300)
    assert found.lower <= 0.1694
    assert abs(found.prior.rule(Y) - cubic(Y)).max() <= found.upper < 2


@pytest.mark.parametrize("rule", [np.tanh, cubic])
def test_a_rules_table_is_undecided(lie, rule):
    lie("verdict", "minimax", inventive)
    assert table_verdict(tabulate(Y, rule=rule(Y))).verdict == "undecided"


@pytest.mark.parametrize("variance", [0.9, 2])
@pytest.mark.parametrize("dual", [None, Multipliers(np.array([0, 30, 46]), np.zeros(3))])
def test_a_densitys_table_is_undecided(lie, variance, dual):
    lie("verdict", "fit_density", lambda *_: (ONE_ATOM, dual))
    assert table_verdict(tabulate(Y, density=np.exp(-Y * Y / 2 / variance))).verdict == "undecided"

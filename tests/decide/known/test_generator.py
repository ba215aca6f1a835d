"""The generator's own mathematics, against quadrature and numerical derivatives."""

from itertools import pairwise

import numpy as np
import pytest

from tests.decide.known.cases import case
from tests.decide.known.disguises import DISGUISES
from tests.decide.known.draw import NEGATIVE, POSITIVE, Draw
from tests.decide.known.evaluation import Unreadable, evaluate, mp
from tests.decide.known.flaws import FLAWS
from tests.decide.known.models import PLAIN, UNMIXED, WITH_BOUNDARY
from tests.decide.known.notation import ONE, ZERO, exp, y
from tests.decide.known.windows import empty_window, ends, window

FAMILIES = [*PLAIN, *WITH_BOUNDARY, *UNMIXED]
NODES, WEIGHTS = np.polynomial.legendre.leggauss(24)


def name(function):
    return function.__name__


def drawn(family, seed, gap=ONE / 2):
    draw = Draw(seed)
    return draw.sigma, family(draw, gap) if family in WITH_BOUNDARY else family(draw)


def integral(model, kernel):
    """∫ kernel dG, on panels that double in width away from each landmark."""
    marks = [mark.value for mark in model.landmarks]
    reach = [0, *(side * 2**k for side in (-1, 1) for k in range(9))]
    cuts = sorted({x + step for x in (min(marks), max(marks)) for step in reach} if marks else [])
    cuts = sorted({*cuts, *marks})
    total = sum(weight.value * kernel(place.value) for place, weight in model.atoms)
    for a, b in pairwise(cuts):
        points = [(a + b) / 2 + (b - a) / 2 * node for node in NODES.tolist()]
        values = [model.density.at(x) * kernel(x) for x in points]
        total += (b - a) / 2 * mp.fdot(WEIGHTS.tolist(), values)
    return total


@pytest.mark.parametrize("family", FAMILIES, ids=name)
@pytest.mark.parametrize("seed", range(3))
def test_the_marginal_and_the_mass_are_integrals_of_the_measure(family, seed):
    sigma, model = drawn(family, seed)
    marginal = integral(model, lambda x: mp.npdf(0.3, x, sigma.value))
    assert abs(marginal / model.marginal.at(0.3) - 1) < 1e-7
    if model.mass is None:
        assert max(model.density.at(x) for x in (-1e6, 1e6)) > 1e-40
    else:
        assert abs(integral(model, lambda x: 1) / model.mass.value - 1) < 1e-7


@pytest.mark.parametrize("family", FAMILIES, ids=name)
def test_the_three_kinds_describe_one_marginal(family):
    for seed in range(10):
        sigma, model = drawn(family, seed)
        log_m, rule = (model.written_as(kind, sigma) for kind in ("log_density", "rule"))
        x, h = mp.mpf("0.37"), mp.mpf("1e-15")
        score = (log_m.at(x + h) - log_m.at(x - h)) / (2 * h)
        assert abs(log_m.at(x) - mp.log(model.marginal.at(x))) < 1e-30
        assert abs(model.slope.at(x) / model.marginal.at(x) - score) < 1e-20
        assert abs(rule.at(x) - x - sigma.value**2 * score) < 1e-20


@pytest.mark.parametrize("family", WITH_BOUNDARY, ids=name)
def test_the_boundary_is_at_a_gap_of_zero(family):
    def least(seed, gap):
        _, model = drawn(family, seed, gap)
        steps = [k / fineness for fineness in (4, 41) for k in range(-200, 200)]
        grid = [mark.value + step for mark in model.landmarks[-1:] for step in steps]
        return min([*(weight.value for _, weight in model.atoms), *map(model.density.at, grid)])

    for seed in range(2):
        assert least(seed, -ONE / 20) < 0
        assert least(seed, ZERO) > -1e-70


@pytest.mark.parametrize("disguise", DISGUISES, ids=name)
def test_a_disguise_changes_no_value(disguise):
    f = exp(y / 3) - 2
    for seed in range(40):
        disguised = disguise(Draw(seed), f)
        assert all(abs(disguised.at(k / 1.7) - f.at(k / 1.7)) < 1e-60 for k in range(-9, 9) if k)


def test_a_window_holds_between_its_ends_and_an_empty_one_does_not():
    for seed in range(200):
        low, high = ends(Draw(seed))
        points = [low.value - 1e-15, (low.value + high.value) / 2, high.value + 1e-15]
        assert [window(Draw(seed), y, low, high).at(x) for x in points] == [0, 1, 0]
        assert [empty_window(Draw(seed), y).at(x) for x in points] == [0, 0, 0]


def test_the_constants_have_the_signs_that_the_arguments_assume():
    assert all(1 / 4 <= c.value <= 4 for c in POSITIVE)
    assert all(c.value < 0 for c in NEGATIVE)


def test_decimals_are_exact_and_nothing_is_run():
    assert abs(evaluate("(1 + 1e-30 - 1)*10^30 + -2^2") + 3) < 1e-45
    with pytest.raises(Unreadable):
        evaluate("print(1)")


def test_a_seed_fixes_its_case_and_the_first_seeds_use_every_recipe():
    cases = [case(seed) for seed in range(300)]
    assert cases[::-7] == [case(seed) for seed in range(299, -1, -7)]
    used = {step.split()[0] for each in cases for step in each.recipe}
    assert used == set(map(name, [*FAMILIES, *FLAWS, *DISGUISES]))
    assert len({(each.kind, each.verdict) for each in cases}) == 9

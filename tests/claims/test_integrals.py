import pytest
from sympy import Symbol, symbols

from verify import AnyMeasure, AnyPrior, integrated

mu, a = symbols("mu a", real=True)
F, P = AnyPrior(), AnyMeasure("P", mu)


def jensen(measure, tangent=a):
    mean, pointwise = measure.integral(mu), (2 * tangent * mu - tangent**2, mu**2)
    square = measure.integral(mu**2)
    return integrated(mean**2, square, at={tangent: mean}, pointwise=pointwise, against=measure)


def test_jensens_inequality_follows_from_a_tangent():
    step = jensen(F)
    assert step.shown and not step.instance
    assert "by integrating" in step.found and "with a = ∫[μ]dF" in step.found


def test_it_needs_a_probability():
    assert not jensen(P).shown


def test_a_constant_is_given_only_values_that_it_may_take():
    assert not jensen(F, Symbol("a", positive=True)).shown


def test_the_integrands_must_be_in_order():
    sides = F.integral(mu), F.integral(mu**2)
    assert not integrated(*sides, pointwise=(mu, mu**2), against=F).shown


@pytest.mark.parametrize(
    "sides", [(1, F.integral(mu**2)), (0, F.integral(mu)), (0, AnyPrior().integral(mu**2))]
)
def test_the_sides_must_be_their_integrals(sides):
    assert not integrated(*sides, pointwise=(0, mu**2), against=F).shown


def test_a_region_says_where_the_measure_lives():
    step = integrated(0, F.integral(mu**2), pointwise=(0, mu**2), against=F, where=mu >= 0)
    assert step.shown and "μ" in step.region.partition("where")[2]


def test_a_constant_may_not_depend_on_the_variable_of_integration():
    with pytest.raises(ValueError, match="variable of integration"):
        integrated(0, 0, at={a: mu}, pointwise=(0, (mu - a) ** 2), against=F)


def test_the_conclusion_does_not_range_over_what_has_been_integrated_or_given():
    assert jensen(F).region == ""
    bound = integrated(
        F.integral(a * mu), F.integral(a**2 + mu**2), pointwise=(a * mu, a**2 + mu**2), against=F
    )
    assert bound.shown and bound.region == "for real a"

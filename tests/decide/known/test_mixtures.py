"""`is_bayes` on generated integrals, sums and special functions, and on their flawed neighbours."""

import pytest

from tests.decide.known import mixtures
from tests.decide.known.judge import judge

SEEDS = [*range(16), 20, 36]


@pytest.mark.parametrize("seed", SEEDS)
def test_no_answer_is_wrong_and_none_is_undecided(seed):
    case = mixtures.case(seed)
    found = judge(seed, mixtures.CHECKS, cases=mixtures.case)
    assert not found.faults, case
    assert found.verdict == case.verdict, f"{case}\n{found.reason}"


def test_the_seeds_reach_every_family_and_verdict():
    cases = list(map(mixtures.case, SEEDS))
    assert {case.recipe[0] for case in cases} == {family.__name__ for family in mixtures.FAMILIES}
    assert {case.verdict for case in cases} == {"bayes", "generalized-bayes", "not-bayes"}

"""`is_bayes` on generated formulas. `benchmarks/generated.py --first N --count 1` runs seed N."""

import pytest

from tests.decide.known.cases import case
from tests.decide.known.judge import CHECKS, judge

SEEDS = [*range(300), 3240, 4060, 4617]  # and three whose priors are awkward to write down


@pytest.fixture(scope="module")
def judgements():
    return [judge(seed) for seed in SEEDS]


@pytest.mark.parametrize("check", [check.__name__ for check in CHECKS])
def test_no_answer_is_wrong(judgements, check):
    wrong = [f"{case(j.seed)}\n    {j.faults[check]}" for j in judgements if check in j.faults]
    assert not wrong, "\n".join(wrong)


def test_under_two_in_a_hundred_are_undecided(judgements):
    undecided = [f"{case(j.seed)}\n    {j.reason}" for j in judgements if j.verdict == "undecided"]
    assert len(undecided) < 0.02 * len(SEEDS), "\n".join(undecided)

"""flint has one context for the process. Threads must not see each other's."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from flint import ctx

from verify import BadInput, distance, is_bayes, recheck, table_verdict, tabulate
from verify.kernel.balls import precision

TABLE = tabulate([-1, 0, 1], density=[0.114, 0.564, 0.114])
CALLS = [
    lambda: is_bayes(density="(1 - exp(-y^2/2))/y^2", budget=1).verdict,
    lambda: is_bayes(density="1/(25 + y^2)").as_json(),
    lambda: is_bayes(density="exp(-y^2/4) (5 + tan(1) cos(y))").latex(),
    lambda: recheck(is_bayes(rule="1.5 tanh(y)").certificate),
    lambda: distance(rule="y/2 - 0.04y^3", interval=(-3, 3)).as_json(),
    lambda: str(table_verdict(TABLE)),
]


def test_threads_give_the_answers_of_one_and_leave_the_context_alone():
    alone, before, interval = (
        [call() for call in CALLS],
        (ctx.prec, ctx.cap),
        sys.getswitchinterval(),
    )
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(6) as pool:
            together = list(pool.map(lambda call: call(), CALLS * 3))
    finally:
        sys.setswitchinterval(interval)
    assert together == alone * 3
    assert (ctx.prec, ctx.cap) == before


def test_the_callers_own_context_changes_no_answer_and_is_kept():
    usual = [call() for call in CALLS[1:]]
    with precision(8, 1):
        assert [call() for call in CALLS[1:]] == usual
        with pytest.raises(BadInput):
            is_bayes(log_density="log(y)")
        assert (ctx.prec, ctx.cap) == (8, 1)

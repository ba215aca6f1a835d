"""Fits, truths and tables are the same beside other threads, and leave flint's context alone."""

import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest
from flint import ctx

from verify import adapt, fit, is_bayes, read_truth, simulate, tabulate

Y = np.linspace(-3, 3, 31)


def a_study():
    return adapt(read_truth("erf(j/3)/(pi*j + 0.1)"), [1e3], repetitions=5).as_json()


def a_table():
    return tabulate(Y, rule=Y / 3, sigma="sqrt(2)/3")


def some_fits():
    y = simulate(200).y
    fits = [fit(y, method, sigma=0.9) for method in ("lindsey", "kde", "npmle", "james-stein")]
    return [(each.answer.as_json(), each.answer.certificate.witness) for each in fits]


@pytest.mark.parametrize("task", [a_study, a_table, some_fits])
def test_the_context_that_is_found_does_not_matter_and_is_kept(task, monkeypatch):
    alone = task()
    monkeypatch.setattr(ctx, "prec", 3)
    monkeypatch.setattr(ctx, "cap", 1)
    assert task() == alone
    assert (ctx.prec, ctx.cap) == (3, 1)


def test_they_give_the_answers_of_one_thread():
    tasks, before, done = [a_study, a_table, some_fits], (ctx.prec, ctx.cap), Event()
    alone = [task() for task in tasks]

    def verdicts():
        found = [is_bayes(rule="erf(y)").verdict]
        while not done.wait(0.01):
            found.append(is_bayes(rule="erf(y)").verdict)
        return set(found)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    with ThreadPoolExecutor(4) as pool:
        beside = pool.submit(verdicts)
        try:
            together = list(pool.map(lambda task: task(), tasks))
        finally:
            done.set()
            sys.setswitchinterval(interval)
    assert (together, beside.result()) == (alone, {"not-bayes"})
    assert (ctx.prec, ctx.cap) == before

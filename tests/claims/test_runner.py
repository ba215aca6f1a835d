from concurrent.futures import ThreadPoolExecutor

import pytest
from flint import ctx

from verify import run, select
from verify.claims import Status, workers
from verify.kernel.balls import precision

UNRULY = """
    import os

    @claim("a.hangs", timeout=0.5)
    def hangs():
        "Never ends."
        while True:
            pass

    @claim("a.crashes")
    def crashes():
        "Divides by zero."
        yield identity(x, x)
        yield 1 / 0

    @claim("a.dies")
    def dies():
        "Takes its process with it."
        os._exit(3)

    @claim("a.exits")
    def exits():
        "Asks to exit."
        raise SystemExit(0)

    @claim("a.none")
    def none():
        "Forgets to return."
        identity(x, x)

    @claim("a.dropped")
    def dropped():
        "Forgets one yield."
        identity(x, x + 1).aside()
        yield identity(x, x)

    @claim("a.boolean")
    def boolean():
        "Returns a truth value."
        return True

    @claim("a.asides")
    def asides():
        "Only illustrates."
        yield identity(x, x).aside()

    @claim("a.returns")
    def returns():
        "Ends a generator with a false step."
        yield identity(x, x)
        return identity(x, 2 * x)

    @claim("a.fine", uses=["a.crashes"])
    def fine():
        "Is true."
        return identity(x + x, 2 * x)
"""


@pytest.mark.parametrize("method", sorted({workers.START_METHOD, "spawn"}))
def test_each_fault_fails_its_own_claim_and_the_rest_run(claims_file, monkeypatch, method):
    monkeypatch.setattr(workers, "START_METHOD", method)
    outcome = run(*select([claims_file(UNRULY)]))
    failures = {id: result.failure for id, result in outcome.results.items()}
    for id, words in {
        "a.hangs": "time limit of 0.5 s",
        "a.crashes": "my_claims.py:17 with ZeroDivisionError",
        "a.dies": "exit code 3",
        "a.exits": "SystemExit",
        "a.none": "no evidence",
        "a.dropped": "line 37 gives no evidence",
        "a.boolean": "no evidence",
        "a.asides": "no evidence for its main statement",
        "a.returns": "counterexample",
    }.items():
        assert words in failures[id]
    assert outcome.results["a.fine"].status is Status.HOLDS
    assert outcome.failed_foundations("a.fine") == ["a.crashes"]
    assert not outcome.passed


def test_a_crash_is_not_a_catch_and_a_claim_needs_a_mutant(claims_file):
    file = claims_file("""
        @claim("a.mutated", timeout=2)
        @mutant("wrong", n=3)
        @mutant("harmless", n=2.0)
        @mutant("crashing", n=0)
        @mutant("hanging", n=-1)
        def mutated(n=2):
            "Half of 4 is not below 1.5."
            while n < 0:
                pass
            return fails(less(4 / n, 1.5))

        @claim("a.bare")
        def bare():
            "Cannot fail."
            return fails(less(2, 1))
    """)
    outcome = run(*select([file]), mutants=True)
    fates = {m.description: m.caught for m in outcome.results["a.mutated"].mutants}
    assert fates == {"wrong": True, "harmless": False, "crashing": False, "hanging": False}
    assert "no mutant" in outcome.results["a.bare"].problem
    assert outcome.having(Status.FAILED) == []
    assert not outcome.passed


def test_the_level_is_that_of_the_weakest_main_step(claims_file):
    file = claims_file("""
        @claim("a.general")
        def general():
            "With a float beside it."
            yield identity(x + x, 2 * x)
            yield positive(0.5).aside()

        @claim("a.floats")
        def floats():
            "With a float in it."
            yield identity(x + x, 2 * x)
            yield positive(0.5)
    """)
    found = [(r.evidence, r.scope) for r in run(*select([file])).results.values()]
    assert found == [("symbolic", "general"), ("numerical", "instances")]


def test_draws_follow_the_seed_and_the_number_of_examples(claims_file):
    selected = select([claims_file('''
        from hypothesis import strategies

        @claim("a.random")
        def random():
            "Draws."
            yield positive(generator().random())
            yield for_all(strategies.integers(1), check=positive)
    ''')])  # fmt: skip

    def found(**options):
        return [step.found for step in run(*selected, **options).results["a.random"].steps]

    assert found(seed=1) == found(seed=1)
    assert found(seed=1)[0] != found(seed=2)[0]
    assert "each of 7 drawn" in found(examples=7)[1]


THREADED = """
    from concurrent.futures import ThreadPoolExecutor
    from flint import ctx

    @claim("a.threads", timeout=20)
    def threads():
        "Threads of a check have its seed, and take their turns at flint's context."
        with ThreadPoolExecutor(2) as pool:
            means = list(pool.map(lambda y: Gaussian().posterior(y)[0], [2, 4]))
            yield identity(pool.submit(seed).result(), seed())
        yield close(sum(means), 3, within=1e-30)
        yield identity(ctx.prec, 256)
        yield identity(ctx.cap, 10)
"""


def test_a_check_may_start_threads(claims_file):
    assert run(*select([claims_file(THREADED)])).results["a.threads"].problem == ""


def test_a_worker_starts_afresh_while_another_thread_holds_the_context(claims_file):
    selected = select([claims_file(THREADED)])
    with ThreadPoolExecutor(1) as pool, precision(7, 3):
        assert pool.submit(run, *selected).result(60).results["a.threads"].problem == ""
        assert (ctx.prec, ctx.cap) == (7, 3)


@pytest.mark.parametrize("method", sorted({workers.START_METHOD, "spawn"}))
def test_a_file_in_a_package_may_import_relatively(claims_file, tmp_path, monkeypatch, method):
    monkeypatch.setattr(workers, "START_METHOD", method)
    monkeypatch.syspath_prepend(tmp_path / "elsewhere")  # so that the path is put back
    (package := tmp_path / f"paper_{method}" / "proofs").mkdir(parents=True)
    (package / "__init__.py").touch()
    (package.parent / "__init__.py").write_text("TWO = 2")
    body = """
        from .. import TWO

        @claim("a.relative")
        def relative():
            "Twice is twice."
            return identity(x + x, TWO * x)
    """
    assert run(*select([claims_file(body, package / "lemmas.py")])).passed


def test_a_boundary_condition_leaves_a_claim_general(claims_file):
    file = claims_file("""
        @claim("a.boundary")
        def boundary():
            "The function vanishes."
            h = (x + 1) ** 2 - x**2 - 2 * x - 1
            yield identity(h.diff(x), 0)
            yield identity(h, 0, at={x: 0})

        @claim("a.point")
        def point():
            "It has been tried at one point."
            return identity(x**2, x, at={x: 1})
    """)
    assert [r.scope for r in run(*select([file])).results.values()] == ["general", "instances"]


@pytest.mark.parametrize(
    "body",
    [
        "step = less(2, 1); step = less(1, 2); return step",
        "return [s for s in (less(i, 2) for i in range(3)) if s.shown]",
        "return [less(i, 2) for i in range(3)][0]",
        "steps = [less(2, 1)]; steps.append(less(3, 1)); return less(1, 2)",
        "import verify; verify.less(2, 1); return less(1, 2)",
        "print(less(2, 1)); return less(1, 2)",
        "yield from ends_with_return(); yield less(1, 2)",
        "unused = ends_with_return(); return less(1, 2)",
        "unused = (less(i, 2) for i in range(3)); return less(1, 2)",
        "map(positive, [-1]); return less(1, 2)",
        "x == 2 * x; return less(1, 2)",
        "def more(): yield less(2, 1)\n            more(); return less(1, 2)",
        "return for_all(integers(), check=lambda n: (less(n, 0), less(1, 2))[1])",
        "ThreadPoolExecutor().submit(less, 2, 1).result(); return less(1, 2)",
    ],
)
def test_a_step_counts_however_it_is_dropped(claims_file, body):
    file = claims_file(f"""
        from concurrent.futures import ThreadPoolExecutor
        from hypothesis.strategies import integers

        def ends_with_return():
            yield less(1, 2)
            return less(2, 1)

        @claim("a.dropped")
        def dropped():
            "Two is below one."
            {body}
    """)
    failure = run(*select([file])).results["a.dropped"].failure
    assert any(words in failure for words in ("is dropped", "no evidence"))


def test_a_step_that_is_never_reached_fails_its_claim(claims_file):
    bodies = {
        "ends its loop": "for n in (0, 5):\n        return less(n, 2)",
        "not run to its end": "yield from (step for _, step in zip('a', both()))",
        "to its end": "return next(less(n, 2) for n in (0, 5))",
        "a loop is empty": "yield less(0, 2)\n    for n in range(5, 1):\n        yield less(n, 2)",
        "used up": "ns = iter([5])\n    yield less(0, sum(ns))\n"
        "    yield from (less(n, 2) for n in ns)",
        "an error": "yield less(0, 2)\n    try:\n        yield less('5', 2)\n"
        "    except TypeError:\n        pass",
        "a return": "yield less(0, 2)\n    return less(1, 2)\n    yield less(5, 2)",
    }
    sound = [
        "for n in (5, 0):\n        if n > 2:\n            continue\n        return less(n, 2)",
        "return fails(all_of(less(n, 2) for n in (0, 5, 1)))",
        "for _, step in zip('a', (less(n, 2) for n in [0]), strict=True):\n        yield step",
        "yield less(\n        0, 2)\n    if x.is_real:\n        return\n    yield less(5, 2)",
    ]
    source = "def both():\n    yield less(0, 2)\n    yield less(5, 2)\n" + "".join(
        f"@claim('a.n{k}')\ndef check():\n    'Each is below 2.'\n    {body}\n"
        for k, body in enumerate([*bodies.values(), *sound])
    )
    results = run(*select([claims_file(source)])).results
    for k, words in enumerate(bodies):
        assert words in results[f"a.n{k}"].failure
    assert all(results[f"a.n{k}"].status is Status.HOLDS for k in range(len(bodies), len(results)))

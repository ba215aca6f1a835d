CLAIMS = """
from sympy import Symbol
from verify import cited, claim, identity
from proofs_checks.west import mean
x = Symbol("x")
known = cited("mine.known", "Someone showed it.", source="A book")

@claim("mine.true", uses=["west.mean", "mine.known"])
def check():
    "Twice is twice."
    return identity(x + x, 2 * x)

@claim("mine.false")
def check():
    "Twice is thrice."
    return identity(x + x, 3 * x)
"""


def test_each_claim_is_one_test_whatever_the_file_is_called(pytester):
    pytester.makepyfile(algebra=CLAIMS)
    for arguments in ([], ["algebra.py"]):
        result = pytester.runpytest_subprocess(*arguments)
        result.assert_outcomes(passed=1, failed=1, skipped=1)
        result.stdout.fnmatch_lines(["*counterexample: at x = 1*"])


def test_an_unknown_dependency_fails_clearly(pytester):
    pytester.makepyfile(test_algebra=CLAIMS.replace('"west.mean"', '"west.meen"'))
    result = pytester.runpytest_subprocess("-k", "true")
    result.assert_outcomes(failed=1, deselected=2)
    result.stdout.fnmatch_lines(["*Did you mean west.mean?*"])


def test_a_project_without_claims_is_left_as_it_was(pytester):
    pytester.makepyfile(
        verify="OWN = True",
        test_own="""
            import sys, verify
            def test_own():
                assert verify.OWN
                assert not {"sympy", "flint"} & set(sys.modules)
        """,
    )
    pytester.runpytest_subprocess().assert_outcomes(passed=1)


def test_claims_are_collected_beside_doctests(pytester):
    pytester.makepyfile(algebra=CLAIMS)
    result = pytester.runpytest_subprocess("--doctest-modules")
    result.assert_outcomes(passed=1, failed=1, skipped=1)

import csv
import json
import random
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import pytest
import sympy

from verify.decide import prove_statement
from verify.decide.prove import search, verdict
from verify.decide.prove.points import Points
from verify.errors import BadInput
from verify.formula.symbolic import from_sympy_in
from verify.kernel.certificate import Certificate
from verify.kernel.expr import tree as t
from verify.kernel.recheck import recheck

FIXTURES = Path(__file__).parents[2] / "fixtures" / "certificates" / "format-2"
PATIENT = 300  # seconds, so that a busy machine changes no verdict


def rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def check(row):
    proved = prove_statement(
        row["statement"], row["where"], PATIENT if row["verdict"] in ("true", "false") else 1
    )
    assert proved.verdict in row["verdict"].split(" or "), row
    assert "$" in proved.latex() or "\\[" in proved.latex()
    if proved.certificate is not None:
        saved = Certificate.from_json(json.loads(json.dumps(proved.certificate.to_json())))
        assert recheck(saved).verdict == proved.verdict


def test_the_shared_inequalities(shared):
    for row in rows(shared / "cases" / "inequalities.tsv"):
        check(row)


@pytest.mark.parametrize(
    "row", rows(Path(__file__).with_name("literature.tsv")), ids=lambda row: row["statement"]
)
def test_the_literature(row):
    check(row)


@pytest.mark.parametrize("verdict", ["true", "false"])
def test_a_saved_certificate_stays_valid(verdict):
    assert recheck(Certificate.load(FIXTURES / f"statement-{verdict}.json")).verdict == verdict


# Each is a gap that is ≥ 0 in its region, and 0 at the point.
TOUCHING = [
    ("exp(x) - 1 - x", "", {"x": "0"}),
    ("x - 1 - log(x)", "x > 0", {"x": "1"}),
    ("exp(x^2/2) - cosh(x)", "", {"x": "0"}),
    ("sin(x) - 2x/pi", "0 <= x <= pi/2", {"x": "pi/2"}),
    ("exp(-x^2/2)/2 - 1 + Phi(x)", "x >= 0", {"x": "0"}),
    ("x log(x) - x + exp(y) - x y", "x > 0", {"x": "e^2", "y": "2"}),
    ("(x + y)/2 - sqrt(x y)", "x >= 0, y >= 0", {"x": "7/3", "y": "7/3"}),
    ("|x| + |y| - |x + y|", "", {"x": "1/7", "y": "5"}),
]


def perturbed(draw, gap, point):
    """It is false at the point, and perhaps nowhere else."""
    size, away = f"1e-{draw.randint(1, 60)}", " + ".join(f"({x} - {c})^2" for x, c in point.items())
    return draw.choice(
        [
            f"{gap} >= {size}",
            f"{gap} + {size} ({away}) > 0",
            f"{gap} + {away} >= {size} exp(-({away})/{size})",
            f"{gap} + {away} >= piecewise({away} == 0, {size}, 0)",
            f"{gap} + ({away})^2/({away}) >= 0",  # this has no value there
        ]
    )


@pytest.mark.parametrize("seed", range(24))
def test_a_true_statement_perturbed_until_it_is_false_is_never_true(seed, monkeypatch):
    gap, where, point = TOUCHING[seed % len(TOUCHING)]
    statement = perturbed(random.Random(seed), gap, point)
    # With no counterexample to stop it, the search for a proof has its chance.
    monkeypatch.setattr(Points, "thoroughly", lambda *_: None)
    monkeypatch.setattr(
        Points, "quickly", lambda points: inside(points) if points.target.formula == t.ONE else None
    )
    monkeypatch.setattr(verdict, "TURNS", verdict.TURNS[:1])
    with suppress(BadInput):
        assert prove_statement(statement, where, PATIENT).verdict == "undecided", statement


inside = Points.quickly


@pytest.fixture(scope="module")
def honest_proofs():
    proved = [prove_statement(f"{gap} >= 0", where, PATIENT) for gap, where, _ in TOUCHING]
    return [found.certificate.witness["proofs"][0] for found in proved]


def claims_strictness(proof):
    if isinstance(proof, dict):
        return {name: claims_strictness(part) for name, part in proof.items()} | {"strict": True}
    return list(map(claims_strictness, proof)) if isinstance(proof, list) else proof


@pytest.mark.parametrize("case", TOUCHING, ids=lambda case: case[0])
def test_a_search_that_lies_cannot_change_a_verdict(case, honest_proofs, monkeypatch):
    gap, where, _ = case
    monkeypatch.setattr(verdict, "TURNS", verdict.TURNS[:1])
    monkeypatch.setattr(Points, "thoroughly", lambda *_: None)
    for k, proof in enumerate([*honest_proofs, *map(claims_strictness, honest_proofs)]):
        point = t.number(Fraction(k - 4, 4))
        monkeypatch.setattr(search, "prove", lambda _, proof=proof: proof)
        monkeypatch.setattr(
            Points, "quickly", lambda points, c=point: dict.fromkeys(points.names, c)
        )
        monkeypatch.setattr(verdict.Admission, "require_values", lambda _: None)
        for false in (f"{gap} > 0", f"{gap} >= 1e-30"):
            assert prove_statement(false, where, PATIENT).verdict != "true"
        assert prove_statement(f"{gap} >= 0", where, PATIENT).verdict != "false"


@pytest.mark.parametrize(
    ("statement", "where", "cause"),
    [
        ("x > 0", "x > 1, x < 0", "empty"),
        ("x > 0", "x^2 + y^2 < 1, x + y > 2", "empty"),
        ("x > 0", "exp(x) < x", "empty"),
        ("x > 0", "x < y, y < z, z < x", "empty"),
        ("x > 0", "log(x) < 1, x < -1", "empty"),
        ("sin(x)/x <= 1", "", "no value at x = 0"),
        ("x^x > 0", "x >= 0", "no value at x = 0"),
        ("1/(x^2 - 2)^2 > 0", "", "no value"),
        ("1/(x - cos(x))^2 > 0", "", "no value where"),
        ("tan(x)^2 >= 0", "", "no value"),
        ("log(1 - 2 exp(-1e12 (x - 1/3)^2)) < 1", "", "no value at x = 1/3"),
        ("piecewise(x > 0, 1) > 0", "", "no branch"),
        ("0 < x < 1", "", "one comparison"),
        ("x != 0", "", "one comparison"),
        ("x > 0", "x > 0 or x < -1", "must be a comparison"),
        ("x > 0", "x > 0,5", "decimals take a point"),
        ("xy > 0", "", "write x y"),
        ("f(x) > 0", "", "no known function"),
        ("1/2x > 0", "", "may mean"),
        ("mu > 0", "μ > 0", "one spelling"),
        ("x1 >= x_1", "", "one spelling"),
        ("eps >= ε", "", "one spelling"),
        ("ϕ >= φ", "", "one spelling"),
        ("e^2 >= e", "e > 0", "e > 0 has no variable"),
        ("x/E < x", "x > 0, E > 0", "are constants"),
        ("pi x <= x", "0 < pi < 1, x > 0", "are constants"),
        ("phi (x + 1) > 0", "phi < 0", "both a variable and a function"),
        ("2φ(x + 1) > φ", "", "both a variable and a function"),
        ("x y < 1", "0 < x, y < 1", "on both x and y"),
        ("a > 0", "0 < a, b, c < 1", "a condition such as"),
        ("a > 0", r"a, b \in (c, \infty)", "a condition such as"),
        ("sum(x_i, i, 1, 2) > 0", "x_i > 0", "only inside its sum"),
        (r"\sum_{i=1}^2 a_{ij} > 0", "", "must be just i"),
        ("x_{n+1} > x_n", "", "must be letters or digits"),
        ("E[X]^2 >= E[X^2]", "", "not read as an expectation"),
        ("P(A) + P(B) == P(A + B)", "", "not read as a probability"),
        (r"\varepsilon = \epsilon", "", "would be one variable"),
        ("x y < 1", "t > 0, pi/2 ≥ x, y >= -1", "on both x and y"),
        ("x < 2", "x in [0, 1]", "write an interval"),
        ("x < 2", "x ∈ [0, 1]", "write an interval"),
        ("x > 0", "0 < x < oo", "write inf"),
        ("sin^2 x <= 1", "", "needs brackets"),
        ("sin²x <= 1", "", "needs brackets"),
        ("x < inf", "", "open end"),
        (" + ".join(f"x{k}" for k in range(17)) + " > 0", "", "16 variables"),
        ("x + " * 3000 + "x > 0", "", "limit"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_input_names_its_cause(statement, where, cause):
    with pytest.raises(BadInput, match=cause):
        prove_statement(statement, where)


@pytest.mark.parametrize(
    ("statement", "where"),
    [
        ("gamma^2 + lambda^2 + x1^2 + x_2^2 + α^2 + sigma^2 >= 0", None),
        ("x > 0", "0 < x < inf"),
        ("x < 1", "0 < x, x < 1"),
        ("x > y - 1", "0 < x and y < 1"),
        ("x y > 0", "0 < x, y > 0"),
        ("x < y", "x < 1, 1 < y"),
        ("phi*(x + 1) > 0", "phi > 0, x > e"),
        ("cot(x) < 1", "1 <= x <= 2"),
        ("x > 0", "x^2 = 2, x > -1"),
        ("x <= sqrt(2)", "x^2 <= 2"),
        ("x > y", "exp(x) > exp(y)"),
        ("x < z", "x < y and y < z"),
        ("x > 0", "pi < x < pi + 1e-50"),
        ("(1 + x)^1000 >= 1 + 1000x", "x >= 0"),
        ("piecewise(x > 0, log(x), 0) <= x", "x >= 0"),
    ],
)
def test_ways_to_state_a_region(statement, where):
    assert prove_statement(statement, where, PATIENT).verdict == "true"


def test_undecided_names_what_is_left(monkeypatch):
    monkeypatch.setattr(verdict, "TURNS", verdict.TURNS[:2])
    touching = "exp(x - cos(x)) - 1 - sin(x - cos(x))"  # at a point with no closed form
    proved = prove_statement(f"piecewise(x < 0.5, 1, {touching}) >= 0", "x < 1", PATIENT)
    assert (proved.verdict, proved.certificate) == ("undecided", None)
    assert "the part of the region where:\n  x ≥ 0." in proved.reason


def test_sympy_relations_in_any_symbols():
    x, rate = sympy.symbols("x λ_1", real=True)
    statement, where = from_sympy_in(sympy.exp(rate * x) > 1), from_sympy_in((x > 0) & (rate > 0))
    assert prove_statement(statement, where).verdict == "true"
    assert prove_statement(statement).counterexample.keys() == {"x", "λ_1"}
    a, b = sympy.symbols("A B", commutative=False)
    for bad in (a * b, x + sympy.Symbol("x"), sympy.I * x, sympy.Function("f")(x), sympy.true):
        with pytest.raises(BadInput):
            from_sympy_in(bad)


def test_the_cotangent_has_a_value_at_a_right_angle():
    proved = prove_statement("cos(x)^2 > 0", "cot(x)^2 < 1, 0 < x < 3", PATIENT)
    assert proved.counterexample == {"x": "pi/2"}


def test_what_sympy_assumes_of_a_symbol_is_honoured_or_refused():
    x, y = sympy.Symbol("x", positive=True), sympy.Symbol("y")
    proved = prove_statement(sympy.exp(x) + y**2 > 1 + x, y < 1, PATIENT)
    assert (proved.verdict, proved.where) == ("true", "y < 1 and x > 0")
    for assumed in ({"integer": True}, {"irrational": True}, {"positive": False}, {"zero": True}):
        n = sympy.Symbol("n", **assumed)
        with pytest.raises(BadInput, match="more than a sign"):
            prove_statement(sympy.Ge(n**2, n, evaluate=False))


@pytest.mark.parametrize(
    ("statement", "where", "words"),
    [
        ("tanh(x) >= 1", "x = 10^6", "both sides are about 1, but the left is less."),
        ("tanh(x) == 1", "x = 10^5", "both sides are about 1, but the left is less."),
        ("exp(-exp(x)) <= 0", "x = 10^5", "both sides are about 0, but the left is greater."),
        ("(x^2 - 2)^2 > 0", "", "both sides are 0."),
        ("sin(1)^2 + cos(1)^2 > 1", "", "both sides are 1."),
        ("1 - Phi(1000) > 0", "", "f > 0, from"),
        ("sqrt(2) sqrt(3) <= sqrt(6)", "", "f = 0."),
        ("pi > 3", "", "f ≈ 0.141593."),
        ("atan(x) + atan(1/x) = pi/2", "x > 0", "As x → 0 from above, f → 0."),
        ("2*3^x > 0", "", "2·3^x > 0"),
    ],
)
def test_the_reason_says_nothing_untrue(statement, where, words):
    assert words in prove_statement(statement, where, PATIENT).reason


def test_a_search_that_lies_cannot_call_a_region_empty(monkeypatch):
    monkeypatch.setattr(verdict, "TURNS", verdict.TURNS[:1])
    monkeypatch.setattr(search, "prove", lambda _: {"rule": "plain"})
    assert prove_statement("x > 2", "x + exp(x) = 3", PATIENT).verdict == "undecided"


@pytest.mark.parametrize(
    ("statement", "where", "verdict"),
    [
        (r"\sum_{i=1}^3 x_i^2 \le (\sum_{i=1}^3 x_i)^2", None, "false"),
        (r"\sum_{i=1}^3 x_i^2 \le (\sum_{i=1}^3 x_i)^2", "x_1, x_2, x_3 >= 0", "true"),
        ("sum(sum(a_i b_j, i, 1, 2), j, 0, 1) == (a_1 + a_2)(b_0 + b_1)", None, "true"),
        ("x_{ij} = x_i j", None, "false"),
        ("P(1 - P) <= 1/4", None, "true"),
        ("a b > c d", "a, b > 1, c, d <= 1/2 and c, d > 0", "true"),
    ],
)
def test_subscripts_and_lists_are_read_as_in_a_paper(statement, where, verdict):
    assert prove_statement(statement, where).verdict == verdict

"""What a region knows is compared with plain evaluation, on random formulas at awkward points."""

import random
from contextlib import suppress
from fractions import Fraction

import pytest
from flint import arb

from verify.errors import BadInput, NotShown
from verify.kernel.allowance import Allowance
from verify.kernel.balls import ball, midpoint, precision, sign
from verify.kernel.checks.sign.boxes import require_sign
from verify.kernel.checks.sign.limits import limit
from verify.kernel.checks.sign.region import Fact, Region
from verify.kernel.expr import tree as t
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.functions import FUNCTIONS
from verify.kernel.expr.real import NAN, Real
from verify.kernel.expr.strict import read
from verify.kernel.work import metered

COUNT = 400
LEAVES = ["x", "x", "x", "y", "y", "1", "2", "1/2", "pi", "(x - 1)", "(x + y)", "(1 - y)", "(-x)"]
SMOOTH = [
    *["({} + {})", "({} - {})", "({}*{})", "({}/({}))"] * 4,
    *["({})^2", "({})^3", "({})^(-2)", "sqrt({})", "({})^(1/3)", "({})^(-3/2)", "({})^({})"],
    *["sqrt(({})^2*{})", "log({}*{})", "exp({})", "log({})", "sqrt({}*{})"],
    *(f"{name}({{}})" for name in FUNCTIONS if name != "gamma"),
]
SWITCHES = ["abs({})", "sign({})", "max({}, {})", "min({}, {})", "piecewise({} < {}, {}, {})"]
CONDITIONS = ["x > 0", "x >= 0", "x < 0", "x <= 0", "y > 0", "y <= 0", "x < 1", "x >= 1", "x <= y"]
CONDITIONS += ["x > -1", "y < 1", "x*y >= 1", "x != 0", "x == y", "x^2 + y^2 <= 1", "x + y > 1/2"]
PLACES = [Fraction(k) for k in (0, 1, -1, 2, -3, "1/2", "-1/2", "1/4", "7/8", "5/4", 9, "1/1024")]


@pytest.fixture(autouse=True)
def _bits():
    with precision(200):
        yield


def formula(draw, depth, shapes=SMOOTH + SWITCHES):
    if depth == 0 or draw.random() < 0.15:
        return f"({draw.choice(LEAVES)})"
    shape = draw.choice(shapes)
    return shape.format(*(formula(draw, depth - 1, shapes) for _ in range(shape.count("{}"))))


def value(f, x, y):
    with suppress(NotShown):
        return evaluate(f, Real({"x": ball(x), "y": ball(y)}))
    return NAN


def region_of(*conditions):
    return Region().given(*(Fact.of(read(text, "x", "y")) for text in conditions))


def cases(seed):
    """A formula, a region, and some points of it."""
    draw = random.Random(seed)
    for _ in range(COUNT):
        with suppress(BadInput):
            f, region = read(formula(draw, 3), "x", "y"), region_of(*draw.sample(CONDITIONS, 2))
            points = [(x, y) for x in draw.sample(PLACES, 6) for y in (x, *draw.sample(PLACES, 2))]
            inside = [
                p for p in points if all(sign(value(g, *p)) in signs for g, signs in region.facts)
            ]
            yield f, region, inside


def test_a_range_holds_every_value_and_an_empty_region_has_no_point():
    checked = 0
    for f, region, points in cases(1):
        assert not (points and region.is_empty)
        with suppress(NotShown):
            (low, low_open), (high, high_open) = (found := region.range(f)).ends
            for point in points:
                x = value(f, *point)
                assert not (x < low or x > high or sign(x) not in {*found.signs, None}), (f, point)
                assert not ((low_open and x == low) or (high_open and x == high)), (f, point)
                checked += x.is_finite()
    assert checked > COUNT


def test_a_form_has_the_value_of_its_formula():
    checked = 0
    for f, region, points in cases(2):
        with suppress(NotShown, BadInput):
            g = region.form(f).tree
            for point in points:
                assert not abs(value(f, *point) - value(g, *point)) > 0, (f, region.facts, point)
                checked += value(g, *point).is_finite()
    assert checked > COUNT


def test_a_limit_is_near_the_values_on_the_way():
    draw, checked = random.Random(3), 0
    for _ in range(COUNT):
        end, side = draw.choice([None, 0, 1]), draw.choice([1, -1])
        with suppress(NotShown, BadInput), precision(2000):
            f = read(formula(draw, 3, SMOOTH), "x", "y")
            found = limit(f, "x", end if end is None else t.number(end), side, region_of("y > 0"))
            x = -side * arb(2) ** 400 if end is None else end + side * arb(2) ** -400
            gap = value(f, x, Fraction(3, 7)) - value(found, 0, Fraction(3, 7))
            assert not abs(gap) > 0.3, (f, end, side)
            checked += abs(gap) < 1e-9
    assert checked > COUNT / 5


def test_boxes_prove_no_bound_above_a_value():
    draw, proved = random.Random(4), 0
    region = region_of("x >= 1/4", "x <= 5/4", "y >= -1/2", "y <= 1/4")
    grid = [(Fraction(2 + j, 8), Fraction(k - 4, 8)) for j in range(9) for k in range(7)]
    for _ in range(COUNT // 4):
        with suppress(NotShown, BadInput):
            f = read(formula(draw, 3, SMOOTH), "x", "y")
            values = [value(f, *point) for point in grid]
            if all(abs(x) < 100 for x in values):
                least = midpoint(min(x.mid() for x in values))
                with pytest.raises((NotShown, BadInput)), metered(Allowance(50_000)):
                    require_sign(t.subtract(f, t.number(least + Fraction(1, 10**9))), region, False)
                with metered(Allowance(50_000)):
                    require_sign(t.subtract(f, t.number(least - 1)), region, True)
                proved += 1
    assert proved > COUNT / 20


@pytest.mark.parametrize(
    ("text", "conditions"),
    [
        ("1/x", ["x >= 0"]),
        ("x/x", []),
        ("log(x)", ["x >= 0"]),
        ("sqrt(x)", ["x > -1"]),
        ("x^(x)", ["x >= 0"]),
        ("x^(0)", []),
        ("x^(y)", ["x >= 0", "y >= 0"]),
        ("tan(x)", ["x >= 0", "x <= pi/2"]),
        ("atanh(x)", ["x >= 0", "x <= 1"]),
        ("asin(x)", ["x <= 1"]),
        ("acosh(x)", ["x > 0"]),
        ("0*log(x)", []),
        ("max(1, log(x))", ["x < 1"]),
        ("piecewise(x > 0, 1)", ["x >= 0"]),
        ("piecewise(1/x > 0, 1, 1)", []),
    ],
)
def test_a_formula_that_lacks_a_value_somewhere_has_no_sign(text, conditions):
    f, region = read(f"2 + ({text})^2", "x", "y"), region_of(*conditions, "x >= -2", "x <= 2")
    with pytest.raises(NotShown):
        region.signs(f)
    if "y" not in text:
        with pytest.raises(NotShown), precision(40):
            require_sign(f, region, False)


@pytest.mark.parametrize(
    ("text", "conditions", "signs"),
    [
        ("1 - 3*x", ["x <= 1/3"], {0, 1}),
        ("log(x)", ["x > 1"], {1}),
        ("1 - x^2", ["x > -1", "x < 1"], {1}),
        ("cos(x)", ["x > 0", "x < pi/2"], {1}),
        ("sin(x)", ["x >= 0", "x <= pi"], {0, 1}),
        ("y", ["x > 0", "y >= x"], {1}),
        ("x*y", ["x >= 0", "y > 0"], {0, 1}),
        ("sqrt(x^2) + x", ["x < 0"], {0}),
        ("1 - tanh(x)", [], {1}),
    ],
)
def test_plain_signs(text, conditions, signs):
    assert region_of(*conditions).signs(read(text, "x", "y")) == signs

"""Inequalities and near-equalities. The level follows from the kind of number compared.

| the numbers                          | level       |
| integers, fractions, sympy           | symbolic; certified if a constant needed a ball |
| flint balls                          | certified   |
| floats, mpmath                       | numerical   |
| `Estimate`s                          | statistical |
"""

import math
from dataclasses import replace
from decimal import ROUND_DOWN, ROUND_UP
from functools import partial
from typing import Any

import mpmath
import numpy as np
from flint import acb, arb
from sympy import Basic, Expr, Integral, S

from verify.claims.estimates import Estimate
from verify.claims.evidence import Evidence, Level, Outcome, counted, weakest
from verify.claims.proving import by_prover
from verify.claims.quantities import Quantity, digits, name_of, number_of, two_digits, values_of
from verify.claims.relations import Relation, Values, Where, at_point, relate
from verify.errors import NotShown
from verify.formula.wording import joined, say
from verify.kernel.balls import precision
from verify.symbolic.approximation import is_enclosed, value
from verify.symbolic.calculus import closed_form
from verify.symbolic.kinds import has_value, require_understood
from verify.symbolic.names import named, unfold
from verify.symbolic.points import Case, cases
from verify.symbolic.proofs import is_zero
from verify.symbolic.signs import evident_sign
from verify.symbolic.values import NoEnclosure, enclosure, to_exact

MARGIN = 3  # a simulated inequality is shown when it holds by this many standard errors
SLACK = 4.5  # closeness is refuted when it fails by this many: by chance, once in 150,000 runs
BITS = 4096
ROUNDING = 2**-51
CASES = 20  # simple cases give the plainest counterexamples, so they come before the prover
_TOO_CLOSE = {
    Level.CERTIFIED: "the two enclosures overlap",
    Level.NUMERICAL: "the sides differ by no more than a float's rounding: use exact numbers",
    Level.STATISTICAL: f"the gap is within {MARGIN} standard errors, or more for a small sample",
}


@counted
def less(
    left: Any, right: Any, says: str = "", at: Values = None, *, where: Where = None
) -> Evidence:
    """left < right, for all values of any symbols in the region."""
    return _inequality(left, "<", right, says, at, where)


@counted
def at_most(
    left: Any, right: Any, says: str = "", at: Values = None, *, where: Where = None
) -> Evidence:
    """left ≤ right, for all values of any symbols in the region."""
    return _inequality(left, "≤", right, says, at, where)


def positive(quantity: Any, says: str = "", at: Values = None, *, where: Where = None) -> Evidence:
    return less(0, quantity, says, at, where=where)


def negative(quantity: Any, says: str = "", at: Values = None, *, where: Where = None) -> Evidence:
    return less(quantity, 0, says, at, where=where)


def nonnegative(
    quantity: Any, says: str = "", at: Values = None, *, where: Where = None
) -> Evidence:
    return at_most(0, quantity, says, at, where=where)


@counted
def close(left: Any, right: Any, says: str = "", *, within: Any = None) -> Evidence:
    """|left − right| ≤ within. For estimates, that must hold by `MARGIN` standard errors."""
    sides, (left, right) = (left, right), map(number_of, (left, right))
    level = _level(left, right)
    if level is Level.STATISTICAL:
        allowed = float(within or 0)
        gap, slack = (abs(_difference(left, right, errors)) for errors in (MARGIN, SLACK))
        outcome = _outcome(gap <= allowed < math.inf, slack > allowed)
        step = _closeness(
            outcome, level, sides, gap, allowed, f", allowing {MARGIN} standard errors"
        )
        if within is None:
            advice = "{}. An estimate shows closeness only to a tolerance: give within="
            step = replace(step, remark=say(advice, step.remark))
        return replace(step, says=says)
    if within is None:
        raise TypeError("close() needs a tolerance, as in close(a, b, within=1e-9)")
    level = weakest([level, Level.CERTIFIED])

    @precision(BITS)
    def judge(moved: bool) -> Evidence:
        target = _ball(right)
        if moved:
            target += max(1, abs(target).mid())
        gap, allowed = abs(_ball(left) - target), _ball(to_exact(within)).real
        told = (sides[0], target) if moved else sides
        return _closeness(_outcome(gap <= allowed, gap > allowed), level, told, gap, within)

    return replace(judge(False), says=says, mutants=lambda: [("a value changed", judge(True))])


def _closeness(
    outcome: Outcome, level: Level, sides: tuple[Any, Any], gap: arb, within: Any, sure: str = ""
) -> Evidence:
    relation = say(
        "${} ≈ {}$ to within {}", *map(name_of, sides), digits(float(f"{float(within):.3g}"))
    )
    size = _at_least(gap) if outcome is Outcome.FALSE else _at_most(gap)
    remark = joined("; ", [values_of(*sides), say("the sides differ by {}{}", size, sure)])
    return Evidence(outcome, level, remark, relation=relation)


def _at_most(gap: arb) -> str:
    return (
        say("at most ${}$", two_digits(gap.upper(), ROUND_UP))
        if gap.is_finite()
        else "an unknown amount"
    )


def _at_least(gap: arb) -> str:
    return say("at least ${}$", two_digits(gap.lower(), ROUND_DOWN))


def _inequality(left: Any, sign: str, right: Any, says: str, at: Values, where: Where) -> Evidence:
    level = _level(number_of(left), number_of(right))
    if level is Level.SYMBOLIC:
        sides = (named(*x, means="") if isinstance(x, Quantity) else x for x in (left, right))
        relation, step = relate(next(sides), sign, next(sides), at, where, _by_algebra)
        if step.shown and (values := values_of(*(x for x in (left, right) if type(x) is Quantity))):
            step = replace(step, remark=values)
        reverse = partial(
            Relation(relation.right, "<", relation.left, relation.region).judged, _by_algebra
        )
    else:
        if where is not None:
            raise TypeError("where= is for formulas, and these sides are numbers")
        left, right = (_at(x, at) if isinstance(x, Basic) and at else x for x in (left, right))
        step = _by_numbers(level, left, sign, right)
        reverse = partial(_by_numbers, level, right, "<", left)
    return replace(step, says=says, mutants=lambda: [("an inequality reversed", reverse())])


def _at(formula: Expr, at: Any) -> Expr:
    point = {to_exact(symbol): to_exact(given) for symbol, given in at.items()}
    try:
        return at_point(Relation(unfold(to_exact(formula)), "=", S.Zero), point).left
    except NotShown as reason:
        raise ValueError(reason) from None


def _by_algebra(relation: Relation) -> Evidence:
    region, strict = relation.region, relation.sign == "<"
    gap = relation.right - relation.left
    if gap.is_number and gap.has(Integral) and not region and is_enclosed(gap):
        # sympy may take minutes to find that an integral has no closed form.
        step = relation.at_case(Case({}, {}, {}), relation.left, relation.right)
        if step.outcome is not Outcome.NOT_SHOWN:
            return step
    left, right = (closed_form(side, region) for side in (relation.left, relation.right))
    if left.is_number and right.is_number and not region:
        step = relation.at_case(Case({}, {}, {}), left, right)
        undecided = step.outcome is Outcome.NOT_SHOWN and left.is_real and right.is_real
        return relation.holds() if undecided and not strict and is_zero(right - left) else step
    real = all(side.is_real and has_value(side) for side in (left, right))
    if real and not region and evident_sign(right - left, strict):
        return relation.holds()
    for case in cases(left, right, count=CASES, region=region):
        if (step := relation.at_case(case, left, right)).outcome is Outcome.FALSE:
            return step
    return by_prover(relation)


@precision(BITS)
def _by_numbers(level: Level, low: Any, sign: str, high: Any) -> Evidence:
    left, right = number_of(low), number_of(high)
    if level is Level.STATISTICAL:
        x = _difference(left, right, MARGIN)
    else:
        a, b = _real(left), _real(right)
        x = b - a
        # A float's last bits are rounding, as in 0.1 + 0.2. So may a tie be, as in erf(10) < 1.
        if level is Level.NUMERICAL and (x != 0 or sign == "<"):
            tie = math.ulp(0) if x == 0 else 0
            x += arb(0, (abs(a) * max(map(_rounding, (left, right))) + tie).upper())
    outcome = _outcome(x > 0, x <= 0) if sign == "<" else _outcome(x >= 0, x < 0)
    relation = say(f"${{}} {sign} {{}}$", name_of(low), name_of(high))
    remark = values_of(low, high)
    if outcome is Outcome.NOT_SHOWN:
        reason = _TOO_CLOSE[level] if x.is_finite() else "a side or its error is not finite"
        remark = joined("; ", [remark, reason])
    elif level is not Level.STATISTICAL and not x.contains(0) and _look_equal(a, b):
        larger = "right" if x > 0 else "left"
        remark = joined(
            "; ", [remark, say("the {} side is larger by {}", larger, _at_least(abs(x)))]
        )
    return Evidence(outcome, level, remark, relation=relation)


def _look_equal(a: arb, b: arb) -> bool:
    """Whether the digits that a step shows may fail to tell them apart."""
    return bool(abs(a - b) < abs(a) * 2e-7)


def _outcome(true: bool, false: bool) -> Outcome:
    return Outcome.TRUE if true else Outcome.FALSE if false else Outcome.NOT_SHOWN


def _level(*numbers: Any) -> Level:
    """A float makes a comparison numerical, also where it only serves as a bound."""

    def level(number: Any) -> Level:
        if isinstance(number, Estimate):
            return Level.STATISTICAL
        if isinstance(number, arb | acb):
            return Level.CERTIFIED
        inexact = isinstance(number, float | complex | np.inexact | mpmath.mpf | mpmath.mpc)
        return Level.NUMERICAL if inexact or getattr(number, "is_Float", False) else Level.SYMBOLIC

    if any(isinstance(x, Basic) and x.free_symbols for x in numbers):
        return weakest(level(to_exact(x) if isinstance(x, float) else x) for x in numbers)
    return weakest(map(level, numbers))


def _ball(number: Any) -> acb:
    if isinstance(number, np.generic):
        number = number.item()
    if isinstance(number, arb | acb | float | complex | mpmath.mpf | mpmath.mpc):
        return acb(number)
    constant = unfold(to_exact(number))
    if constant.free_symbols:
        raise TypeError(f"{constant} is not a number: give its symbols values")
    try:
        require_understood(constant)
        return enclosure(closed_form(constant), {})
    except NotShown:
        return acb("nan")
    except NoEnclosure as gap:
        if (found := value(constant)) and found.rigorous:  # an integral with no closed form
            return found.ball
        advice = "pass its .evalf(), for numerical evidence"
        raise TypeError(f"no ball encloses {gap}: {advice}") from None


def _real(number: Any) -> arb:
    ball = _ball(number)
    if not ball.imag.contains(0):
        raise TypeError(f"complex numbers have no order, and {digits(number)} is one")
    return ball.real


def _rounding(number: Any) -> float:
    """The relative error of a float of this kind."""
    coarse = isinstance(number, np.inexact)
    return max(ROUNDING, 2 * float(np.finfo(number.dtype).eps)) if coarse else ROUNDING


def _difference(left: Any, right: Any, errors: float) -> arb:
    """right − left, give or take that many standard errors. Two estimates are independent."""
    sides = (left, right)
    a, b = (arb(x.value) if isinstance(x, Estimate) else _real(x) for x in sides)
    margin = math.hypot(*(x.margin(errors) for x in sides if isinstance(x, Estimate)))
    return b - a + arb(0, margin) if math.isfinite(margin) else arb("nan")

"""Inequalities and near-equalities. The level follows from the kind of number compared.

| the numbers                          | level       |
| integers, fractions, sympy           | symbolic; certified if a constant needed a ball |
| flint balls                          | certified   |
| floats, mpmath                       | numerical   |
| `Estimate`s                          | statistical |
"""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import mpmath
import numpy as np
from flint import acb, arb
from sympy import Basic, Expr

from verify.claims.estimates import Estimate
from verify.claims.evidence import Evidence, Level, Outcome, weakest
from verify.claims.identities import Values, display, is_a_point, level_of, substitute
from verify.kernel.balls import precision
from verify.symbolic.approximation import value
from verify.symbolic.calculus import closed_form
from verify.symbolic.points import cases
from verify.symbolic.proofs import has_sign, is_zero
from verify.symbolic.values import NoEnclosure, enclosure, to_exact

MARGIN = 3  # a simulated inequality is shown when it holds by this many standard errors
SLACK = 4.5  # a simulated value may miss its target by this many: by chance, once in 150,000 runs
BITS = 4096


def less(left: Any, right: Any, says: str = "", at: Values = None) -> Evidence:
    """left < right, for all values of any symbols."""
    return _inequality(left, right, says, at, strict=True)


def at_most(left: Any, right: Any, says: str = "", at: Values = None) -> Evidence:
    """left ≤ right, for all values of any symbols."""
    return _inequality(left, right, says, at, strict=False)


def positive(quantity: Any, says: str = "", at: Values = None) -> Evidence:
    return less(0, quantity, says, at)


def negative(quantity: Any, says: str = "", at: Values = None) -> Evidence:
    return less(quantity, 0, says, at)


def nonnegative(quantity: Any, says: str = "", at: Values = None) -> Evidence:
    return at_most(0, quantity, says, at)


def close(left: Any, right: Any, says: str = "", *, within: Any = None) -> Evidence:
    """|left − right| ≤ within. For estimates, `SLACK` standard errors are allowed beyond that."""
    level = _level(left, right)
    if within is None and level is not Level.STATISTICAL:
        raise TypeError("close() needs a tolerance, as in close(a, b, within=1e-9)")
    if level is Level.STATISTICAL:
        difference, error = _difference(left, right)
        gap, allowed = abs(difference), float(within or 0) + SLACK * error
        outcome = _outcome(gap <= allowed < math.inf, gap > allowed)
        found = f"{_text(left)} against {_text(right)}: off by {gap:.2g}, allowed {allowed:.2g}"
        return Evidence(outcome, level, found, says)
    level = weakest([level, Level.CERTIFIED])

    def judge(moved: bool) -> Evidence:
        with precision(BITS):
            target = _ball(right)
            if moved:
                target += max(1, abs(target).mid())
            gap, allowed = abs(_ball(left) - target), _ball(to_exact(within)).real
            size = gap.upper().str(2, radius=False) if gap.is_finite() else "an unknown amount"
        outcome = _outcome(gap <= allowed, gap > allowed)
        found = f"{_text(left)} against {_text(right)}: off by at most {size}"
        return Evidence(outcome, level, f"{found}, allowed {float(within):.2g}", says)

    return replace(judge(moved=False), mutants=lambda: [("a value changed", judge(moved=True))])


def _inequality(left: Any, right: Any, says: str, at: Values, strict: bool) -> Evidence:
    level = _level(left, right)
    if level is Level.SYMBOLIC:
        left, right = substitute(left, right, at)
    elif at:
        left, right = (
            substitute(x, 0, at)[0] if isinstance(x, Basic) else x for x in (left, right)
        )
    judge = _by_algebra if level is Level.SYMBOLIC else partial(_by_numbers, level)
    step = judge(left, right, strict)
    step = replace(step, says=says, instance=step.instance or is_a_point(at))
    return replace(step, mutants=lambda: [("an inequality reversed", judge(right, left, True))])


def _by_algebra(left: Expr, right: Expr, strict: bool) -> Evidence:
    text, latex = display(left, *(("<", "<") if strict else ("≤", r"\le")), right)
    proved = Evidence(Outcome.TRUE, Level.SYMBOLIC, text, latex=latex, instance=False)
    if (gap := closed_form(right - left)) is None:
        return _judged(Outcome.NOT_SHOWN, Level.SYMBOLIC, text)
    if gap.is_number and not gap.is_Rational:
        found = value(gap)
        if found and not found.ball.real.contains(0) and (found.ball.imag == 0 or gap.is_real):
            text += f" (they are {value(left)} and {value(right)})"
            step = _judged(_outcome(found.ball.real > 0, True), level_of(found), text)
            return replace(step, latex=latex, instance=False)
    elif has_sign(gap, strict):
        return proved
    for case in cases(gap, count=40):
        there = case.apply(gap)
        found = value(there)
        if found and (found.ball.real < 0 or (strict and there == 0)):
            place = f"; at {case} the sides are " if str(case) else "; the sides are "
            text = f"{text}{place}{value(case.apply(left))} and {value(case.apply(right))}"
            return _judged(Outcome.FALSE, level_of(found), text)
    if not strict and is_zero(gap):
        return proved
    return _judged(Outcome.NOT_SHOWN, Level.SYMBOLIC, text)


@precision(BITS)
def _by_numbers(level: Level, left: Any, right: Any, strict: bool) -> Evidence:
    if level is Level.STATISTICAL:
        difference, error = _difference(left, right)
        gap = acb(arb(difference, MARGIN * error))
    else:
        gap = _ball(right) - _ball(left)
    if not gap.imag.contains(0):
        raise TypeError("complex numbers have no order")
    x = gap.real
    outcome = _outcome(x > 0, x <= 0) if strict else _outcome(x >= 0, x < 0)
    return _judged(outcome, level, f"{_text(left)} {'<' if strict else '≤'} {_text(right)}")


def _outcome(true: bool, false: bool) -> Outcome:
    return Outcome.TRUE if true else Outcome.FALSE if false else Outcome.NOT_SHOWN


def _judged(outcome: Outcome, level: Level, relation: str) -> Evidence:
    prefix = {Outcome.FALSE: "false: ", Outcome.NOT_SHOWN: "neither proved nor refuted: "}
    return Evidence(outcome, level, prefix.get(outcome, "") + relation)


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
    constant = to_exact(number)
    if constant.free_symbols:
        raise TypeError(f"{constant} is not a number: give its symbols values")
    worked = closed_form(constant)
    try:
        return acb("nan") if worked is None else enclosure(worked, {})
    except NoEnclosure as gap:
        advice = "pass its .evalf(), for numerical evidence"
        raise TypeError(f"no ball encloses {gap}: {advice}") from None


def _difference(left: Any, right: Any) -> tuple[float, float]:
    """right − left and its standard error, for independent estimates or plain numbers."""
    a, b = (x if isinstance(x, Estimate) else Estimate(float(x), 0) for x in (left, right))
    return b.value - a.value, math.hypot(a.standard_error, b.standard_error)


def _text(number: Any) -> str:
    if isinstance(number, acb) and number.imag.contains(0):
        number = number.real
    if isinstance(number, arb | acb):
        return number.str(15)
    if isinstance(number, float | np.floating):
        return f"{number:.8g}"
    if isinstance(number, Basic) and not number.is_Rational:
        return str(value(number))
    return str(number)

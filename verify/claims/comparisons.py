"""Inequalities and near-equalities. The level follows from the kind of number compared.

| the numbers                          | level       |
| integers, fractions, sympy           | symbolic; certified if a constant needed a ball |
| flint balls                          | certified   |
| floats, mpmath                       | numerical   |
| `Estimate`s                          | statistical |
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import mpmath
import numpy as np
from flint import acb, arb, ctx
from sympy import Basic, Expr

from verify.claims.estimates import Estimate
from verify.claims.evidence import Evidence, Level, Outcome, weakest
from verify.claims.identities import display, is_a_point, substitute
from verify.symbolic.approximation import value
from verify.symbolic.calculus import closed_form
from verify.symbolic.points import cases
from verify.symbolic.proofs import has_sign, is_zero
from verify.symbolic.values import NoEnclosure, enclose, exact

Point = Mapping[Any, Any] | None

MARGIN = 3
"""A simulated inequality is shown when it holds by this many standard errors."""
SLACK = 4.5
"""A simulated value may miss its target by this many: by chance, once in 150,000 runs."""
BITS = 4096


def less(left: Any, right: Any, says: str = "", at: Point = None) -> Evidence:
    """left < right, for all values of any symbols."""
    return _inequality(left, right, says, at, strict=True)


def at_most(left: Any, right: Any, says: str = "", at: Point = None) -> Evidence:
    """left ≤ right, for all values of any symbols."""
    return _inequality(left, right, says, at, strict=False)


def positive(quantity: Any, says: str = "", at: Point = None) -> Evidence:
    return less(0, quantity, says, at)


def negative(quantity: Any, says: str = "", at: Point = None) -> Evidence:
    return less(quantity, 0, says, at)


def nonnegative(quantity: Any, says: str = "", at: Point = None) -> Evidence:
    return at_most(0, quantity, says, at)


def close(left: Any, right: Any, says: str = "", *, within: Any = None) -> Evidence:
    """|left − right| ≤ within. For estimates, `SLACK` standard errors are allowed beyond that."""
    level = _level(left, right)
    if within is None and level is not Level.STATISTICAL:
        raise TypeError("close() needs a tolerance, as in close(a, b, within=1e-9)")
    if level is Level.STATISTICAL:
        a, b = _estimate(left), _estimate(right)
        allowed = float(within or 0) + SLACK * math.hypot(a.standard_error, b.standard_error)
        gap = abs(a.value - b.value)
        outcome = _outcome(gap <= allowed < math.inf, gap > allowed)
        found = f"{_text(left)} against {_text(right)}: off by {gap:.2g}, allowed {allowed:.2g}"
        return Evidence(outcome, level, found, says)
    level = weakest([level, Level.CERTIFIED])

    def judge(other: acb) -> Evidence:
        with ctx.workprec(BITS):
            gap, allowed = abs(_ball(left) - other), _ball(exact(within)).real
        outcome = _outcome(gap <= allowed, gap > allowed)
        size = gap.upper().str(2, radius=False) if gap.is_finite() else "an unknown amount"
        found = f"{_text(left)} against {_text(right)}: off by at most {size}"
        return Evidence(outcome, level, f"{found}, allowed {float(within):.2g}", says)

    def mutants() -> Iterator[tuple[str, Evidence]]:
        with ctx.workprec(BITS):
            target = _ball(right)
            yield "a value changed", judge(target + max(1, abs(target).mid()))

    with ctx.workprec(BITS):
        return replace(judge(_ball(right)), mutants=mutants)


def _inequality(left: Any, right: Any, says: str, at: Point, strict: bool) -> Evidence:
    level = _level(left, right)
    if level is Level.SYMBOLIC:
        left, right = substitute(left, right, at)
    elif at:
        left, right = (
            substitute(x, 0, at)[0] if isinstance(x, Basic) else x for x in (left, right)
        )

    def judge(small: Any, large: Any, strict: bool) -> Evidence:
        if level is Level.SYMBOLIC:
            return _by_algebra(small, large, strict)
        return _by_numbers(small, large, strict, level)

    def mutants() -> Iterator[tuple[str, Evidence]]:
        yield "an inequality reversed", judge(right, left, True)

    step = judge(left, right, strict)
    return replace(step, says=says, mutants=mutants, instance=step.instance or is_a_point(at))


def _by_algebra(left: Expr, right: Expr, strict: bool) -> Evidence:
    text, latex = display(left, *(("<", "<") if strict else ("≤", r"\le")), right)
    gap = closed_form(right - left)
    if gap is None:
        return Evidence(Outcome.NOT_SHOWN, Level.SYMBOLIC, _worded(Outcome.NOT_SHOWN, text))
    if gap.is_number and not gap.is_Rational:
        found = value(gap)
        if found and not found.ball.real.contains(0) and (found.ball.imag == 0 or gap.is_real):
            level = Level.CERTIFIED if found.rigorous else Level.NUMERICAL
            outcome = _outcome(found.ball.real > 0, True)
            text += f" (they are {value(left)} and {value(right)})"
            return Evidence(outcome, level, _worded(outcome, text), latex=latex, instance=False)
    elif has_sign(gap, strict):
        return Evidence(Outcome.TRUE, Level.SYMBOLIC, text, latex=latex, instance=False)
    for case in cases(gap, count=40):
        there = case.apply(gap)
        found = value(there)
        if found and (found.ball.real < 0 or (strict and there == 0)):
            place = f"; at {case} the sides are " if str(case) else "; the sides are "
            text = f"{text}{place}{value(case.apply(left))} and {value(case.apply(right))}"
            level = Level.CERTIFIED if found.rigorous else Level.NUMERICAL
            return Evidence(Outcome.FALSE, level, _worded(Outcome.FALSE, text))
    if not strict and is_zero(gap):
        return Evidence(Outcome.TRUE, Level.SYMBOLIC, text, latex=latex, instance=False)
    return Evidence(Outcome.NOT_SHOWN, Level.SYMBOLIC, _worded(Outcome.NOT_SHOWN, text))


def _by_numbers(left: Any, right: Any, strict: bool, level: Level) -> Evidence:
    with ctx.workprec(BITS):
        if level is Level.STATISTICAL:
            a, b = _estimate(left), _estimate(right)
            gap = acb(
                arb(b.value - a.value, MARGIN * math.hypot(a.standard_error, b.standard_error))
            )
        else:
            gap = _ball(right) - _ball(left)
    if not gap.imag.contains(0):
        raise TypeError("complex numbers have no order")
    x = gap.real
    outcome = _outcome(x > 0, x <= 0) if strict else _outcome(x >= 0, x < 0)
    text = f"{_text(left)} {'<' if strict else '≤'} {_text(right)}"
    return Evidence(outcome, level, _worded(outcome, text))


def _outcome(true: bool, false: bool) -> Outcome:
    return Outcome.TRUE if true else Outcome.FALSE if false else Outcome.NOT_SHOWN


def _worded(outcome: Outcome, relation: str) -> str:
    prefix = {Outcome.FALSE: "false: ", Outcome.NOT_SHOWN: "neither proved nor refuted: "}
    return prefix.get(outcome, "") + relation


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
        return weakest(level(exact(x) if isinstance(x, float) else x) for x in numbers)
    return weakest(map(level, numbers))


def _ball(number: Any) -> acb:
    if isinstance(number, np.generic):
        number = number.item()
    if isinstance(number, arb | acb | float | complex | mpmath.mpf | mpmath.mpc):
        return acb(number)
    constant = exact(number)
    if constant.free_symbols:
        raise TypeError(f"{constant} is not a number: give its symbols values")
    worked = closed_form(constant)
    try:
        return acb("nan") if worked is None else enclose(worked, BITS)
    except NoEnclosure as gap:
        raise TypeError(
            f"no ball encloses {gap}: pass its .evalf(), for numerical evidence"
        ) from None


def _estimate(number: Any) -> Estimate:
    return number if isinstance(number, Estimate) else Estimate(float(number), 0)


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

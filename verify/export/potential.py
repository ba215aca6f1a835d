"""Bounds on the integrals of a rule between the points of a witness, as steps of a proof."""

from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from math import ceil, floor

from flint import arb

from verify.decide.decimals import decade
from verify.errors import NotShown
from verify.export.cells import CALL, PRECISIONS, Cell, Side, at_point
from verify.export.regions import evaluation, throughout
from verify.export.script import Script
from verify.export.spans import degree_at, model, seconds
from verify.export.terms import argument, requirements, term
from verify.kernel.balls import ball, midpoint, precision
from verify.kernel.expr import tree as t
from verify.kernel.expr.real import enclose

NARROW = 10**7  # a knot is crossed within about this fraction of a step
MAX_DEPTH, MAX_PIECES = 30, 200

Bounds = tuple[Fraction, Fraction]


def rise(
    rule: t.Node, knots: list[Fraction], ends: Bounds, tolerance: Fraction, script: Script
) -> Bounds:
    """Bounds on G b − G a, about `tolerance` apart, which the script now implies linearly."""
    (a, b), total = ends, [Fraction(0), Fraction(0)]
    unit = decade((b - a) / NARROW)
    about = {
        floor(x / unit) * unit - unit: ceil(x / unit) * unit + unit for x in knots if a < x < b
    }
    for low, high in pairwise(sorted({a, b, *about, *about.values()})):
        if low in about:
            parts = [_across(rule, low, high, tolerance, script)]
        else:
            parts = _along(rule, low, high, tolerance, script)
        total = [sum(column, Fraction(0)) for column in zip(total, *parts, strict=True)]
    return total[0], total[1]


def values_at(rule: t.Node, *points: Fraction) -> Script:
    """A proof of a conjunction of `has_value` at these points."""
    steps = [at_point(c, {"y": t.number(y)}) for c in requirements(rule) for y in points]
    tactic = max((step.tactic for step in steps), key=lambda s: (len(s), s), default="exact I")
    line = f"unfold has_value; repeat apply conj; {'try exact I; ' * bool(steps)}{tactic}."
    return Script([line], sum(step.seconds for step in steps))


def values_on(formula: t.Node, cell: Cell) -> Script:
    """A proof of `has_value` throughout an interval."""
    if not (needed := requirements(formula)):
        return Script(["now intros."])
    script = Script(["intros y within; unfold has_value; repeat apply conj."])
    for goal in needed:
        script.goal(throughout(goal, cell))
    return script


def piece_on(formula: t.Node, cell: Cell) -> t.Node | None:
    """What `find_piece` leaves of a formula, unless the cell may hold a knot."""
    (case, _), *others = cell.cases(t.Comparison(formula, "==", t.ZERO), False, Cell.surely)
    return None if others else case.left


def _claim(a: Fraction, b: Fraction, bounds: Bounds) -> str:
    low, high = (term(t.number(x)) for x in bounds)
    return f"assert ({low} <= G {argument(b)} - G {argument(a)} <= {high})."


def _outward(low: arb, high: arb, slack: Fraction) -> Bounds:
    unit = decade(slack)
    return (
        floor((midpoint(low) - slack) / unit) * unit,
        ceil((midpoint(high) + slack) / unit) * unit,
    )


def _across(rule: t.Node, a: Fraction, b: Fraction, tolerance: Fraction, script: Script) -> Bounds:
    with precision(512):
        low, high = (enclose(rule, y) * ball(b - a) for y in (a, b))
    if not (low.is_finite() and high.is_finite()):
        raise NotShown("the rule has no value beside a knot")
    bounds = _outward(low, high, tolerance / 4)
    proof = Script(["apply (across _ _ G steps); [lra | | |]."], CALL)
    proof.goal(values_at(rule, a, b))
    area = t.Product((rule, t.Sum((t.number(b), t.number(-a)))))
    for y, relation, bound in zip((a, b), (">", "<"), bounds, strict=True):
        goal = t.Comparison(area, relation, t.number(bound))
        proof.goal(evaluation(goal, {"y": t.number(y)}, "unfold the_rule; "))
    script.add(_claim(a, b, bounds))
    script.goal(proof)
    return bounds


def _along(
    rule: t.Node, a: Fraction, b: Fraction, tolerance: Fraction, script: Script, depth: int = 0
) -> list[Bounds]:
    cell = Cell((Side("y", a, b),), (), PRECISIONS[1])
    if (piece := piece_on(rule, cell)) is None:
        if depth > MAX_DEPTH:
            raise NotShown("the knots of the rule were not all found")
        halves = pairwise([a, (a + b) / 2, b])
        return [x for half in halves for x in _along(rule, *half, tolerance / 2, script, depth + 1)]
    value, bits, cost = _integral(piece, a, b, tolerance / 8)
    bounds = _outward(value, value, tolerance / 2)
    proof = Script(["eapply (along _ _ G steps); [lra | | |]."], CALL)
    proof.goal(values_on(rule, cell))
    line = f"intros y within; unfold the_rule; find_piece {cell.bits}%positive."
    proof.goal(Script([line], CALL * (1 + rule.size / 20)))
    options = [f"i_fuel {3 * MAX_PIECES}", f"i_degree {degree_at(bits)}"]
    options += cell._replace(bits=bits).options
    proof.goal(Script([f"integral with ({', '.join(options)})."], 2 * CALL + cost))
    script.add(_claim(a, b, bounds))
    script.goal(proof)
    return [bounds]


def _integral(piece: t.Node, a: Fraction, b: Fraction, error: Fraction) -> tuple[arb, int, float]:
    """The integral, a precision at which Coq will find it so closely, and Coq's time."""
    for bits in PRECISIONS[:4]:
        with suppress(NotShown), precision(bits + 16):
            total, waiting, degree = arb(0), [(a, b)], degree_at(bits)
            for count, (low, high) in enumerate(waiting):
                if count > MAX_PIECES:
                    raise NotShown
                radius, share = ball((high - low) / 2), ball(error / (b - a))
                try:
                    coefficients, truncation, rounding = model(piece, low, high, degree, bits)
                except NotShown:
                    coefficients, truncation, rounding = [arb(0)], arb("inf"), arb(0)
                ends = abs(coefficients[0]) * ball((abs(a) + abs(b)) / (b - a)) / 2 ** (bits - 4)
                if not rounding + ends < share:
                    raise NotShown
                if truncation * radius < ball(error / 64) or truncation < share:
                    even = [*enumerate(coefficients, 1)][::2]
                    total += sum(2 * c * radius**k / k for k, c in even)
                else:
                    waiting += pairwise([low, (low + high) / 2, high])
            return total, bits, 2 * len(waiting) * seconds(piece, bits, degree)
    raise NotShown("the rule cannot be integrated closely enough")

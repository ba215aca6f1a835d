"""Tactics, tried in turn. Each gives a proof, or None if it does not apply, or raises.

A proof is built from exact sums and trees, which are written as text only when it is complete.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, pairwise
from math import lcm
from typing import Any

from flint import arb

from verify.decide.prior.spelling import spell, spell_terms
from verify.decide.sign.factors import square_factor, zeros
from verify.errors import NotShown
from verify.formula.text import to_text
from verify.kernel.allowance import Allowance, TooMuchWork
from verify.kernel.balls import exact, midpoint
from verify.kernel.checks.sign.cells import NotPositive
from verify.kernel.checks.sign.interval import Interval, by_value
from verify.kernel.checks.sign.on_line import require_positive_sum
from verify.kernel.checks.sign.plain import signs
from verify.kernel.expr import calculus
from verify.kernel.expr import tree as t
from verify.kernel.expr.exact import functions
from verify.kernel.expr.exact.comparison import is_zero, lowest_terms, sign
from verify.kernel.expr.exact.division import reciprocal, root
from verify.kernel.expr.exact.functions import derivative, exp, real_and_imaginary, substitute
from verify.kernel.expr.exact.germ import germ
from verify.kernel.expr.exact.heat import Y2, Term, coefficients, collect
from verify.kernel.expr.exact.ring import HALF, ONE, PI, ZERO, Sum, Y, conjugate, number, total
from verify.kernel.expr.exact.values import ball
from verify.kernel.measure import Span
from verify.kernel.work import metered

Proof = dict[str, Any]

BITS = 256
MAX_ORDER = 12  # of a zero that is passed by derivatives
WINDOW = 128  # a negative value is sought within this of 0, where the tails are not settled
QUICK = 500_000  # the work that a square factor may take before balls have been tried
DIGITS = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128, 256, 512, 1024)
HUGE = arb(2) ** 12000
TWO = t.number(2)


class Negative(NotShown):
    """The function is negative at this point of the interval."""

    def __init__(self, point: Fraction) -> None:
        super().__init__("a function that must not be negative is")
        self.point = point


def prove_nonnegative(f: t.Node, span: Span) -> Proof:
    """A proof for the kernel to follow. Without one, this raises Negative or NotShown."""
    if -1 not in signs(f, span.variable):
        return {"rule": "plain"}
    return _written(_prove(germ(f), Interval.of(span)), t.Variable(span.variable))


def _written(item: Any, variable: t.Node) -> Any:
    match item:
        case dict():
            return {name: _written(part, variable) for name, part in item.items()}
        case list():
            return [_written(part, variable) for part in item]
        case Sum() | t.Node():
            return to_text(calculus.substitute(_tree(item), {"y": variable}))
    return item


def _tree(f: Sum | t.Node) -> t.Node:
    return f if isinstance(f, t.Node) else spell_terms(f) if f.varies else spell(f)


def constant(value: Fraction | int) -> Sum:
    return number(exact(value))


def rounded(value: Sum, digits: int) -> Fraction:
    """A decimal near a constant, with that many places."""
    if not abs(near := ball(value, 4 * digits + 256).real) < HUGE:
        raise NotShown("a number has too many digits")
    return Fraction(0) if abs(near.mid()) < 1 / HUGE else round(midpoint(near), digits)


def sign_at(f: Sum, x: Sum) -> int:
    return sign(substitute(f, x))


@dataclass
class Goal:
    f: Sum
    interval: Interval
    terms: tuple[Term, ...]
    stuck: Fraction | None = None  # where balls could not tell f from 0

    @property
    def is_long(self) -> bool:
        """Then its terms may cancel, or its zeros be of a high order, and balls need help."""
        return any(len(term.polynomial) > 10 for term in self.terms)

    def refute_near(self, point: Sum) -> None:
        """Raise Negative at the shortest decimal near the point where f < 0, if one is found."""
        for digits in DIGITS:
            nearest, step = rounded(point, digits), Fraction(1, 10**digits)
            for x in (nearest, nearest + step, nearest - step):
                if self.is_negative_at(constant(x)):
                    raise Negative(x)

    def is_negative_at(self, x: Sum) -> bool:
        return self.interval.holds(x) and sign_at(self.f, x) < 0


def _prove(f: Sum, interval: Interval) -> Proof:
    goal = Goal(f, interval, collect(f))
    for tactic in TACTICS:
        try:
            if (proof := tactic(goal)) is not None:
                return proof
        except Negative as found:  # perhaps only a part of f is negative there, or its slope
            if (value := sign_at(f, constant(found.point))) < 0:
                raise
            if value == 0:
                goal.refute_near(constant(found.point))
        except NotShown:
            continue
    raise NotShown("the sign of a function was not settled")


def _part(f: Sum, interval: Interval) -> Proof:
    proof = _prove(f, interval)
    if proof["rule"] == "sum" and len(proof["parts"]) == 1:  # it restates f already
        return proof["parts"][0]
    return {"formula": f, **proof}


def _plain(formula: Sum | t.Node) -> Proof:
    return {"formula": formula, "rule": "plain"}


def _sum(*parts: Proof) -> Proof:
    return {"rule": "sum", "parts": list(parts)}


def _product(*parts: Proof) -> Proof:
    return {"rule": "product", "parts": list(parts)}


def _split(pieces: list[Interval], proofs: list[Proof]) -> Proof:
    cuts = [piece.low for piece in pieces[1:]]
    return {"rule": "split", "at": cuts, "parts": proofs} if cuts else proofs[0]


def _monotone(side: int, slope: Proof) -> Proof:
    """f grows to the right of the low end (side 1), or to the left of the high end (−1)."""
    return {"rule": "monotone", "end": "low" if side > 0 else "high", "proof": slope}


def _envelope(term: Term) -> Sum:
    """The real part of its exponent."""
    return lowest_terms(real_and_imaginary(Y2 * term.a + Y * term.b)[0])


def _turn(term: Term) -> int:
    """0 unless the term is a wave. A wave and its conjugate have opposite turns."""
    return sign(real_and_imaginary(term.a)[1]) or sign(real_and_imaginary(term.b)[1])


def _constant(goal: Goal) -> Proof | None:
    if any(len(s.polynomial) > 1 or s.a.terms or s.b.terms or s.edge for s in goal.terms):
        return None
    value = total(term.polynomial[0] for term in goal.terms)
    return _sum(_plain(value)) if sign(value) >= 0 else None


def _common_factor(goal: Goal) -> Proof | None:
    """Divide by an exponential that all terms share, or by that of one term of two."""
    envelopes = list(dict.fromkeys(map(_envelope, goal.terms)))
    if ZERO in envelopes or not (len(envelopes) == 1 or len(goal.terms) == 2):
        return None
    rest = lowest_terms(goal.f * exp(-envelopes[0]))
    return _product(_plain(t.call("exp", spell(envelopes[0]))), _part(rest, goal.interval))


def _turning_points(goal: Goal) -> Proof | None:
    """A quadratic, or a constant plus a Gaussian, is least at an end or at its turning point."""
    f, slope = goal.f, derivative(goal.f)
    if len(goal.terms) > 2 or len(terms := collect(slope)) != 1 or len(terms[0].polynomial) > 2:
        return None
    pieces, proofs = goal.interval.cut(zeros(slope)), []
    for piece in pieces:
        side = sign_at(slope, piece.ordinary_point())
        if (end := piece.low if side > 0 else piece.high) is None:
            return None
        if sign_at(f, end) < 0:
            goal.refute_near(end)
            return None
        proofs.append(_monotone(side, _prove(slope * side, piece)))
    return _split(pieces, proofs)


def _zero_at_an_end(goal: Goal) -> Proof | None:
    """Beside a zero, f has the sign of its first derivative that is not 0 there."""
    for side, end in zip((1, -1), goal.interval, strict=True):
        slopes = [goal.f]
        while end is not None and sign_at(slopes[-1], end) == 0 and len(slopes) <= MAX_ORDER:
            slopes.append(derivative(slopes[-1]) * side)
        if end is not None and sign_at(slopes[-1], end) < 0:
            goal.refute_near(end)
            return None
        if end is not None and slopes[1:]:
            pieces, proof = _beside(slopes[-1], goal.interval, end, side)
            for slope in reversed(slopes[1:]):
                proof = _monotone(side, _sum({"formula": slope, **proof}))
            return _split(pieces, [proof, _prove(goal.f, pieces[::side][1])][::side])
    return None


def _beside(f: Sum, interval: Interval, end: Sum, side: int) -> tuple[list[Interval], Proof]:
    """The interval in two pieces, and a proof that f > 0 on the one beside the end."""
    for digits in (0, 1, 2, 4, 8, 16, 32, 64, 128):
        pieces = interval.cut([constant(rounded(end, digits + 1) + Fraction(side, 10**digits))])
        with suppress(NotPositive):
            if pieces[1:]:
                return pieces, _enclose(f, pieces[::side][0], BITS + 32 * max(digits - 4, 0))
    raise NotShown("a derivative was not shown positive beside a zero")


def _enclose(f: Sum, interval: Interval, bits: int = BITS) -> Proof:
    require_positive_sum(f, interval, bits)
    return {"rule": "enclose", "bits": bits}


def _balls(goal: Goal, bits: int = BITS) -> Proof | None:
    try:
        return _enclose(goal.f, goal.interval, bits)
    except NotPositive as failure:
        if sign_at(goal.f, point := constant(failure.point)) < 0:
            goal.refute_near(point)
        goal.stuck = failure.point
    return _balls(goal, 2 * BITS) if goal.is_long and bits == BITS else None


def _simple_zero(goal: Goal) -> Proof | None:
    """Cut at a zero that is a simple fraction."""
    if goal.stuck is not None:
        for x in dict.fromkeys(constant(goal.stuck.limit_denominator(100**k)) for k in range(10)):
            if (pieces := goal.interval.cut([x]))[1:] and sign_at(goal.f, x) == 0:
                return _split(pieces, [_prove(goal.f, piece) for piece in pieces])
    return None


def _near_miss(goal: Goal) -> Proof | None:
    """Near a minimum just above 0, f is a positive parabola plus a function that touches 0."""
    f, slope, x = goal.f, derivative(goal.f), constant(goal.stuck or 0)
    if goal.stuck is None or sign(bend := substitute(derivative(slope), x)) <= 0:
        return None
    for digits in (60, 120, 240, 480, 960):  # Newton's method doubles them
        step = substitute(slope, x) * reciprocal(substitute(derivative(slope), x))
        x = constant(rounded(x - step, digits))
        if sign(value := substitute(f, x)) < 0:
            goal.refute_near(x)
        tilt = substitute(slope, x)
        if goal.interval.holds(x) and sign(value * bend - tilt * tilt) > 0:
            parabola = value + tilt * (Y - x) + bend * ((Y - x) * HALF) ** 2
            pieces = goal.interval.cut([x + constant(Fraction(side, 10**9)) for side in (-1, 1)])
            proofs = [
                _sum(_part(parabola, p), _part(f - parabola, p)) if p.holds(x) else _prove(f, p)
                for p in pieces
            ]
            return _split(pieces, proofs)
    return None


def _families(goal: Goal) -> Proof | None:
    """Take apart the terms that grow differently."""
    families: dict[Sum, list[Sum]] = {}
    for term in goal.terms:
        families.setdefault(_envelope(term), []).append(term.whole())
    if len(families) < 2:
        return None
    return _sum(*(_part(total(family), goal.interval) for family in families.values()))


def _least_values(goal: Goal) -> Proof | None:
    """A wave is its least value plus squares; and a staircase of erfc's, plus steps."""
    waves = [term for term in goal.terms if _turn(term)]
    edged = [term for term in goal.terms if term.edge is not None]
    if not waves + edged or any(len(s.polynomial) > 1 or _envelope(s).terms for s in waves + edged):
        return None
    rest = total(term.whole() for term in goal.terms if term not in waves + edged)
    parts: list[Proof] = []
    stairs: dict[Sum, list[Term]] = {}
    for term in edged:
        stairs.setdefault(derivative(term.edge or ZERO), []).append(term)
    for terms in stairs.values():
        lowest, steps = _staircase(terms)
        rest, parts = rest + lowest, parts + steps
    for term in (wave for wave in waves if _turn(wave) > 0):
        # With u + iv of modulus w, 2c·(c + u) = (c + u)² + v² + c² − w².
        u, v = real_and_imaginary(term.whole() * 2)
        square = term.polynomial[0] * conjugate(term.polynomial[0]) * 4
        c = rest if len(waves) == 2 and not rest.varies else functions.power(square, HALF)
        if sign(c) <= 0 or sign(c * c - square) < 0:
            return None
        squares = [t.power(_tree(g), TWO) for g in (c + u, v)]
        squares += [] if is_zero(c * c - square) else [spell(c * c - square)]
        rest, parts = rest - c, [*parts, _plain(t.divide(t.add(*squares), spell(c * 2)))]
    return _sum(*parts, _part(rest, goal.interval))


def _staircase(terms: list[Term]) -> tuple[Sum, list[Proof]]:
    """By parts, Σ c·erfc(x) is its lowest stair plus multiples of the gaps between erfc's."""
    terms = sorted(terms, key=lambda term: by_value(coefficients(term.edge or ZERO)[0]))
    edges = [spell(term.edge or ZERO) for term in terms]
    heights = list(accumulate((term.polynomial[0] for term in terms), initial=ZERO))
    lowest = min(heights, key=by_value)
    gaps = [_plain(t.call("erfc", t.negate(edges[0])))]
    for (a, b), (first, second) in zip(pairwise(edges), pairwise(terms), strict=True):
        gap = t.subtract(t.call("erfc", a), t.call("erfc", b))
        apart = _sum(_plain((second.edge or ZERO) - (first.edge or ZERO)))
        rule = {"rule": "increasing", "function": "erfc", "a": a, "b": b, "proof": apart}
        gaps.append({"formula": gap, **rule})
    gaps.append(_plain(t.call("erfc", edges[-1])))
    rises = [(spell(h - lowest), gap) for h, gap in zip(heights, gaps, strict=True) if h != lowest]
    return lowest * 2, [
        {"formula": t.multiply(rise, gap["formula"]), **_product(_plain(rise), gap)}
        for rise, gap in rises
    ]


def _one_period(goal: Goal) -> Proof | None:
    if any(len(s.polynomial) > 1 or s.a.terms or s.edge or _envelope(s).terms for s in goal.terms):
        return None
    frequencies = [real_and_imaginary(term.b)[1] for term in goal.terms if _turn(term) > 0]
    ratios = [lowest_terms(w * reciprocal(frequencies[0])).rational for w in frequencies]
    if not ratios or any(ratio is None for ratio in ratios):
        return None
    period = PI * reciprocal(frequencies[0]) * 2 * lcm(*(int(r.q) for r in ratios if r))
    low, high = goal.interval
    if low is not None and not goal.interval.holds(low + period * 2):
        return None
    start = low or (ZERO if high is None else high - period)
    proof = _prove(goal.f, Interval(start, start + period))
    return {"rule": "periodic", "from": start, "period": period, "proof": proof}


def _samples(goal: Goal, powers: Iterable[int] = range(-1, 12)) -> None:
    """Look for a negative value ever further from each error function's edge, each end, and 0."""
    edges = [coefficients(term.edge) for term in goal.terms if term.edge is not None]
    centres = [(-b * reciprocal(a), reciprocal(a)) for b, a in edges]
    centres += [(x, ONE) for x in (*goal.interval, ZERO) if x is not None]
    for step in (Fraction(0), *(side * Fraction(2) ** k for k in powers for side in (1, -1))):
        for centre, scale in centres:
            if goal.is_negative_at(x := centre + scale * constant(step)):
                goal.refute_near(x)


def _perfect_square(goal: Goal) -> Proof | None:
    r = root(goal.f, 2) if len(goal.f.terms) <= 100 else None
    return _sum(_square(r)) if r is not None and r == conjugate(r) else None


def _square_factor(goal: Goal) -> Proof | None:
    """Balls cannot pass a double zero, but a polynomial's square factor can be taken out."""
    r, rest = ONE, goal.f
    if goal.stuck is not None:
        r, rest = square_factor(goal.f)
    elif goal.is_long:
        with suppress(TooMuchWork), metered(Allowance(QUICK)):
            r, rest = square_factor(goal.f)
    return _product(_square(r), _part(rest, goal.interval)) if r.varies else None


def _square(r: Sum) -> Proof:
    signs(tree := _tree(r), "y")  # a formal root of a constant may have no real value
    return _plain(t.power(tree, TWO))


def _last_resort(goal: Goal) -> Proof | None:
    """More bits. Or, where a tail was not settled, a wider search for a negative value."""
    if goal.stuck is not None:
        return _balls(goal, 4 * BITS) or _balls(goal, 16 * BITS)
    for piece in goal.interval.cut([constant(-WINDOW), constant(WINDOW)]):
        try:
            _balls(Goal(goal.f, piece, goal.terms))
        except NotShown as failure:
            if isinstance(failure, Negative):
                raise
    _samples(goal, (2**k for k in range(4, 14)))
    return None


TACTICS = (
    *(_constant, _common_factor, _turning_points, _square_factor, _zero_at_an_end, _balls),
    *(_least_values, _families, _simple_zero, _one_period, _samples, _perfect_square),
    *(_near_miss, _square_factor, _last_resort),
)

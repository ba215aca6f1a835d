"""Tactics that differentiate: from an end, about a turning point, or beside a troublesome end.

The art is in what to differentiate. Dividing by the coefficient of a logarithm, or taking
logarithms of both sides, leaves a derivative that is simpler than the function.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from flint import arb, fmpq

from verify.decide.prove.algebra import sign_cases
from verify.decide.prove.samples import Samples, interval, rough_sign, tightest, value
from verify.decide.prove.solving import atoms_with, crossing, guesses, simplest, solutions
from verify.decide.prove.task import Next, Proof, Task, Wrong
from verify.errors import NotShown
from verify.kernel.balls import midpoint
from verify.kernel.checks.sign.limits import limit
from verify.kernel.checks.sign.on_region import on_the_way, slope
from verify.kernel.checks.sign.region import Bound, MayHaveNoValue, variables
from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import derivative, substitute
from verify.kernel.expr.forms import Form, tree_of
from verify.kernel.expr.ranges import NONNEGATIVE, POSITIVE, Range

MAX_TERMS = 250
WAVES = ("exp", "sin", "cos")  # differentiation does not get rid of these

Cost = tuple[int, ...]


class Candidate(NamedTuple):
    """A function with the sign of the goal's, and how to pass from the one to the other."""

    f: t.Node
    reach: Form | Next | None  # the function as a form, or a move to it; None if it is the goal's
    x: str
    turns: t.Node  # the factors of the slope that may change its sign
    cost: Cost
    side: int  # the sign of the slope at the samples, or 0 if it has both


def monotone(task: Task, g: Form) -> Iterator[Next]:
    candidates = sorted(_candidates(task, g), key=lambda c: (c.cost[:2], not c.side, c.cost))
    for candidate in candidates[: 4 + 2 * len(task.names)]:
        with suppress(NotShown):
            way = _from_an_end if candidate.side else _turning
            move = candidate.reach if callable(candidate.reach) else way(task, candidate)
            if len(task.names) > 1 and candidate.cost >= _cost(g, candidate.x):
                if not task.spare:
                    continue
                move = partial(dearly, move)
            yield move


def dearly(move: Next, task: Task) -> Proof:
    return move(replace(task, spare=max(task.spare - 1, 0)))


def _candidates(task: Task, g: Form) -> Iterator[Candidate]:
    seen = set()
    for x in task.names:
        for f, reach in _versions(task, g, x):
            with suppress(NotShown):
                if (key := (x, task.region.form(f).primitive[1])) in seen:
                    continue
                seen.add(key)
                if len((rate := task.region.form(derivative(f, x))).terms) > MAX_TERMS:
                    continue
                c, powers = forms.factored(rate)
                sums = [a for a, k in powers.items() if k > 0 and not _is_signed(task, a, k)]
                costs = [_cost(forms.atom_form(a), x) for a in sums]
                tree = forms.product_tree(c, powers)
                side = task.sign_seen(tree) if c else 1
                if side or task.seen(tree) >= {1, -1}:
                    turns = forms.product_tree(fmpq(1), dict.fromkeys(sums, 1))
                    yield Candidate(
                        f, reach, x, turns if sums else tree, max(costs, default=(0,) * 4), side
                    )


def _is_signed(task: Task, atom: t.Node | Form, k: forms.Exponent) -> bool:
    return k % 2 == 0 or not task.region.possible(tree_of(atom)) >= {1, -1}


def _versions(task: Task, g: Form, x: str) -> Iterator[tuple[t.Node, Form | Next | None]]:
    yield task.f, None
    divisors, variable = [forms.ONE], t.Variable(x)
    for atom in atoms_with(x, g):
        if atom != variable and isinstance(atom, t.Call) and atom.name not in WAVES:
            parts = g.in_powers_of(atom)
            divisors.append(parts[max(parts)])
    families = _families(g, x)
    has_sines = any(getattr(atom, "name", "") in ("sin", "cos") for atom in atoms_with(x, g))
    for family, coefficient in families.items():
        names = {getattr(atom, "name", "") for atom, _ in family}
        if 1 < len(families) <= (2 * bool(task.spare) if has_sines else 6) and names <= set(WAVES):
            divisors += [wave := forms.term(fmpq(1), dict(family)), wave * coefficient]
    for divisor in dict.fromkeys(divisors):
        with suppress(NotShown):
            if (seen := task.seen(divisor.tree)) in ({1}, {-1}) or not task.samples:
                h = _quotient(g, divisor.times(-1 if -1 in seen else 1), x)
                yield h.tree, h
    if any(getattr(atom, "name", "") == "exp" for atom in atoms_with(x, g)):
        for a in dict.fromkeys(_sides(g, x)):
            if task.seen(a.tree) == {1} == task.seen((b := a - g).tree) and (
                task.spare or not _vanishes_at_an_end(task, b.tree)
            ):
                with suppress(NotShown):
                    yield _logarithms(task, g, a, b)


def _vanishes_at_an_end(task: Task, f: t.Node) -> bool:
    ends = interval(task.region, x := task.names[0], {}) if len(task.names) == 1 else []
    return any(rough_sign(value(f, {x: end})) == 0 for end in ends if end is not None)


def _quotient(g: Form, divisor: Form, x: str) -> Form:
    """g over the divisor, with the coefficient of each family in lowest terms."""
    inverse = divisor.times(1 / abs(divisor.primitive[0])) ** -1
    return forms.total(
        forms.term(c, forms.merged([*powers.items(), *family, *m])).times(d)
        for family, coefficient in _families(g, x).items()
        for c, powers in [forms.factored(coefficient)]
        for m, d in inverse.terms.items()
    )


def _families(g: Form, x: str) -> dict[forms.Monomial, Form]:
    """The coefficient, a polynomial in x, of each product of the other atoms that mention x."""
    others = set(atoms_with(x, g)) - {t.Variable(x)}
    groups: dict[forms.Monomial, dict[forms.Monomial, fmpq]] = {}
    for monomial, c in g.ordered:
        family = frozenset(item for item in monomial if item[0] in others)
        groups.setdefault(family, {})[monomial - family] = c
    return {family: Form(terms) for family, terms in groups.items()}


def _cost(g: Form, x: str) -> Cost:
    """Roughly, how many derivatives it is from being plain."""
    families = _families(g, x)
    calls = [a for a in atoms_with(x, g) if isinstance(a, t.Call)]
    curved = sum(a.name in WAVES and x in variables(derivative(a.arguments[0], x)) for a in calls)
    degrees = sum(int(max(c.in_powers_of(t.Variable(x)))) + 1 for c in families.values())
    return stubborn(g, x) + curved, len(families), degrees, len(g.terms)


def stubborn(g: Form, x: str) -> int:
    """Its degree in logarithms, error functions and the like."""
    calls = [a for a in atoms_with(x, g) if isinstance(a, t.Call) and a.name not in WAVES]
    return sum(int(max(g.in_powers_of(a))) for a in calls)


def _sides(g: Form, x: str) -> Iterator[Form]:
    """Ways to write g as a − b: each gives a."""
    for family, coefficient in list(_families(g, x).items())[:4]:
        part = forms.term(fmpq(1), dict(family)) * coefficient
        yield from (part, g - part)
    yield Form({monomial: c for monomial, c in g.terms.items() if c > 0})


def _logarithms(task: Task, g: Form, a: Form, b: Form) -> tuple[t.Node, Next]:
    u, v = (t.call("log", task.product_tree(*forms.factored(side))) for side in (a, b))
    gap = t.subtract(u, v)

    def compare(task: Task) -> Proof:
        proof = replace(task, f=gap).restated(task.region.form(gap).tree)
        return {"rule": "increasing", "function": "exp", "a": u, "b": v, "proof": proof}

    signed: forms.Powers = {atom: -1 for side in (a, b) for atom in forms.factored(side)[1]}
    return gap, partial(Task.by_way_of, g=g, then=lambda task: task.with_signs(signed, compare))


def _from_an_end(task: Task, candidate: Candidate) -> Next:
    f, reach, x, _, _, side = candidate
    bounds = [b for b in task.region.bounds if (b.variable, b.side) == (x, side)]
    edge = task.region.box.get(x, Range()).ends[side < 0].value
    if not bounds and edge.is_finite():
        bounds = [Bound(x, side, t.number(midpoint(edge)), False)]
    best = tightest(bounds, task.samples)
    for a, b in pairwise(bounds if best is None else []):
        if task.seen(gap := t.subtract(a.end, b.end)) >= {1, -1}:
            return partial(Task.cases, g=gap, relations=("<=", ">="))
    ends: list[t.Node | None] = [bound.end for bound in ([best] if best else bounds)]
    for end in ends or [None]:
        with suppress(NotShown):
            move = partial(_descend, x=x, side=side, end=end)
            _start(replace(task, f=f), x, side, end)
            move = partial(Task.with_value, g=f, then=move)
            return partial(Task.by_way_of, g=reach, then=move) if isinstance(reach, Form) else move
    raise Wrong


def _start(task: Task, x: str, side: int, end: t.Node | None) -> tuple[t.Node, bool]:
    """The value of f at the end, or else its limit; and whether it is a limit."""
    start = None if end is None else substitute(task.f, {x: end})
    is_limit = start is None or t.UNDEFINED in t.nodes(start) or None in task.seen(start)
    if start is None or is_limit or t.Power(t.ZERO, t.ZERO) in t.nodes(start):
        start, is_limit = limit(task.f, x, end, side, task.region), True
    if -1 in task.seen(start):
        raise Wrong
    return start, is_limit


def _descend(task: Task, x: str, side: int, end: t.Node | None) -> Proof:
    start, is_limit = _start(task, x, side, end)
    by_start = task.strict and task.seen(start) == {1}
    if end is not None:
        gap = Bound(x, side, end, True).fact.formula
        needed = POSITIVE if is_limit or (task.strict and not by_start) else NONNEGATIVE
        if not (signs := task.region.signs(gap)) <= needed:
            if not signs <= NONNEGATIVE:
                raise Wrong
            return task.cases(gap, ("==", ">"))
    way = on_the_way(task.region, x, side, end)
    rise = task.aside(slope(task.f, x, side), task.strict and not by_start, way)
    if -1 in rise.seen(rise.f):
        raise Wrong
    rest = rise.with_value(rise.f, tidily)
    first = task.aside(start, by_start).with_value(start, tidily)
    return {
        "rule": "monotone",
        "variable": x,
        "end": "low" if side > 0 else "high",
        **({} if end is None else {"at": end} | ({"limit": True} if is_limit else {})),
        "start": {"strict": True, **first} if by_start else first,
        "proof": {"strict": True, **rest} if rise.strict else rest,
    }


def tidily(task: Task) -> Proof:
    """Go on with the shorter of f multiplied out and f factored, unless its sign is plain."""
    if task.region.signs(task.f) <= task.wanted:
        return task.prove()
    spellings = task.region.form(task.f).tree, task.product_tree(*task.factors)
    plain = [g for g in spellings if task.region.possible(g) <= task.wanted]
    return task.restated(min(plain or spellings, key=lambda g: g.size))


def _turning(task: Task, candidate: Candidate) -> Next:
    """Cut where the slope changes its sign."""
    x, rate = candidate.x, candidate.turns
    if len(task.names) == 1:
        return partial(Task.cut, x=x, at=_cut_on_a_line(task, candidate))
    fallback: Next | None = None
    for atom, _ in forms.in_order(forms.factored(task.region.form(rate))[1]):
        if x not in variables(g := tree_of(atom)) and task.seen(g) >= {1, -1}:
            return partial(sign_cases, g=g)
    others = [t.Variable(y) for y in task.names if y != x]
    simple = [t.ZERO, *others, t.ONE, *map(t.negate, others), t.HALF, t.MINUS_ONE]
    for root in dict.fromkeys([*solutions(rate, x, task.region), *simple]):
        sides = task.seen(t.subtract(t.Variable(x), root))
        if sides >= {1, -1, None}:
            try:
                task.region.signs(root)
            except MayHaveNoValue as failure:  # as for a square root
                if task.seen(failure.needed.formula) >= {1, -1}:
                    fallback = fallback or partial(sign_cases, g=failure.needed.formula)
        if sides >= {1, -1} and None not in sides and task.seen(substitute(rate, {x: root})) == {0}:
            return partial(Task.cut, x=x, at=root)
    if fallback is None:
        raise Wrong
    return fallback


def _cut_on_a_line(task: Task, candidate: Candidate) -> t.Node:
    f, _, x, rate, *_ = candidate
    points = sorted({sample[x].mid() for sample in task.samples})
    rates = map(rough_sign, Samples({x: c} for c in points).values(rate))
    signed = [(c, s) for c, s in zip(points, rates, strict=True) if s]
    turns = [(a, b) for (a, s), (b, r) in pairwise(signed) if s != r]
    known = solutions(rate, x, task.region) if len(turns) == 1 else []
    for a, b in sorted(turns, key=lambda turn: abs(turn[0]))[:12]:
        for root in (*known, *guesses(crossing(rate, x, a, b), 1e-4)):
            at = {x: value(root, {})}
            is_turn = a < at[x] < b and not rough_sign(value(rate, at))
            if is_turn and (len(turns) == 1 or rough_sign(value(f, at)) == 0):
                return root
    for side in (1, -1):  # keep the turns away from an end that an enclosure cannot reach
        if turns and is_troublesome(task, x, side):
            near = turns[0][0] if side > 0 else turns[-1][1]
            inside = [c for c in points[::side] if (near - c) * side > 0][-3:]
            if inside:
                return t.number(simplest(*sorted((inside[0], near))))
    raise Wrong


def is_troublesome(task: Task, x: str, side: int) -> bool:
    """Whether an enclosure of f may never be positive beside this end."""
    end = interval(task.region, x, {})[side < 0]
    if end is not None:
        return not value(task.f, {x: end}) > 0
    far = Range(Range.of(arb(2**40)).low)
    return (
        not task.region.within({x: far.negated() if side > 0 else far}).possible(task.f)
        <= task.wanted
    )

"""The search for a proof of a sign on a region.

Some moves are forced. Otherwise tactics offer moves, the likeliest first, and each round of the
search may pass over the first offer once more along a branch (limited discrepancy search).
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from flint import arb, ctx, fmpq

from verify.decide.deadline import OutOfTime
from verify.decide.prove import algebra, slopes
from verify.decide.prove.samples import interval, value
from verify.decide.prove.solving import atoms_with, guesses, simplest
from verify.decide.prove.task import WHOLE, Next, Proof, Stuck, Task, Wrong
from verify.errors import BadInput, NotShown
from verify.kernel.allowance import Allowance, TooMuchWork
from verify.kernel.balls import ball, precision
from verify.kernel.checks.sign.boxes import NotEnclosed, require_sign
from verify.kernel.checks.sign.region import MayHaveNoValue, Region, variables
from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import substitute
from verify.kernel.expr.evaluate import is_switch
from verify.kernel.expr.forms import Form
from verify.kernel.expr.ranges import NONNEGATIVE, Range
from verify.kernel.measure import Span
from verify.kernel.work import metered

MAX_DEPTH = 36
QUICK, THOROUGH = 150_000, 1_300_000  # the work that an enclosure may take


def prove(task: Task) -> Proof:
    """A proof, or Wrong, or Stuck. No goal is tried twice with the same freedom."""
    key, outcomes = (task.f, task.region.facts, task.strict), task.search.outcomes
    if isinstance(known := outcomes.get(key), dict):
        return known
    freedom = task.spare + task.search.round
    if known and (known[0] >= freedom or isinstance(known[1], Wrong)):
        raise known[1]
    if task.depth > MAX_DEPTH:
        raise Stuck
    outcomes[key] = freedom, Stuck()  # which also stops a circle
    try:
        outcomes[key] = proof = _attempt(task)
    except OutOfTime:
        del outcomes[key]
        raise
    except (NotShown, BadInput) as error:  # a number may grow too long
        failure = error if isinstance(error, Wrong | Stuck) else Stuck()
        outcomes[key] = freedom, failure
        raise failure from None
    return proof


def _attempt(task: Task) -> Proof:
    if task.region.is_empty:
        return {"rule": "empty"}
    if task.region.possible(task.f) <= task.wanted:
        return {"rule": "plain"}
    values = task.samples.values(task.f)
    if any(x < 0 or (task.strict and x.is_zero()) for x in values):
        raise Wrong
    if (
        proof := algebra.homogeneous(task)
        or algebra.pinned(task)
        or algebra.branches(task, jumps=True)
    ):
        return proof
    try:
        task.region.signs(task.f)
    except MayHaveNoValue:
        return task.with_value(task.f, Task.prove)
    if not task.names:
        return _constant(task)
    if proof := algebra.branches(task, jumps=False) or algebra.hidden_kink(task):
        return proof
    left, spare = Stuck(), task.spare
    for move in _moves(task, all(x > 0 for x in values)):
        try:
            return move(replace(task, spare=spare))
        except Wrong:
            continue
        except NotShown as failure:
            left = failure if isinstance(failure, Stuck) and left.left == WHOLE else left
            if (spare := task.spare - 1) < 0:
                break
    raise left


def _constant(task: Task) -> Proof:
    with suppress(NotShown):
        return task.restated(task.region.form(task.f).tree, algebra.plainly)
    for bits in (512, 2048, 16384):
        with suppress(NotShown):
            return _enclosure(task, THOROUGH, bits)
    return _as_exponentials(task)


def _moves(task: Task, has_margin: bool) -> Iterator[Next]:
    """In the order of their chances, with those that fail cheaply first."""
    is_line, g = len(task.names) == 1, None
    encloses = has_margin and _is_regular(task)
    yield from () if encloses and task.samples else algebra.edges(task)
    yield from () if task.samples else algebra.contradictions(task)
    yield from () if encloses else algebra.high_powers(task)
    with suppress(NotShown):
        if (g := algebra.core(task)) is None:
            yield algebra.factors
    if g is not None and variables(g.tree) < variables(task.f):
        yield partial(Task.by_way_of, g=g, then=Task.prove)
        return
    if task.strict and task.region.possible(task.f) == NONNEGATIVE:
        yield from algebra.faces(task)
    if g is not None and (len(g.terms) < 6 or not is_line):
        yield from algebra.rewritings(task, g)
    if encloses:
        work = THOROUGH if task.search.round and task.is_whole else QUICK * (3 if is_line else 1)
        yield partial(_enclosure, work=work)
    if g is not None:
        yield from algebra.angles(task, g)
        yield from algebra.logarithms(task, g)
        yield from (
            _on_a_line(task, g, has_margin and not encloses) if is_line else _in_space(task, g)
        )
        yield from () if is_line else algebra.faces(task)
    if is_line:
        yield from _apart(task)
    if has_margin and (encloses or task.search.round):
        yield partial(_enclosure, work=THOROUGH if is_line or task.search.round else 3 * QUICK)
    if is_line and encloses:
        yield partial(_enclosure, work=THOROUGH, bits=3 * ctx.prec)
    if task.samples and task.is_whole and len(task.hypotheses) > len(task.region.bounds):
        yield algebra.contrapositive
    if is_line and task.search.round:
        yield _as_exponentials


def _on_a_line(task: Task, g: Form, has_tails: bool) -> Iterator[Next]:
    yield from algebra.rewritings(task, g)
    if has_tails:
        yield from _over_the_largest_term(task, g)
    yield from _waves(task, g)
    yield from _calculus(task, g)
    yield from algebra.spare_terms(task)
    if not task.samples or len(task.samples[0]) > 1:
        yield from algebra.hypotheses(task, g)


def _in_space(task: Task, g: Form) -> Iterator[Next]:
    is_curved = any(
        len(variables(h.formula)) > 1 and not Region().given(h).bounds for h in task.hypotheses
    )
    yield from algebra.orderings(task, g)
    if is_curved:
        yield from algebra.hypotheses(task, g)
    yield from algebra.new_variables(task, g)
    yield from algebra.even_powers(task, g)
    yield from algebra.spare_terms(task) if task.is_whole else ()
    yield from algebra.squares(task, g)
    yield from _calculus(task, g)
    if not is_curved:
        yield from algebra.hypotheses(task, g)


def _calculus(task: Task, g: Form) -> Iterator[Next]:
    """Roots go first, unless there is a logarithm or the like, which only a derivative removes."""
    tactics = [algebra.roots, slopes.monotone]
    for tactic in tactics[:: -1 if any(slopes.stubborn(g, x) for x in task.names) else 1]:
        yield from tactic(task, g)


def _waves(task: Task, g: Form) -> Iterator[Next]:
    """A sine turns for ever. Use its period, or cut off a tail in which its range is enough."""
    atoms = atoms_with(x := task.names[0], g)
    waves = [atom for atom in atoms if getattr(atom, "name", "") in ("sin", "cos")]
    for side, end in zip((-1, 1), interval(task.region, x, {}), strict=True):
        if waves and end is None and waves == atoms:
            yield _as_exponentials
        for k in range(12) if waves and end is None and task.strict else ():
            far = Range(Range.of(arb(2**k)).low)
            tail = task.region.within({x: far if side > 0 else far.negated()})
            if tail.possible(task.f) <= task.wanted:
                yield partial(Task.cut, x=x, at=t.number(side * 2**k))
                break


def _is_regular(task: Task) -> bool:
    """Whether no end of the region stands in the way of an enclosure."""
    if len(task.names) == 1:
        return not any(slopes.is_troublesome(task, task.names[0], side) for side in (1, -1))
    bounded = all(None not in interval(task.region, x, {}) for x in task.names)
    sizes = sorted(x.mid() for x in task.samples.values(task.f))
    if sizes and not 1e-7 * sizes[-1] < sizes[0] and not task.search.round:
        return False  # it may touch 0, or grow without bound, at an open end
    return len(task.names) <= 8 and (bounded or len(task.hypotheses) > len(task.region.bounds))


def _enclosure(task: Task, work: int, bits: int | None = None) -> Proof:
    key = task.f, task.region.facts, task.strict, work, bits
    if key not in task.search.outcomes:
        try:
            with metered(Allowance(work)), precision(bits):
                require_sign(task.f, task.region, task.strict)
                task.search.outcomes[key] = {"rule": "boxes", "bits": ctx.prec}
        except TooMuchWork:
            task.search.outcomes[key] = 0, Wrong()
        except NotEnclosed as failure:
            task.search.outcomes[key] = 0, Wrong()
            point = {x: ball(c) for x, c in failure.point.items()}
            task.search.suspects.append(point)
            for x in task.names if len(point) == 1 else ():
                for zero in guesses(point[x], 1e-6):
                    is_inside = task.seen(t.subtract(t.Variable(x), zero)) >= {1, -1}
                    if is_inside and value(task.f, {x: value(zero, {})}).contains(0):
                        return task.cut(x, zero)
    if isinstance(proof := task.search.outcomes[key], dict):
        return proof
    raise Wrong


def _over_the_largest_term(task: Task, g: Form) -> Iterator[Next]:
    """In a tail, the other terms may be small beside it."""
    for side, end in zip((-1, 1), interval(task.region, task.names[0], {}), strict=True):
        if end is None:
            far = {task.names[0]: arb(side * 2**30)}
            terms = [forms.term(fmpq(1), dict(monomial)) for monomial, _ in g.ordered]
            largest = max(terms, key=lambda term: abs(value(term.tree, far)).mid())
            if (seen := task.seen(largest.tree)) in ({1}, {-1}):
                h = g * largest.times(seen.pop() or 1) ** -1
                if _is_regular(replace(task, f=h.tree)):
                    yield partial(Task.by_way_of, g=h, then=partial(_enclosure, work=QUICK))


def _apart(task: Task) -> Iterator[Next]:
    """Take two troublesome ends one at a time, and come closer to a lone one."""
    x = task.names[0]
    points = sorted({sample[x].mid() for sample in task.samples})
    troubles = [slopes.is_troublesome(task, x, side) for side in (1, -1)]
    if len(points) > 20 and (all(troubles) or (any(troubles) and task.spare)):
        k = len(points) // 2 if all(troubles) else 8 if troubles[0] else len(points) - 9
        move = partial(Task.cut, x=x, at=t.number(simplest(points[k - 1], points[k + 1])))
        yield move if all(troubles) else partial(slopes.dearly, move)


def _as_exponentials(task: Task) -> Proof:
    """The search for the sign of a prior's density knows periods, and more exact constants."""
    from verify.decide.sign import prove_nonnegative

    if task.strict or any(map(is_switch, t.nodes(task.f))):
        raise Wrong
    x = task.names[0] if task.names else ""
    bounds = [b for b in task.region.bounds if b.variable == x and not b.end.varies]
    ends = {"from" if b.side > 0 else "to": b.end for b in bounds}
    with suppress(TooMuchWork), metered(Allowance(THOROUGH)):
        span = Span("y", ends.get("from"), ends.get("to"))
        return {
            "rule": "line",
            **ends,
            "proof": prove_nonnegative(substitute(task.f, {x: t.Y}), span),
        }
    raise Stuck

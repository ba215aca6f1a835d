"""Tactics that rewrite: branches, factors, squares, roots, hypotheses and changes of variable."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations, pairwise
from math import lcm

from flint import fmpq

from verify.decide.prove.samples import total
from verify.decide.prove.solving import atoms_with, solutions
from verify.decide.prove.squares import sum_of_squares
from verify.decide.prove.task import Next, Proof, Stuck, Task, Wrong, named
from verify.errors import NotShown
from verify.kernel.checks.sign.region import Fact, Region, variables
from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import derivative, replaced, substitute
from verify.kernel.expr.evaluate import is_switch
from verify.kernel.expr.forms import ONE, UNIT, ZERO, Form, tree_of
from verify.kernel.expr.ranges import ANY, NONNEGATIVE, NONZERO, POSITIVE

TWO = t.number(2)


def homogeneous(task: Task) -> Proof | None:
    """Where x + y + z = 1, raise each term of a polynomial to one degree, and forget that fact."""
    for h, signs in task.hypotheses if len(task.names) > 2 else ():
        with suppress(NotShown):
            g, form = task.region.form(task.f), task.region.form(h)
            degrees = {m: sum(k for _, k in m) for m in (*g.terms, *form.terms)}
            powers = (item for monomial in degrees for item in monomial)
            is_polynomial = all(isinstance(a, t.Variable) and k in range(9) for a, k in powers)
            if signs == {0} and is_polynomial and {degrees[m] for m in form.terms} == {0, 1}:
                one, top = (
                    ONE - form.times(1 / form.terms[UNIT]),
                    max(map(degrees.__getitem__, g.terms)),
                )
                raised = forms.total(
                    Form({m: c}) * one ** int(top - degrees[m]) for m, c in g.terms.items()
                )
                zero = task.product_tree(*forms.factored(g - raised))
                return _sum(task, zero, raised.tree, then=partial(Task.forget, g=h))
    return None


def pinned(task: Task) -> Proof | None:
    """Put in the value of a variable that has only one; and part the two sides of a hole."""
    ends = {(b.variable, b.end, b.side) for b in task.region.bounds}
    for x, _, end, _ in sorted(task.region.bounds, key=lambda bound: bound.end.size):
        if {(x, end, 1), (x, end, -1)} <= ends and x in task.names:
            return task.substitute(x, end, t.Variable(x))
    for g, signs in task.hypotheses:
        if signs == NONZERO == task.region.possible(g) and variables(g) & set(task.names):
            with suppress(Stuck):
                return task.cases(g, "<>")
    return None


def sign_cases(task: Task, g: t.Node, relations: tuple[str, ...] = ("<=", ">=")) -> Proof:
    """Split on the sign of g; at one of its exact zeros, if the region is then simpler."""
    for x in sorted(variables(g)):
        for root in solutions(g, x, task.region):
            seen = task.seen(gap := t.subtract(t.Variable(x), root))
            if seen - {0} == {1, -1} and root.size <= 2 * g.size:
                return task.cases(gap, relations)
    return task.cases(g, relations)


def branches(task: Task, jumps: bool) -> Proof | None:
    """Settle the innermost choice: of a condition or a sign if `jumps`, else of abs, min or max."""
    for node in t.nodes(task.f):
        if jumps and isinstance(node, t.Comparison):
            g, signs = Fact.of(node)
            if (possible := task.region.possible(g)) & signs and possible - signs:
                both = [r for r, s in t.RELATIONS.items() if set(s) in (signs, ANY - signs)]
                with suppress(Wrong):
                    return task.cases(g, both)
        elif isinstance(node, t.Call) and is_switch(node) and jumps == (node.name == "sign"):
            g = node.arguments[0] if len(node.arguments) == 1 else t.subtract(*node.arguments[:2])
            possible = task.region.possible(g)
            if jumps and len(possible) > 1:
                return sign_cases(task, g, ("<", "==", ">"))
            if not jumps and possible >= NONZERO:
                return _kink(task, node, g)
            if not jumps:
                return task.restated(replaced(task.f, node, _branch(node, -1 not in possible)))
    if not jumps and (chosen := _chosen(task.f, task.region)) != task.f:
        return task.restated(chosen)
    return None


def _kink(task: Task, node: t.Call, g: t.Node) -> Proof:
    if side := task.sign_seen(g):
        with suppress(NotShown):
            return task.lemma(t.multiply(t.number(side), g), False, Task.prove)
    both = [replaced(task.f, node, _branch(node, above)) for above in (False, True)]
    is_linear = task.region.given(Fact(g, NONNEGATIVE)).bounds != task.region.bounds
    if not is_linear and all(task.seen(f) <= {0, 1} for f in both):

        def throughout(case: Task) -> Proof:  # as for |g| ≤ c, each branch holds on both sides
            f = both[-1 not in case.region.signs(g)]
            return case.restated(f, partial(Task.forget, g=g))

        with suppress(NotShown):
            return task.cases(g, ("<=", ">="), throughout)
    return sign_cases(task, g)


def _branch(node: t.Call, above: bool) -> t.Node:
    """What a switch is where its argument is above 0, or its first above its second; or below."""
    if node.name == "abs":
        return node.arguments[0] if above else t.negate(node.arguments[0])
    winner, rest = node.arguments[above != (node.name == "max")], node.arguments[2:]
    return t.call(node.name, winner, *rest) if rest else winner


def _chosen(f: t.Node, region: Region) -> t.Node:
    """f with each sign and piecewise formula, which the region has settled, written out."""
    for node in reversed(t.nodes(f)):
        if isinstance(node, t.Piecewise) or (isinstance(node, t.Call) and node.name == "sign"):
            with suppress(NotShown):
                f = replaced(f, node, region.form(node).tree)
    return f


def hidden_kink(task: Task) -> Proof | None:
    """√(u²) is |u|."""
    has_root = any(
        isinstance(n, t.Power) and t.integer_exponent(n) is None for n in t.nodes(task.f)
    )
    for monomial, _ in task.region.form(task.f).ordered if has_root else ():
        for atom, k in forms.in_order(dict(monomial)):
            if isinstance(atom, Form) and k % 1:
                for factor, n in forms.in_order(forms.factored(atom)[1]):
                    if n % 2 == 0 and task.region.possible(g := tree_of(factor)) >= NONZERO:
                        return sign_cases(task, g)
    return None


def core(task: Task) -> Form | None:
    """The one factor of f that carries its sign, if there is just one and it is a sum."""
    open_factors = [(a, k) for a, k in task.factors[1].items() if not task.is_settled(a, k)]
    sums = [(a, k) for a, k in open_factors if k > 0]
    if len(sums) != 1 or not isinstance(sums[0][0], Form) or sums[0][1] != 1:
        return None
    c, powers = task.factors
    side = task.sign_seen(
        forms.product_tree(c, {a: k for a, k in powers.items() if a != sums[0][0]})
    )
    if any(task.seen(tree_of(atom)) >= {1, -1} for atom, _ in open_factors):
        return None
    return sums[0][0].times(side or (1 if c > 0 else -1))


def factors(task: Task) -> Proof:
    """Find the sign of each factor."""
    c, powers = task.factors
    for atom, k in forms.in_order(powers):
        if not task.is_settled(atom, k) and task.seen(g := tree_of(atom)) >= {1, -1}:
            return sign_cases(task, g, ("<", "==", ">") if k < 0 else ("<=", ">="))

    def finish(task: Task) -> Proof:
        return task.restated(task.product_tree(c, powers), plainly)

    return task.with_signs(powers, finish)


def plainly(task: Task) -> Proof:
    def check(task: Task) -> Proof:
        if not task.region.signs(task.f) <= task.wanted:
            raise Wrong
        return {"rule": "plain"}

    return task.with_value(task.f, check)


def rewritings(task: Task, g: Form) -> Iterator[Next]:
    """Ways of writing g that make its sign plain: as it is, about the ends, or by squares."""
    if (tree := _plain_spelling(task, g)) is not None:
        yield lambda task: task.by_way_of(g, lambda task: task.restated(tree, plainly))


def _plain_spelling(task: Task, g: Form) -> t.Node | None:
    def spellings() -> Iterator[t.Node | None]:
        yield g.tree
        if len(task.names) > 1 or all(len(atoms_with(x, g)) == 1 for x in task.names):
            yield sum_of_squares(g)
        for side in (1, -1):
            ends = {
                b.variable: b for b in task.region.bounds if b.side == side and not b.end.varies
            }
            there = {
                x: t.add(b.end, t.multiply(t.number(side), t.Variable(x))) for x, b in ends.items()
            }
            is_polynomial = all(atoms_with(x, g) in ([], [t.Variable(x)]) for x in ends)
            if ends and is_polynomial and len(g.terms) < 100:
                with suppress(NotShown):
                    shifted = Region().form(substitute(g.tree, there)).tree
                    yield substitute(shifted, {x: b.fact.formula for x, b in ends.items()})

    plain = (tree for tree in spellings() if tree and task.region.possible(tree) <= task.wanted)
    return next(plain, None)


def roots(task: Task, g: Form) -> Iterator[Next]:
    """Get rid of a root, by a new variable or by raising both sides to a power."""
    for atom in dict.fromkeys(atom for x in task.names for atom in atoms_with(x, g)):
        parts = g.in_powers_of(atom)
        if (n := lcm(*(k.denominator for k in parts))) == 1 or n > 12:
            continue
        if isinstance(atom, t.Variable):
            by, inverse = (t.power(atom, t.number(k)) for k in (n, Fraction(1, n)))
            yield partial(Task.substitute, x=atom.name, by=by, inverse=inverse)
        elif isinstance(atom, Form) and len(parts) == 2 and 0 in parts:
            yield partial(
                Task.by_way_of, g=g, then=partial(_powers, sides=(parts[0], g - parts[0]), n=n)
            )


def _powers(task: Task, sides: tuple[Form, Form], n: int) -> Proof:
    signed: forms.Powers = {}
    for side in sides:
        for atom, k in forms.in_order(forms.factored(side)[1]):
            if k % 2 == 1 and task.seen(tree_of(atom)) >= {1, -1}:
                return sign_cases(task, tree_of(atom))
            signed[atom] = 1 if k % 2 == 1 else 2
    a, b = sorted(sides, key=lambda side: -task.sign_seen(side.tree))

    def compare(informed: Task) -> Proof:
        informed = replace(informed, strict=task.strict)
        if task.sign_seen(b.tree) >= 0:
            parts = [informed.part(s.tree, task.strict and s is a) for s in (a, b)]
            return {"rule": "sum", "parts": parts}
        u, v = (informed.product_tree(*forms.factored(side)) for side in (a, -b))
        u, v = (t.power(side, t.number(n)) for side in (u, v))
        gap = informed.aside(informed.region.form(t.subtract(u, v)).tree, task.strict)
        proof = informed.aside(t.subtract(u, v), task.strict).restated(gap.f)
        return {
            "rule": "increasing",
            "function": "root",
            "degree": n,
            "a": u,
            "b": v,
            "proof": proof,
        }

    return replace(task, strict=False).with_signs(signed, compare)


def logarithms(task: Task, g: Form) -> Iterator[Next]:
    """A sum of logarithms with small whole weights is log a − log b."""
    sides: tuple[list[t.Node], list[t.Node]] = [], []
    for monomial, c in g.ordered:
        match forms.product_tree(fmpq(1), dict(monomial)):
            case t.Call("log", (u,)) if c.q == 1 and abs(c) <= 4:
                sides[c < 0].extend([u] * abs(int(c.p)))
            case _:
                return
    a, b = (t.multiply(*side) for side in sides)

    def compare(task: Task) -> Proof:
        proof = replace(task, f=t.subtract(a, b)).prove()
        return {"rule": "increasing", "function": "log", "a": a, "b": b, "proof": proof}

    yield partial(Task.by_way_of, g=g, then=partial(Task.with_value, g=g.tree, then=compare))


def squares(task: Task, g: Form) -> Iterator[Next]:
    """Complete the square in an atom: av² + bv + c = a(v + b/2a)² + (c − b²/4a)."""
    for atom in dict.fromkeys(atom for x in task.names for atom in atoms_with(x, g)):
        parts = g.in_powers_of(atom)
        k = Fraction(max(parts)) / 2
        if {k, 2 * k} <= parts.keys() <= {0, k, 2 * k} and task.seen(parts[2 * k].tree) == {1}:
            a, offset = parts[2 * k], (parts[k] * parts[2 * k] ** -1).times(fmpq(1, 2))
            square = t.multiply(
                a.tree, t.power((forms.term(fmpq(1), {atom: k}) + offset).tree, TWO)
            )
            rest = parts.get(0, ZERO) - a * offset * offset
            if -1 not in task.seen(rest.tree):
                yield partial(Task.by_way_of, g=g, then=partial(_sum, first=square, rest=rest.tree))


def _sum(
    task: Task, first: t.Node, rest: t.Node, strict: bool = False, then: Next | None = None
) -> Proof:
    """`strict` says that the first part is positive."""
    parts = [task.part(first, strict), task.part(rest, task.strict and not strict, then)]
    return {"rule": "sum", "parts": parts}


def spare_terms(task: Task) -> Iterator[Next]:
    """Set aside terms that are plainly not negative, as they are written, if the rest can do."""
    aside, rest = list[t.Node](), _terms(task.f)
    for term in sorted(rest, key=lambda term: -term.size):
        others = [other for other in rest if other is not term]
        is_spare = term.size > 3 and task.region.possible(term) <= NONNEGATIVE
        if is_spare and -1 not in task.seen(t.add(*others)):
            aside, rest = [*aside, term], others
    if aside and rest:
        first = t.add(*aside)
        strict = task.region.possible(first) == POSITIVE
        yield partial(_sum, first=first, rest=t.add(*rest), strict=strict)


def _terms(f: t.Node) -> list[t.Node]:
    match f:
        case t.Product((t.Number() as c, t.Sum() as inner)):
            return [t.multiply(c, term) for term in _terms(inner)]
        case t.Sum(terms):
            return [part for term in terms for part in _terms(term)]
    return [f]


def hypotheses(task: Task, g: Form) -> Iterator[Next]:
    """Take away a multiple of a hypothesis, so that a term cancels or is halved."""
    found: list[tuple[bool, bool, int, int, Next]] = []
    for h, signs in task.hypotheses:
        with suppress(NotShown):
            form, wider = task.region.form(h), task.forgetting(h)
            for c in _multipliers(g, form) if len(form.terms) > 1 else ():
                multiple, rest = t.multiply(c.tree, h), g - form * c
                if task.region.possible(multiple) <= NONNEGATIVE and -1 not in task.seen(rest.tree):
                    is_plain = _plain_spelling(replace(task, strict=False), rest) is not None
                    needs_h = is_plain or -1 in wider.seen(rest.tree)
                    last = None if needs_h else partial(Task.forget, g=h)
                    then: Next = partial(
                        _sum, first=multiple, rest=rest.tree, strict=0 not in signs, then=last
                    )
                    found.append((not is_plain, needs_h, len(rest.terms), len(found), then))
    for *_, then in sorted(found)[:3]:
        yield partial(Task.by_way_of, g=g, then=then)


def _multipliers(g: Form, h: Form) -> Iterator[Form]:
    """Monomials that take a term of h to one of g."""
    ratios = (
        Form({m: c}) * Form({n: d}) ** -1 for m, c in g.ordered[-12:] for n, d in h.ordered[-6:]
    )
    whole = [r for r in ratios if all(k > 0 for monomial in r.terms for _, k in monomial)]
    for ratio in sorted(dict.fromkeys(whole), key=lambda r: r.tree.size)[:12]:
        yield from (ratio, ratio.times(fmpq(1, 2)))


def new_variables(task: Task, g: Form) -> Iterator[Next]:
    """Make an argument that mixes variables into a variable, if another then drops out."""
    calls = [node for node in t.nodes(task.f) if isinstance(node, t.Call | t.Power)]
    inner = [node.children[0] for node in calls if len(variables(node.children[0])) > 1]
    inner += [t.divide(t.Variable(x), t.Variable(y)) for x, y in combinations(task.names, 2)]
    for u in list(dict.fromkeys(inner))[:8]:
        for x in sorted(variables(u)):
            with suppress(NotShown):
                if (by := _undoing(task, u, x)) is None:
                    continue
                changed = Region().given(*task.hypotheses).form(substitute(g.tree, {x: by}))
                sums = [a for a in forms.factored(changed)[1] if isinstance(a, Form)]
                if all(len(variables(a.tree)) < len(task.names) for a in sums):
                    yield partial(Task.substitute, x=x, by=by, inverse=u)
                    break


def orderings(task: Task, g: Form) -> Iterator[Next]:
    """Write a polynomial in the gaps between its variables, for each order that they may be in."""
    is_polynomial = all(atoms_with(x, g) == [t.Variable(x)] for x in task.names)
    if is_polynomial and len(task.names) <= 4 and len(g.terms) < 200:
        yield partial(Task.by_way_of, g=g, then=_in_order)


def _in_order(task: Task) -> Proof:
    for x, y in combinations(map(t.Variable, task.names), 2):
        if task.seen(gap := t.subtract(x, y)) >= {1, -1}:
            return task.cases(gap, ("<=", ">="), _in_order)
    names = sorted(task.names, key=lambda x: total(sample[x] for sample in task.samples))
    rising = list(map(t.Variable, names))
    there = {x: t.add(*rising[: k + 1]) for k, x in enumerate(names)}
    back = {b.name: t.subtract(b, a) for a, b in pairwise(rising)}
    g = Region().form(substitute(task.f, there))
    return task.restated(substitute(g.tree, back), plainly)


def even_powers(task: Task, g: Form) -> Iterator[Next]:
    """Make x² the variable of a polynomial that is even in x."""
    for x in map(t.Variable, task.names):
        powers = g.in_powers_of(x)
        if atoms_with(x.name, g) == [x] and max(powers) > 2 and not any(k % 2 for k in powers):
            yield partial(_from_its_square, x=x)
            return


def _from_its_square(task: Task, x: t.Variable) -> Proof:
    if (signs := task.region.signs(x)) >= NONZERO:
        return task.cases(x, ("<=", ">="), partial(_from_its_square, x=x))
    root = t.multiply(t.number(-1 if -1 in signs else 1), t.power(x, t.HALF))

    def tidy(task: Task) -> Proof:  # then both signs of x leave the same goal
        return task.restated(task.region.form(task.f).tree, partial(Task.forget, g=root))

    return task.substitute(x.name, root, t.power(x, TWO), tidy)


def angles(task: Task, g: Form) -> Iterator[Next]:
    """Make x and x/2 into whole multiples of one angle."""
    for x in task.names:
        waves = [a for a in atoms_with(x, g) if isinstance(a, t.Call) and a.name in ("sin", "cos")]
        rates = {task.region.form(derivative(a.arguments[0], x)).rational for a in waves}
        if (
            len(rates) > 1
            and None not in rates
            and 1 < (n := lcm(*(int(r.q) for r in rates if r))) <= 12
        ):
            by, inverse = (t.multiply(t.number(k), t.Variable(x)) for k in (n, Fraction(1, n)))
            yield partial(Task.substitute, x=x, by=by, inverse=inverse)


def high_powers(task: Task) -> Iterator[Next]:
    """Make the base of (ax + b)ⁿ a variable, so that it need not be multiplied out."""
    for node in t.nodes(task.f):
        if isinstance(node, t.Power) and abs(t.integer_exponent(node) or 0) > 24:
            for x in sorted(variables(node)) if isinstance(node.base, t.Sum) else ():
                if (by := _undoing(task, node.base, x)) is not None:
                    yield partial(Task.substitute, x=x, by=by, inverse=node.base)
                    return


def _undoing(task: Task, u: t.Node, x: str) -> t.Node | None:
    """x in terms of u, if u is linear in x. The new variable is again called x."""
    with suppress(NotShown):
        parts = task.region.form(u).in_powers_of(new := t.Variable(x))
        is_linear = parts.keys() - {0} == {1} and not any(atoms_with(x, p) for p in parts.values())
        if is_linear and task.seen(parts[1].tree) in ({1}, {-1}):
            return ((forms.atom_form(new) - parts.get(0, ZERO)) * parts[1] ** -1).tree
    return None


def contrapositive(task: Task) -> Proof:
    """Suppose that the goal fails."""
    return task.aside(task.f, task.strict).cases(
        task.f, (">", "<=") if task.strict else (">=", "<")
    )


def edges(task: Task) -> Iterator[Next]:
    """Cut where a hypothesis in one variable, such as x² < 2, begins to hold."""
    for h, _ in task.hypotheses:
        for x in variables(h) if len(variables(h)) == 1 else ():
            for root in solutions(h, x, task.region):
                gap = t.subtract(t.Variable(x), root)
                if task.region.possible(root) != ANY and task.region.possible(gap) >= NONZERO:
                    yield partial(Task.cases, g=gap, relations=("<", "==", ">"))
                    return


def contradictions(task: Task) -> Iterator[Next]:
    """Disprove one hypothesis from the others."""
    for h, signs in reversed(task.hypotheses[-6:]):
        for side in {1, -1} - signs:
            denial = task.aside(t.multiply(t.number(side), h), 0 in signs)
            yield partial(_contradiction, denial=denial, h=h)


def _contradiction(_: Task, denial: Task, h: t.Node) -> Proof:
    lemma = named(denial.f, denial.strict, denial.forget(h))
    return {"rule": "lemma", "lemma": lemma, "proof": {"rule": "empty"}}


def faces(task: Task) -> Iterator[Next]:
    """Treat a closed end apart, since inside there may be more to divide by."""
    for bound in task.region.bounds:
        gap = bound.fact.formula
        if bound.variable in task.names and task.region.possible(gap) == NONNEGATIVE:
            yield partial(Task.cases, g=gap, relations=("==", ">"))
            return

"""A goal as the search sees it, and the moves that turn it into other goals.

Each move builds one rule of the kernel's, and has the search prove what that leaves.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf
from typing import Any

from flint import fmpq

from verify.decide.deadline import OutOfTime
from verify.decide.prove.samples import Sample, Samples, linked, samples_of
from verify.errors import NotShown
from verify.kernel.allowance import Allowance, TooMuchWork
from verify.kernel.checks.sign.on_region import substituted, without
from verify.kernel.checks.sign.region import Fact, MayHaveNoValue, Region, variables
from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import substitute
from verify.kernel.expr.forms import Form, Powers, tree_of
from verify.kernel.expr.ranges import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, Signs
from verify.kernel.work import Work, metered

Proof = dict[str, Any]
Next = Callable[["Task"], Proof]
Piece = tuple[t.Comparison, ...]  # of the region, by the conditions that cut it out

WHOLE: list[Piece] = [()]


class Wrong(NotShown):
    """The goal fails at a sample point, so the move that led to it was a mistake."""


class Unfinished(Exception):
    def __init__(self, left: list[Piece] = WHOLE) -> None:
        self.left = left


class Stuck(Unfinished, NotShown):
    """No move is left."""


class Interrupted(Unfinished, OutOfTime):
    """No time is left."""


class Quota(Allowance):
    """A share of the search, measured in work so that it is the same on every machine."""

    def __call__(self, work: Work) -> None:
        try:
            super().__call__(work)
        except TooMuchWork:
            raise OutOfTime from None


@dataclass
class Search:
    """What all the tasks of one search share."""

    tactics: Next
    round: int = 0
    suspects: list[Sample] = field(default_factory=list)  # where an enclosure failed
    outcomes: dict[object, Proof | tuple[int, NotShown]] = field(default_factory=dict)
    samples: dict[object, Samples] = field(default_factory=dict)


@dataclass(frozen=True)
class Task:
    f: t.Node
    region: Region
    strict: bool
    search: Search
    spare: int = 0  # how many more times the search may pass over its first choice
    quota: Quota = field(default_factory=lambda: Quota(inf))
    depth: int = 0
    is_whole: bool = True  # whether it is the statement itself, on a part of its region
    lemmas: frozenset[Fact] = frozenset()

    def prove(self) -> Proof:
        return self.search.tactics(replace(self, depth=self.depth + 1))

    @property
    def wanted(self) -> Signs:
        return POSITIVE if self.strict else NONNEGATIVE

    @cached_property
    def names(self) -> list[str]:
        return sorted(variables(self.f))

    @cached_property
    def hypotheses(self) -> tuple[Fact, ...]:
        return linked([g for g in self.region.facts if g not in self.lemmas], variables(self.f))

    @cached_property
    def samples(self) -> Samples:
        names = variables(self.f).union(*(variables(g) for g, _ in self.hypotheses))
        if (key := (self.hypotheses, names)) not in self.search.samples:
            self.search.samples[key] = samples_of(self.region, sorted(names))
        return self.search.samples[key]

    def seen(self, g: t.Node) -> set[int | None]:
        """The signs of g at the samples."""
        is_mine = variables(g) <= (self.samples[0].keys() if self.samples else variables(g))
        return (self if is_mine else replace(self, f=g)).samples.signs(g)

    def sign_seen(self, g: t.Node) -> int:
        """The one sign that g has at the samples, apart from zeros; or 0."""
        signs = self.seen(g) & {1, -1}
        return signs.pop() or 0 if len(signs) == 1 else 0

    @cached_property
    def factors(self) -> tuple[fmpq, Powers]:
        return forms.factored(self.region.form(self.f))

    def is_settled(self, atom: t.Node | Form, k: forms.Exponent) -> bool:
        """Whether the sign of atom^k is as plain as this goal needs."""
        signs = self.region.possible(tree_of(atom))
        return not ({1, -1} <= signs and k % 2) and not (0 in signs and (self.strict or k < 0))

    def aside(self, g: t.Node, strict: bool, region: Region | None = None) -> "Task":
        return replace(self, f=g, strict=strict, region=region or self.region, is_whole=False)

    def part(self, g: t.Node, strict: bool, then: Next | None = None) -> Proof:
        """A proof that names its own formula."""
        return named(g, strict, (then or Task.prove)(self.aside(g, strict)))

    def restated(self, g: t.Node, then: Next | None = None) -> Proof:
        proof = (then or Task.prove)(replace(self, f=g))
        return proof if g == self.f else {"rule": "sum", "parts": [named(g, self.strict, proof)]}

    def lemma(self, g: t.Node, strict: bool, then: Next) -> Proof:
        fact = Fact(g, POSITIVE if strict else NONNEGATIVE)
        if fact in self.region.facts:
            raise Stuck
        lemma = self.part(g, strict)
        informed = replace(self, region=self.region.given(fact), lemmas=self.lemmas | {fact})
        return {"rule": "lemma", "lemma": lemma, "proof": then(informed)}

    def with_value(self, g: t.Node, then: Next) -> Proof:
        """Go on once g plainly has a value."""
        try:
            self.region.signs(g)
        except MayHaveNoValue as failure:
            h, signs = failure.needed
            if -1 in signs and self.seen(h) >= {1, -1}:
                return self.cases(h, ("<", "==", ">"))
            h = t.negate(h) if -1 in signs and -1 in self.seen(h) else h
            is_base = any(
                isinstance(n, t.Power) and n.base == h and n.exponent.varies for n in t.nodes(g)
            )
            if is_base and self.seen(h) == {1}:  # then it may have a logarithm
                with suppress(Wrong):
                    return self.lemma(h, True, lambda task: task.with_value(g, then))
            return self.lemma(h, 0 not in signs, lambda task: task.with_value(g, then))
        return then(self)

    def with_signs(self, powers: Powers, then: Next) -> Proof:
        """Go on once each of these factors has a plain sign."""
        for atom, k in forms.in_order(powers):
            if not self.is_settled(atom, k):
                if self.seen(g := tree_of(atom)) >= {1, -1}:
                    raise Wrong
                g = (-forms.atom_form(atom)).tree if self.sign_seen(g) < 0 else g
                return self.lemma(g, self.strict or k < 0, lambda s: s.with_signs(powers, then))
        return then(self)

    def product_tree(self, c: fmpq, powers: Powers) -> t.Node:
        """A product, with each negative sum turned round."""
        turned: Powers = {}
        for atom, k in powers.items():
            signs = self.region.possible(tree_of(atom))
            if isinstance(atom, Form) and k % 1 == 0 and signs in (NEGATIVE, NONPOSITIVE):
                atom, c = -atom, -c if k % 2 else c
            turned[atom] = turned.get(atom, 0) + k
        return forms.product_tree(c, {atom: k for atom, k in turned.items() if k})

    def by_way_of(self, g: Form, then: Next) -> Proof:
        """Prove g instead, which is f over a positive factor."""
        (c, mine), (d, its) = self.factors, forms.factored(g)
        powers = forms.merged([*mine.items(), *((atom, -k) for atom, k in its.items())])
        if c == d and not any(powers.values()):
            return self.restated(g.tree, then)

        def product(task: Task) -> Proof:
            factor = task.part(task.product_tree(c / d, powers), task.strict)
            rest = named(g.tree, task.strict, then(replace(task, f=g.tree)))
            return {"rule": "product", "parts": [factor, rest]}

        return self.with_signs({atom: k for atom, k in powers.items() if k}, product)

    def cases(self, g: t.Node, relations: Iterable[str], then: Next | None = None) -> Proof:
        def split(task: Task) -> Proof:
            possible, parts, failures = task.region.signs(g), [], dict[str, Unfinished]()
            cases = {r: signs for r in relations if (signs := frozenset(t.RELATIONS[r])) & possible}
            if any(signs >= possible for signs in cases.values()):
                raise Wrong
            for relation, signs in cases.items():
                try:
                    case = replace(task, region=task.region.given(Fact(g, signs)))
                    shares = task.is_whole and relation != [*cases][-1]
                    proof = case.sparingly(then) if shares else (then or Task.prove)(case)
                    parts.append({"case": relation, **proof})
                except (Stuck, OutOfTime) as failure:
                    failures[relation] = (
                        failure if isinstance(failure, Unfinished) else Interrupted()
                    )
                    if not task.is_whole:  # otherwise it is worth knowing which cases are left
                        raise (Stuck() if isinstance(failure, Stuck) else Interrupted()) from None
            if not failures:
                return {"rule": "cases", "on": g, "parts": parts}
            left = [(t.Comparison(g, r, t.ZERO), *p) for r, f in failures.items() for p in f.left]
            is_late = any(isinstance(failure, OutOfTime) for failure in failures.values())
            is_all = not parts and all(failure.left == WHOLE for failure in failures.values())
            raise (Interrupted if is_late else Stuck)(WHOLE if is_all else left)

        return self.with_value(g, split)

    def sparingly(self, then: Next | None) -> Proof:
        """Leave some of the work for the next case."""
        with metered(quota := Quota(0.8 * self.quota.units)):
            return (then or Task.prove)(replace(self, quota=quota))

    def forgetting(self, g: t.Node) -> "Task":
        return replace(self, region=without(self.region, g))

    def forget(self, g: t.Node, then: Next | None = None) -> Proof:
        """Go on without the hypothesis about g."""
        return {"rule": "forget", "fact": g, "proof": (then or Task.prove)(self.forgetting(g))}

    def cut(self, x: str, at: t.Node) -> Proof:
        return self.cases(t.subtract(t.Variable(x), at), ("<=", ">="))

    def substitute(self, x: str, by: t.Node, inverse: t.Node, then: Next | None = None) -> Proof:
        def rule(task: Task) -> Proof:
            region = substituted(task.region, x, by, inverse)
            proof = (then or Task.prove)(
                task.aside(substitute(task.f, {x: by}), task.strict, region)
            )
            return {
                "rule": "substitute",
                "variable": x,
                "by": by,
                "inverse": inverse,
                "proof": proof,
            }

        return self.with_value(substitute(by, {x: inverse}), rule)


def named(g: t.Node, strict: bool, proof: Proof) -> Proof:
    return {"formula": g, **({"strict": True} if strict else {}), **proof}

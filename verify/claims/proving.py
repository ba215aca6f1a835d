"""The prover's verdict as a step."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from functools import partial
from itertools import islice, product
from typing import Any

from sympy import floor
from sympy.core.relational import Relational

from verify import decide
from verify.claims.evidence import Evidence, Level, Outcome, counted
from verify.claims.relations import Relation, Where, relate
from verify.explain.inequality import as_wording, typeset
from verify.formula.grammar import parse
from verify.formula.statements import read_statement
from verify.formula.symbolic import to_sympy
from verify.formula.wording import joined, say
from verify.kernel.certificate import Certificate
from verify.kernel.expr import tree as t
from verify.symbolic.calculus import closed_form
from verify.symbolic.points import Case, cases
from verify.symbolic.prover import Decision, put_to_prover
from verify.symbolic.signs import with_sign
from verify.symbolic.values import broken_assumptions

BUDGET = 20.0
_OUTCOMES = {"true": Outcome.TRUE, "false": Outcome.FALSE, "undecided": Outcome.NOT_SHOWN}
_SIGNS = {"<": "<", "<=": "≤", "==": "="}


@dataclass(frozen=True, repr=False)
class Proof(Evidence):
    """A step that the prover has judged. It serves outside a claim too."""

    reason: str = ""
    counterexample: dict[str, str] | None = None
    certificate: Certificate | None = field(default=None, compare=False)

    @property
    def verdict(self) -> str:
        return next(word for word, outcome in _OUTCOMES.items() if outcome is self.outcome)


@counted
def prove(statement: Any, where: Where = None, says: str = "", *, budget: float = BUDGET) -> Proof:
    """The comparison, as text or from sympy, is true at every point of the region."""
    if isinstance(statement, Relational):
        return replace(_of_sympy(statement, where, budget), says=says)
    if not isinstance(statement, str):
        advice = "Write it as text, or as at_most(a, b) or identity(a, b)"
        raise TypeError(f"prove() needs a comparison, and was given {statement!r:.80}. {advice}")
    if not isinstance(where, str | None):
        raise TypeError("a statement that is text needs its region as text")
    step = _of_proved(decide.prove_statement(statement, where, budget))

    def mutants() -> list[tuple[str, Evidence]]:
        claimed = read_statement(statement, where).tree
        name, wrong = "an inequality reversed", {"<": ">", ">": "<"}.get(claimed.relation[0])
        if wrong:
            slip = t.Comparison(claimed.left, wrong, claimed.right)
        else:
            name, slip = "a constant changed", replace(claimed, right=t.add(claimed.right, t.ONE))
        return [(name, _of_proved(decide.prove_statement(slip, where, budget)))]

    return replace(step, says=says, mutants=mutants)


def _of_proved(proved: "decide.Proved") -> Proof:
    outcome = _OUTCOMES[proved.verdict]
    conditions = joined(" and ", map(typeset, proved.subject.conditions))
    return Proof(
        outcome,
        Level.CERTIFIED if outcome is Outcome.FALSE else Level.SYMBOLIC,
        as_wording(proved.lines[1:]),  # the first line repeats the statement
        instance=outcome is not Outcome.TRUE,
        relation=typeset(proved.subject.tree),
        region=conditions and say("where {}", conditions),
        reason=proved.reason,
        counterexample=proved.counterexample,
        certificate=proved.certificate,
    )


def _of_sympy(statement: Relational, where: Where, budget: float) -> Proof:
    if statement.rel_op == "!=":
        raise ValueError("the statement must be a comparison with <, <=, >, >= or Eq")
    if statement.rel_op in (">", ">="):
        statement = statement.reversed
    judge = partial(by_prover, budget=budget)
    sign = _SIGNS[statement.rel_op]
    relation, step = relate(statement.lhs, sign, statement.rhs, None, where, judge)
    if not isinstance(step, Proof):
        step = Proof(
            **{f.name: getattr(step, f.name) for f in fields(step)}, reason=str(step.found)
        )
    reverse = Relation(relation.right, "<", relation.left, relation.region)
    return replace(step, mutants=lambda: [("an inequality reversed", reverse.judged(judge))])


def by_prover(relation: Relation, budget: float = BUDGET) -> Evidence:
    """The prover's verdict, as far as it bears on the symbols as they are declared."""
    region, sign = relation.region, next(k for k, v in _SIGNS.items() if v == relation.sign)
    left, right = (closed_form(side, region) for side in (relation.left, relation.right))
    decision = put_to_prover(left, sign, right, region, budget, with_sign)
    step = _of_proved(decision.proved)
    if step.shown:
        if region and not decision.exact and not any(cases(left, right, count=1, region=region)):
            return relation.not_shown("No case was found in the region, which may be empty")
        return replace(step, remark="")
    if decision.exact and step.outcome is Outcome.FALSE:
        return step
    # The prover's point counts only if it, or one with integers beside it, is as declared.
    for case in _near_counterexample(decision):
        if case.is_in(region):
            there = relation.at_case(case, left, right)
            if there.outcome is Outcome.FALSE:
                return there
    return relation.not_shown(step.remark if decision.exact else "")


def _near_counterexample(decision: Decision) -> Iterator[Case]:
    point, symbols = decision.proved.counterexample or {}, decision.meanings
    if not point or not all(x.is_Symbol for x in symbols.values()):
        return
    choices = []
    for name, symbol in symbols.items():
        x = to_sympy(parse(point[name]))
        near = [x, *(floor(x) + step for step in (0, 1, -1, 2))]
        choices.append([y for y in near if not broken_assumptions(symbol, y)][:2])
    for numbers in islice(product(*choices), 64):
        yield Case(dict(zip(symbols.values(), numbers, strict=True)), {}, {})

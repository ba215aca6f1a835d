"""The search for knots and signs that let the kernel follow every branch of a formula."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from verify.decide.accept import Witness
from verify.decide.prior.spelling import spell_span, spell_terms
from verify.decide.sign import prove_nonnegative, zeros
from verify.errors import NotShown
from verify.kernel.checks.prior.branches import Case
from verify.kernel.checks.sign.interval import Interval
from verify.kernel.expr.exact.comparison import sign
from verify.kernel.expr.exact.functions import substitute
from verify.kernel.expr.exact.germ import Near
from verify.kernel.expr.exact.ring import Sum


class _Knot(Exception):
    """A branch changes at this point of the stretch."""


@dataclass(frozen=True)
class _Proving(Case):
    """A case that forks on a sign only if it finds no proof. All on a stretch share `facts`."""

    facts: dict[Sum, tuple[Sum, Witness] | None] = field(default_factory=dict)

    def forks(self, f: Sum) -> list[Case]:
        if f not in self.facts:
            self.facts[f] = _signed(f, self)
        return [self.given(fact[0], 1)] if (fact := self.facts[f]) else super().forks(f)


def followed(form: Callable[[Near], Sum], marginal: Sum | None = None) -> list[Witness]:
    """The `stretches` of a witness, from left to right."""
    found: list[Witness] = []
    waiting = [Interval()]
    while waiting:
        stretch = waiting.pop()
        case = _Proving(stretch.ordinary_point(), stretch=stretch, marginal=marginal)
        try:
            list(case.forms(form))
        except _Knot as knot:
            waiting += reversed(stretch.cut([*knot.args]))
        else:
            facts = [fact[1] for fact in case.facts.values() if fact]
            hint = {"to": spell_span(stretch, "y").high, "positive": facts}
            found.append({name: value for name, value in hint.items() if value})
    return found


def _signed(f: Sum, case: Case) -> tuple[Sum, Witness] | None:
    """f or −f, with a proof that it is not negative on the stretch. A zero there is a knot."""
    with suppress(NotShown):
        if knot := next(filter(case.stretch.holds, zeros(f)), None):
            raise _Knot(knot)
    with suppress(NotShown):
        if case.has_isolated_zeros(f):
            formula = spell_terms(positive := f * sign(substitute(f, case.point)))
            proof = prove_nonnegative(formula, spell_span(case.stretch, "y"))
            return positive, {"formula": formula, "proof": proof}
    return None

"""The search for knots and signs that let the kernel follow every branch of a formula."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from verify.decide.prior.spelling import spell, spell_terms
from verify.decide.sign import prove_nonnegative, zeros
from verify.errors import NotShown
from verify.kernel.checks.prior.branches import MAX_CASES, Case, Open, Stretch
from verify.kernel.expr.exact.comparison import sign
from verify.kernel.expr.exact.functions import substitute
from verify.kernel.expr.exact.germ import Near
from verify.kernel.expr.exact.ring import Sum
from verify.kernel.measure import Span


class Followed(NamedTuple):
    """A stretch, its entry in a witness, and the forms that the formula may take there."""

    stretch: Stretch
    hint: dict[str, object]
    forms: list[Sum]


class _Knot(Exception):
    """A branch changes at this point of the stretch."""


def followed(form: Callable[[Near], Sum], marginal: Sum | None = None) -> list[Followed]:
    """Stretches from left to right."""
    found, waiting = [], [Stretch()]
    while waiting:
        stretch = waiting.pop()
        try:
            found.append(_follow(form, stretch, marginal))
        except _Knot as knot:
            waiting += [stretch._replace(low=knot.args[0]), stretch._replace(high=knot.args[0])]
    return found


def _follow(form: Callable[[Near], Sum], stretch: Stretch, marginal: Sum | None) -> Followed:
    span = Span("y", *(spell(end) if end else None for end in stretch[:2]))
    facts: list[dict[str, object]] = []
    forms: list[Sum] = []
    cases, hopeless = [Case.of(stretch, marginal)], set()
    for _ in range(MAX_CASES):
        if not cases:
            hint = {"to": span.high, "positive": facts}
            return Followed(stretch, {name: value for name, value in hint.items() if value}, forms)
        case = cases.pop()
        try:
            forms.append(form(case))
        except Open as question:
            (f,) = question.args
            if f not in hopeless and (shown := _signed(f, case, span)):
                stretch = stretch._replace(positive=(*stretch.positive, shown[0]))
                cases, forms, facts = [Case.of(stretch, marginal)], [], [*facts, shown[1]]
            else:
                hopeless.add(f)
                cases += case.forks(f)
    raise NotShown("the formula has too many branches")


def _signed(f: Sum, case: Case, span: Span) -> tuple[Sum, dict[str, object]] | None:
    """f or −f, with a proof that it is not negative on the stretch. A zero there is a knot."""
    low, high, _ = case.stretch
    with suppress(NotShown):
        for zero in zeros(f):
            if (low is None or sign(zero - low) > 0) and (high is None or sign(high - zero) > 0):
                raise _Knot(zero)
    with suppress(NotShown):
        if case.has_isolated_zeros(f):
            formula = spell_terms(positive := f * sign(substitute(f, case.point)))
            return positive, {"formula": formula, "proof": prove_nonnegative(formula, span)}
    return None

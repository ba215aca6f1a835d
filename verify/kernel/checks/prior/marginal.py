"""The marginal density of a prior under normal noise of variance s, and its mass, exactly."""

from collections.abc import Iterable
from dataclasses import replace

from flint import fmpq

from verify.errors import NotShown
from verify.kernel.checks.prior.branches import in_order, unbranched
from verify.kernel.checks.sign.interval import Interval
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.exact import functions
from verify.kernel.expr.exact.comparison import is_zero, sign
from verify.kernel.expr.exact.division import reciprocal
from verify.kernel.expr.exact.functions import derivative, erfc, exp, power, substitute
from verify.kernel.expr.exact.germ import Exact, Near, germ
from verify.kernel.expr.exact.heat import Measure, Term, coefficients, collect, convolve, flow
from verify.kernel.expr.exact.ring import HALF, PI, ZERO, Sum, Y, total
from verify.kernel.expr.strict import read
from verify.kernel.measure import Component, Density, Named

Cell = tuple[Interval, Sum]  # a density on an interval


def marginal_of(prior: list[Component], s: Sum) -> Sum:
    named = (_of_named(part, s) for part in prior if isinstance(part, Named))
    return total([*named, of_cells(cells_of(prior), s)])


def cells_of(prior: list[Component]) -> list[Cell]:
    return [(in_order(p.span), unbranched(p.formula)) for p in prior if isinstance(p, Density)]


def _of_named(part: Named, s: Sum) -> Sum:
    names = part.family.parameters
    values = {"y": Y, "s": s, **dict(zip(names, map(germ, part.parameters), strict=True))}
    formula = read(part.family.marginal, "y", "s", *names)
    return germ(part.weight) * evaluate(formula, Exact(values, Near()))


def of_cells(cells: list[Cell], s: Sum) -> Sum:
    """A density f on (a, b) is f·[μ < b] − f·[μ < a], and each such step has a closed form.

    `collect` accepts only a sum of polynomial × exp(quadratic), which is entire.
    """
    smooth, bounded = [], []
    steps: dict[Sum, Sum] = {}
    for (low, high), f in cells:
        for term in collect(f):
            if low and high and term.edge is None and is_zero(term.a * s - HALF):
                bounded.append(_transform(term, low, high, s))
                f -= term.whole()
        smooth += [f] * (high is None)
        for end, side in (high, 1), (low, -1):
            if end is not None:
                steps[end] = steps.get(end, ZERO) + f * side
    return total([convolve(Measure((), total(smooth), tuple(steps.items())), s), *bounded])


def _transform(term: Term, low: Sum, high: Sum, s: Sum) -> Sum:
    """For p(μ)·exp(μ²/2s + bμ), whose Gaussian factor cancels the noise's.

    What is left is ∫p(μ)·exp((b + y/s)·μ) dμ, which is done by parts.
    """
    rate = term.b + Y * reciprocal(s)
    p, scale, parts = term.factor(), reciprocal(rate), []
    while p.terms:
        at_low, at_high = (substitute(p, end) * exp(rate * end) for end in (low, high))
        parts.append((at_high - at_low) * scale)
        p, scale = derivative(p), -scale * reciprocal(rate)
    return total(parts) * exp(Y * Y * reciprocal(s) * -HALF) * power(PI * s * 2, -HALF)


def is_finite(part: Cell) -> bool:
    """An entire density can have infinite mass only in a tail."""
    (low, high), density = part
    return all(end is not None or _decays(density, side) for end, side in ((low, -1), (high, 1)))


def mass_of(weights: Iterable[Sum], cells: list[Cell], s: Sum) -> Sum:
    """The mass of named components and of finite densities. A marginal has that of its prior."""
    return total([*weights, _integral(of_cells(cells, s))])


def _decays(density: Sum, side: int) -> bool:
    """Distinct terms cannot cancel in the mean, so a tail is integrable only if each term's is."""
    terms = collect(density)
    if any(t.edge for t in terms):
        terms = collect(total(_in_tail(t, side) for t in terms))
    lasting = [t for t in terms if (sign(growth(t)[0]) or side * sign(growth(t)[1])) >= 0]
    if lasting and not any(t.survives(lasting) for t in lasting):
        raise NotShown("it was not settled whether the prior is proper")
    return not lasting


def _in_tail(t: Term, side: int) -> Sum:
    """erfc(αy + β) differs from its limit, 2 or 0, by less than a multiple of exp(−(αy + β)²)."""
    if t.edge is None:
        return t.whole()
    if sign((slope := coefficients(t.edge)[1]) ** 2 - t.a) <= 0:
        raise NotShown("it was not settled whether the prior is proper")
    return replace(t, edge=None).whole() * (1 - side * sign(slope))


def growth(t: Term) -> tuple[Sum, Sum]:
    """The real parts of a and b."""
    return functions.real_and_imaginary(t.a)[0], functions.real_and_imaginary(t.b)[0]


def _integral(f: Sum) -> Sum:
    """The integral over the line of a sum that is integrable."""
    return total(map(_integral_of_term, collect(f)))


def _integral_of_term(t: Term) -> Sum:
    if sign(growth(t)[0]) < 0:  # the mean of the rest under N(0, s)
        s = reciprocal(t.a) * -HALF
        return substitute(flow(replace(t, a=ZERO), s), ZERO) * functions.principal_root(PI * s * 2)
    if t.a.terms:
        raise NotShown("the prior's mass has no closed form")
    # By parts. The whole decays, so the boundary terms add up to nothing.
    return ZERO if t.edge is None else -_integral(_antiderivative(t) * derivative(erfc(t.edge)))


def _antiderivative(t: Term) -> Sum:
    """Of polynomial(y)·exp(by)."""
    if not sign(t.b):
        return total(c * Y**k * fmpq(1, k) for k, c in enumerate(t.polynomial, 1))
    over_b, parts = reciprocal(t.b), [t.factor()]
    while parts[-1].terms:
        parts.append(-derivative(parts[-1]) * over_b)
    return total(parts) * over_b * exp(Y * t.b)

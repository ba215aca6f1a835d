"""The marginal density of a stated prior under normal noise of variance s, in closed form."""

from verify.kernel.checks.prior.branches import Case, ends
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.exact.comparison import is_zero
from verify.kernel.expr.exact.division import reciprocal
from verify.kernel.expr.exact.functions import derivative, exp, power, substitute
from verify.kernel.expr.exact.germ import Exact, Near, germ
from verify.kernel.expr.exact.heat import Measure, Term, collect, convolve
from verify.kernel.expr.exact.ring import HALF, PI, ZERO, Sum, Y, total
from verify.kernel.expr.strict import read
from verify.kernel.measure import Component, Density, Named

End = Sum | None
Cell = tuple[End, End, Sum]  # a density between two ends, of which None is infinite


def marginal_of(prior: list[Component], s: Sum) -> Sum:
    named = (_of_named(part, s) for part in prior if isinstance(part, Named))
    return total([*named, of_cells([cell(part) for part in prior if isinstance(part, Density)], s)])


def cell(part: Density) -> Cell:
    """The density must be a sum of polynomial × exp(quadratic), and so entire."""
    collect(form := germ(part.formula, Case.whole_line()))
    return *ends(part.span), form


def _of_named(part: Named, s: Sum) -> Sum:
    names = part.family.parameters
    values = {"y": Y, "s": s, **dict(zip(names, map(germ, part.parameters), strict=True))}
    formula = read(part.family.marginal, "y", "s", *names)
    return germ(part.weight) * evaluate(formula, Exact(values, Near()))


def of_cells(cells: list[Cell], s: Sum) -> Sum:
    """A density f on (a, b) is f·[μ < b] − f·[μ < a], and each such step has a closed form."""
    smooth, bounded = [], []
    steps: dict[Sum, Sum] = {}
    for low, high, f in cells:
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

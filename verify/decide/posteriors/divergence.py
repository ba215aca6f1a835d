"""Why a prior has no posterior, once its integrals have failed to give one."""

from contextlib import suppress
from fractions import Fraction
from itertools import chain

from verify.decide.deadline import Deadline
from verify.decide.posteriors.admission import SECONDS, TypedPrior
from verify.errors import BadInput, NotShown
from verify.formula.numbers import show
from verify.kernel.balls import precision
from verify.kernel.expr import tree as t
from verify.kernel.expr.ends import divergence, standard
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.functions import has_bound
from verify.kernel.expr.pieces import Pieces
from verify.kernel.expr.real import enclose
from verify.kernel.noise import Noise
from verify.priors.convolution import density_of

RADIUS = Fraction(1, 2**24)  # of the square about a pole


@precision(128)
def refuse_divergence(formulas: list[t.Node], y: t.Node, prior: TypedPrior, noise: Noise) -> None:
    """Several integrals could cancel each other's divergence, unless the prior is positive."""
    at = enclose(y)
    for name, formula in zip(("marginal", "mean", "variance"), formulas, strict=False):
        factors = (f for term in t.summands(formula) for f in t.factors_of(term))
        bounds = [f for f in factors if isinstance(f, t.Bound)]
        for node in bounds if prior.is_shown or len(bounds) == 1 else ():
            if end := divergence(node, {"y": at}):
                place = f"{'-' * (end.side < 0)}inf" if end.infinite else show(end.origin)
                where = f" near mu = {place}" * (node.variable == "mu" and standard(node) == node)
                kind = "integral" if isinstance(node, t.Integral) else "sum"
                raise BadInput(f"the {kind} for the {name} at y = {show(at)} diverges{where}")
    if (pole := _pole(t.substitute(density_of(prior.parts), {"mu": t.Y}), noise)) is not None:
        raise BadInput(f"the integral for the marginal diverges near mu = {show(pole)}")


def _pole(density: t.Node, noise: Noise) -> Fraction | None:
    """A point inside the range of μ, near which the density is a multiple of uᵖ with p ≤ −1.

    u is real and has just one zero in a disc about that point, so the zero is real too.
    """
    from verify.decide.landmarks import singular_arguments
    from verify.decide.roots import real_zeros
    from verify.kernel.checks.order import LeadingTerms, simple_zero
    from verify.kernel.checks.zero import factors

    deadline, (low, high) = Deadline.after(2 * SECONDS), noise.means
    parts = [] if has_bound(density) else map(singular_arguments, t.nodes(density))
    for u in (u for part in chain(*parts) for u in factors(_up_to_sign(part))):
        for x in deadline.during(sorted(real_zeros(u, deadline), key=abs)):
            with suppress(NotShown):
                square, _ = simple_zero(u, (x, Fraction(0)), RADIUS)
                piece, _ = evaluate(density, Pieces(square.real))
                power, factor = LeadingTerms(u, square).of(_up_to_sign(piece))
                is_inside = (low is None or square.real > enclose(low)) and (
                    high is None or square.real < enclose(high)
                )
                if is_inside and power <= -1 and not factor.contains(0):
                    return x
    return None


def _up_to_sign(tree: t.Node) -> t.Node:
    """A formula of the same modulus, without the bars round its factors."""
    match tree:
        case t.Call("abs", (u,)):
            return u
        case t.Power(base, t.Number() as exponent):
            return t.Power(_up_to_sign(base), exponent)
        case t.Product(factors):
            return t.multiply(*map(_up_to_sign, factors))
    return tree

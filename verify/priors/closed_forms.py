"""Integrals over mu that are known in closed form: those of the densities that papers mix."""

from fractions import Fraction
from typing import NamedTuple

from verify.kernel.expr import tree as t
from verify.kernel.expr.calculus import entry_at
from verify.kernel.expr.evaluate import evaluate
from verify.kernel.expr.functions import FUNCTIONS
from verify.kernel.expr.real import Real, enclose
from verify.kernel.expr.strict import filled
from verify.kernel.noise import CountNoise, Normal, Poisson
from verify.priors.typed import Part, has_mu, line, parts_of

# The marginal of exp(−p(μ − c)²/2) under noise of variance s, where r = 1 + ps.
OF_NORMAL = "exp((y - c)^2*(1/r - 1)/s/2)/sqrt(r)"
# That of U(a, b, (μ − c)²/2s), which is a scale mixture (DLMF 13.4.4) with a beta law for the
# shrinkage 1 − 1/r (DLMF 13.4.1). The horseshoe has a = b = 1.
OF_TRICOMI = "gamma(3/2 - b)*hyp1f1(a, a + 3/2 - b, -(y - c)^2/s/2)/gamma(a + 3/2 - b)"
# That of exp(−r|μ − c|).
OF_LAPLACE = (
    "(exp(r^2*s/2 - r*(y - c))*erfc((r*s - (y - c))/sqrt(2*s))"
    " + exp(r^2*s/2 + r*(y - c))*erfc((r*s + (y - c))/sqrt(2*s)))/2"
)
# ∫ μᵃ·exp(−rμ) dμ and ∫ μᵃ·exp(−rμ − qμ²) dμ over μ > 0, and ∫ μᵃ(1 − μ)ᵇ dμ over (0, 1).
GAMMA = "gamma(a + 1)*sqrt(r)^(-2*a - 2)"  # the root has no value if r < 0
PARABOLIC = "gamma(a + 1)*hyperu((a + 1)/2, 1/2, r^2/q/4)*sqrt(4*q)^(-a - 1)"
BETA = "gamma(a + 1)*gamma(b + 1)/gamma(a + b + 2)"

POSITIVE = t.Comparison(t.MU, ">", t.ZERO), t.Comparison(t.ZERO, "<", t.MU)
UNIT_INTERVAL = t.Logic("and", (POSITIVE[1], t.Comparison(t.MU, "<", t.ONE)))


class Square(NamedTuple):
    """curvature·(μ − centre)²"""

    curvature: t.Node
    centre: t.Node


def under_normal_noise(part: Part, noise: Normal) -> t.Node | None:
    """The part's marginal, if that needs no integral over mu."""
    if part.place is not None:
        return part.mixed(t.multiply(part.weight, noise.likelihood(t.Y, part.place)))
    variance = t.power(noise.tree, t.number(2))
    if (
        body := _of_normal(part, noise, variance)
        or _of_tricomi(part.weight, variance)
        or _of_laplace(part, noise, variance)
    ):
        return part.mixed(body)
    if (mixture := _as_mixture(part.weight)) is None:
        return None
    inner = [(p, _of_normal(p, noise, variance)) for p in parts_of(mixture, part.over)]
    if not all(body for _, body in inner):
        return None
    return t.add(*(p.mixed(body) for p, body in inner if body))


def under_count_noise(density: t.Node, noise: CountNoise) -> t.Node | None:
    """The integral over the range of mu, of a density that has the likelihood among its factors."""
    throughout = POSITIVE if isinstance(noise, Poisson) else (*POSITIVE, UNIT_INTERVAL)

    def settled(node: t.Node, parts: list[t.Node]) -> t.Node:
        is_settled = isinstance(node, t.Piecewise) and node.conditions[0] in throughout
        return parts[len(parts) // 2] if is_settled else t.rebuild(node, parts)

    factor, exponent, _ = Normal().transform("density", t.fold(density, settled))
    powers: dict[t.Node, list[t.Node]] = {t.MU: [], t.subtract(t.ONE, t.MU): []}
    for node in filter(has_mu, t.factors_of(factor)):
        base, power = node.children if isinstance(node, t.Power) else (node, t.ONE)
        if base not in powers or has_mu(power):
            return None
        powers[base].append(power)
    constants = [node for node in t.factors_of(factor) if not has_mu(node)]
    a, b = (t.add(*exponents) for exponents in powers.values())
    if not isinstance(noise, Poisson):
        if has_mu(exponent):
            return None
        beta = _if_integrable(filled(BETA, a=a, b=b), a, b)
        return t.multiply(*constants, t.call("exp", exponent), beta)
    rates, curvatures = [], []
    for term in t.summands(exponent):
        if not has_mu(term):
            constants.append(t.call("exp", term))
        elif (found := line(term)) and found[1] == t.ZERO:
            rates.append(t.negate(found[0]))
        elif (square := square_of(term)) and square.centre == t.ZERO:
            curvatures.append(t.negate(square.curvature))
        else:
            return None
    r, q = t.add(*rates), t.add(*curvatures)
    if b != t.ZERO or (curvatures and r != t.ONE):
        return None
    value = filled(PARABOLIC if curvatures else GAMMA, a=a, r=r, q=q)
    return t.multiply(*constants, _if_integrable(value, a))


def _if_integrable(value: t.Node, *powers: t.Node) -> t.Node:
    """Γ(a + 1) has values for a < −1 too, where the integral of μᵃ diverges."""
    for a in powers:
        value = t.Piecewise((t.Comparison(t.add(a, t.ONE), ">", t.ZERO),), (value, t.UNDEFINED))
    return value


def _of_normal(part: Part, noise: Normal, variance: t.Node) -> t.Node | None:
    factor, exponent, _ = noise.transform("density", part.weight)
    terms = t.summands(exponent)
    squares = [square_of(term) for term in terms if has_mu(term)]
    known = [square for square in squares if square]
    if has_mu(factor) or len(known) < len(squares) or len({s.centre for s in known}) > 1:
        return None
    if not known:
        return part.weight
    curvature = t.add(*(square.curvature for square in known))
    r = t.add(t.ONE, t.multiply(t.number(-2), variance, curvature))
    if not (r.varies or enclose(r, bits=256) > 0):
        return None
    constant = t.call("exp", t.add(*(term for term in terms if not has_mu(term))))
    return t.multiply(factor, constant, filled(OF_NORMAL, "y", c=known[0].centre, r=r, s=variance))


def _of_laplace(part: Part, noise: Normal, variance: t.Node) -> t.Node | None:
    factor, exponent, _ = noise.transform("density", part.weight)
    match [x for x in t.factors_of(exponent) if has_mu(x)]:
        case [t.Call("abs", (u,))] if not has_mu(factor) and (found := line(u)):
            constants = (x for x in t.factors_of(exponent) if not has_mu(x))
            rate = t.multiply(t.MINUS_ONE, *constants, t.call("abs", found[0]))
            return t.multiply(factor, filled(OF_LAPLACE, "y", r=rate, c=found[1], s=variance))
    return None


def _of_tricomi(weight: t.Node, variance: t.Node) -> t.Node | None:
    match [factor for factor in t.factors_of(weight) if has_mu(factor)]:
        case [t.Call("hyperu", (t.Number(above) as a, t.Number(below) as b, u))]:
            square = square_of(u)
            fits = square and t.multiply(square.curvature, variance) == t.HALF
            if square and fits and above > 0 and below < Fraction(3, 2):
                constants = (factor for factor in t.factors_of(weight) if not has_mu(factor))
                shape = filled(OF_TRICOMI, "y", a=a, b=b, c=square.centre, s=variance)
                return t.multiply(*constants, shape)
    return None


def _as_mixture(weight: t.Node) -> t.Node | None:
    """The product, with its first special function of mu written as the table's integral."""
    factors = t.factors_of(weight)
    for k, node in enumerate(factors):
        if isinstance(node, t.Call) and has_mu(node) and (entry := FUNCTIONS.get(node.name)):
            needed = entry_at(entry.integral_if or "0 < 1", node)
            if entry.integral and not needed.varies and evaluate(needed, Real({})) is True:
                return t.multiply(*factors[:k], entry_at(entry.integral, node), *factors[k + 1 :])
    return None


def square_of(tree: t.Node) -> Square | None:
    constants = [factor for factor in t.factors_of(tree) if not has_mu(factor)]
    match [factor for factor in t.factors_of(tree) if has_mu(factor)]:
        case [t.Power(base, t.Number(2))] if found := line(base):
            return Square(t.multiply(*constants, t.power(found[0], t.number(2))), found[1])
    return None

"""Convolution with the normal density, and its inverse, in closed form.

Convolving with N(0, s) is the operator exp(s·D²/2), and its inverse is the same with −s.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from flint import fmpq

from verify.errors import NotShown
from verify.kernel.expr.exact import comparison, functions, ring
from verify.kernel.expr.exact.comparison import is_real, is_zero, lowest_terms, sign
from verify.kernel.expr.exact.division import cancel, reciprocal
from verify.kernel.expr.exact.functions import derivative, erfc, exp, power, real_and_imaginary
from verify.kernel.expr.exact.ring import HALF, ONE, PI, ZERO, Monomial, Sum, Y, remembered, total
from verify.kernel.expr.exact.values import is_nonzero

MAX_DEGREE = 1000
Y2 = Y * Y


@dataclass(frozen=True)
class Term:
    """polynomial(y) · exp(a·y² + b·y), times erfc(edge) if there is an edge, which is linear."""

    polynomial: tuple[Sum, ...]
    a: Sum
    b: Sum
    edge: Sum | None = None

    @property
    def is_wave(self) -> bool:
        return not (is_real(self.a) and is_real(self.b))

    def survives(self, terms: Iterable["Term"]) -> bool:
        """Whether balls show that it is not zero, and that no other of the terms is like it."""
        return is_nonzero(self.polynomial[-1]) and all(
            other is self or is_nonzero(self.a - other.a) or is_nonzero(self.b - other.b)
            for other in terms
        )

    def factor(self) -> Sum:
        """The polynomial, as a sum."""
        return total(c * power(Y, k) for k, c in enumerate(self.polynomial))

    def whole(self) -> Sum:
        product = self.factor() * exp(Y2 * self.a + Y * self.b)
        return product if self.edge is None else product * erfc(self.edge)


@dataclass(frozen=True)
class Measure:
    """Atoms, and the density  smooth(μ) + Σ f(μ)·[μ < t]  over the steps (t, f). μ is written y."""

    atoms: tuple[tuple[Sum, Sum], ...] = ()  # (location, weight)
    smooth: Sum = ZERO
    steps: tuple[tuple[Sum, Sum], ...] = ()

    def density_at(self, point: Sum) -> Sum:
        if any(sign(t - point) == 0 for t, _ in self.steps):
            raise NotShown("the density jumps at that point")
        below = (f for t, f in self.steps if sign(t - point) > 0)
        return functions.substitute(total([self.smooth, *below]), point)


def coefficients(f: Sum) -> tuple[Sum, ...]:
    """The coefficients of a polynomial in y, from the constant up to the last that is not zero."""
    parts: dict[int, list[Sum]] = {}
    for monomial, c in f.terms.items():
        rest = dict(monomial.powers)
        k = int(rest.pop(ring.VARIABLE, 0))
        constant = Monomial(rest) if k else monomial
        if constant.varies or not 0 <= k <= MAX_DEGREE:
            raise NotShown("it is not a sum of polynomial × exp(quadratic)")
        parts.setdefault(k, []).append(Sum({constant: c}))
    found = {k: c for k, sums in parts.items() if not is_zero(c := total(sums))}
    return tuple(found.get(k, ZERO) for k in range(max(found, default=-1) + 1))


@remembered  # a long mixture is asked about several times
def collect(f: Sum) -> tuple[Term, ...]:
    """f as a sum of terms, like ones together."""
    split = [_split(monomial, c) for monomial, c in lowest_terms(cancel(f)).terms.items()]
    same = comparison.representatives(g for row in split for g in row[:2] if g)
    groups: dict[tuple[Sum, Sum | None], list[Sum]] = {}
    for quadratic, edge, rest in split:
        groups.setdefault((same[quadratic], edge and same[edge]), []).append(rest)
    terms = []
    for (quadratic, edge), parts in groups.items():
        if polynomial := coefficients(total(parts)):
            _, b, a, *higher = (*coefficients(quadratic), ZERO, ZERO, ZERO)
            if any(c.terms for c in higher) or (edge is not None and len(coefficients(edge)) != 2):
                raise NotShown("it is not a sum of polynomial × exp(quadratic)")
            terms.append(Term(polynomial, a, b, edge))
            if edge is not None and terms[-1].is_wave:
                raise NotShown("a wave multiplies an error function")
    return tuple(terms)


def _split(monomial: Monomial, c: fmpq) -> tuple[Sum, Sum | None, Sum]:
    """A product's exponent in y, the argument of its erfc in y if it has one, and the rest."""
    exponent, edge, rest = {}, None, {}
    for s, k in monomial.powers.items():
        if s.kind == "exp" and s.varies:
            exponent[s.of] = k
        elif s.kind == "erfc" and s.varies and k == 1 and edge is None:
            edge = s.of
        else:
            rest[s] = k
    return Sum(exponent), edge, ring.term(c, rest)


def flow(t: Term, s: Sum, step: bool = False) -> Sum:
    """exp(s·D²/2) applied to a term. With `step`, [edge < 0] stands in place of erfc(edge).

    exp(aμ² + bμ)·N(μ; y, s) is a multiple of a normal density in μ, of mean (y + sb)/d and
    variance v = s/d, where d = 1 − 2as. Under it erfc(αμ + β) has the mean
    erfc((α·mean + β)/√(1 + 2α²v)). A polynomial follows from exp(sD²/2)·y = (y + sD)·exp(sD²/2),
    and y + sD acts as mean + sD on what multiplies the Gaussian.
    """
    over_d, height = _widening(t.a, s)
    mean, base = (Y + s * t.b) * over_d, ONE
    if t.edge is not None:
        beta, alpha = coefficients(t.edge)
        spread = alpha * alpha * s * over_d * 2 + (0 if step else 1)
        if sign(spread) <= 0:
            raise NotShown("an error function is too steep for the noise to be taken out")
        base = erfc((alpha * mean + beta) * power(spread, -HALF))
    result = base * t.polynomial[-1]
    for c in reversed(t.polynomial[:-1]):
        result = total([mean * result, s * derivative(result), base * c])
    result *= height * exp((Y2 * t.a + (Y + t.b * s * HALF) * t.b) * over_d)
    return result * HALF if step else result


@remembered  # the terms of a kernel estimate share one width
def _widening(a: Sum, s: Sum) -> tuple[Sum, Sum]:
    """1/d and 1/√d, for d = 1 − 2as."""
    d = ONE - a * s * 2
    if sign(real_and_imaginary(d)[0]) <= 0:
        raise NotShown("a Gaussian factor grows too fast for the noise to be added or taken out")
    over_d = lowest_terms(reciprocal(d))
    return over_d, functions.principal_root(over_d)


def convolve(measure: Measure, s: Sum) -> Sum:
    """The marginal density of μ + N(0, s)."""
    height, rate = power(PI * s * 2, -HALF), reciprocal(s) * -HALF
    return total(
        [
            *(exp((Y - t) ** 2 * rate) * (w * height) for t, w in measure.atoms),
            *(flow(part, s) for part in collect(measure.smooth)),
            *(_convolve_step(t, f, s) for t, f in measure.steps),
        ]
    )


def _convolve_step(t: Sum, f: Sum, s: Sum) -> Sum:
    terms = collect(f)
    if any(part.edge is not None or part.is_wave for part in terms):
        raise NotShown("a wave or an error function is cut off")
    return total(flow(replace(part, edge=Y - t), s, step=True) for part in terms)


def deconvolve(marginal: Sum, s: Sum) -> tuple[Measure, list[Term]]:
    """A signed measure G, and the terms of  marginal − G∗N(0, s):  those too narrow to have one."""
    steps: dict[Sum, Sum] = {}
    smooth, explained, terms = [], [], collect(marginal)
    for t in (t for t in terms if t.edge is not None):
        if (location := _step_location(t, s)) is None:
            smooth.append(flow(t, -s))
            explained.append(t.whole())
        else:
            f = flow(replace(t, edge=None), -s) * 2
            steps[location] = steps.get(location, ZERO) + f
            explained.append(_convolve_step(location, f, s))
    atoms, narrow, width = [], [], power(PI * s * 2, HALF)
    for t in collect(marginal - total(explained)) if explained else terms:
        if t.edge is not None:
            raise NotShown("an error function is left over")
        real, chirp = real_and_imaginary(t.a * s * 2 + 1)
        room = sign(real)
        if room > 0:
            smooth.append(flow(t, -s))
        elif room < 0 or len(t.polynomial) > 1 or sign(chirp) or sign(real_and_imaginary(t.b)[1]):
            narrow.append(t)
        else:  # exp(−y²/2s + by) = exp(sb²/2)·exp(−(y − sb)²/2s)
            atoms.append((s * t.b, t.polynomial[0] * width * exp(t.b * t.b * s * HALF)))
    return Measure(tuple(atoms), total(smooth), tuple(steps.items())), narrow


def _step_location(t: Term, s: Sum) -> Sum | None:
    """Where the prior jumps, if the term's error function is exactly as steep as a step's."""
    assert t.edge is not None
    beta, alpha = coefficients(t.edge)
    d = t.a * s * 2 + 1
    if sign(d - alpha * alpha * s * 2) or sign(alpha) <= 0:
        return None
    return lowest_terms(s * t.b - beta * d * reciprocal(alpha))

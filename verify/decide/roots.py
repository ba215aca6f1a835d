"""Approximate zeros of a formula without switches. They only suggest where to look."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from flint import acb, acb_series, arb, arb_poly

from verify.decide.deadline import Deadline
from verify.decide.decimals import approximate, decade, to_digits, to_multiple
from verify.errors import NotShown
from verify.kernel.balls import ball, fraction, precision
from verify.kernel.checks.zero import factors
from verify.kernel.expr import tree as t
from verify.kernel.expr.analytic import any_logarithm, continued
from verify.kernel.expr.calculus import taylor
from verify.kernel.expr.functions import FUNCTIONS, is_special
from verify.kernel.expr.polynomial import SMALL, polynomial, rational_function
from verify.kernel.expr.real import enclose
from verify.kernel.subject import Subject

Anchor = tuple[Fraction, Fraction]  # a centre and a scale
RealFunction = Callable[[Fraction], arb]

BITS = 256
NEAR = [Fraction(k, 2) for k in range(17)] + [Fraction(k) for k in (10, 13, 16, 20, 30, 50, 100)]
FAR = [Fraction(10) ** k for k in (-1, -2, -4, -8, 3, 4, 6, 9, 15, 31, 100, 301, 1000)]
STARTS = [(0.1, 1.5), (1, 3), (-1, 3), (0.3, 5), (4, 1), (-4, 1), (3, 7), (-3, 7), (12, 3)]
STARTS += [(-12, 3), (0.2, 0.4), (1, 12), (20, 20), (-20, 20), (2, 50)]


def degree(tree: t.Node) -> int | None:
    """A bound on the degree, if the formula is a polynomial with any constant coefficients."""

    def bound(node: t.Node, parts: list[int | None]) -> int | None:
        known = [part for part in parts if part is not None]
        if not node.varies or isinstance(node, t.Variable):
            return int(node.varies)
        if len(known) == len(parts) and isinstance(node, t.Sum | t.Product):
            return max(known) if isinstance(node, t.Sum) else sum(known)
        if isinstance(node, t.Power) and parts[0] is not None:
            n = t.integer_exponent(node)
            return None if n is None or n < 0 else parts[0] * n
        return None

    return t.fold(tree, bound)


def noise_unit(subject: Subject) -> Fraction:
    """σ to one digit: the scale on which a Bayes formula can change."""
    return to_digits(approximate(subject.noise.sd(BITS)) or Fraction(1), 1)


def fineness(tree: t.Node) -> int:
    """The bits of the formula's finest number: it takes those to tell tanh(y) from 1 − 1e-100."""
    numbers = (node.value for node in t.nodes(tree) if isinstance(node, t.Number))
    return min(max((x.denominator.bit_length() for x in numbers), default=0), 4096)


def anchors(tree: t.Node, most: int = 6, unit: Fraction = Fraction(1)) -> list[Anchor]:
    """Centres and scales at which things happen: (0, unit), and each line's or parabola's."""
    found = {(Fraction(0), unit): None}
    for node in t.nodes(tree):
        place = (
            FUNCTIONS[node.name].arguments.index("u")
            if is_special(node) and type(node) is t.Call
            else 0
        )
        inner = node.children[place] if isinstance(node, t.Call | t.Power) else t.ONE
        n = degree(inner) if inner.size < 50 and len(found) < most else None
        if n == 1 or n == 2:
            try:
                *_, b, a = taylor(inner, 0, n + 1, BITS)
            except NotShown:
                continue
            with precision(BITS):
                centre, scale = approximate(-b / (n * a)), approximate(1 / abs(a).root(n))
            if scale and centre is not None:
                scale = to_digits(scale, 1)
                centre = to_multiple(centre, decade(scale) / 10)
                # A parabola matters only if nothing in it has marked its vertex already.
                if n == 1 or all(abs(centre - other) > scale for other, _ in found):
                    found[centre, scale] = None
    return list(found)


def grid(tree: t.Node, unit: Fraction = Fraction(1)) -> list[Fraction]:
    """Real points at which to sample a formula, the plainest first."""
    centres = anchors(tree, unit=unit)
    points = [c + side * s * u for u in NEAR for c, s in centres for side in (1, -1)]
    return list(dict.fromkeys(points + [side * unit * u for u in FAR for side in (1, -1)]))


def is_positive(tree: t.Node) -> bool:
    """Whether the formula is plainly positive on the whole line, as a mixture is."""

    def positive(node: t.Node, parts: list[bool]) -> bool:
        match node:
            case t.Number(value):
                return value > 0
            case t.Sum() | t.Product():
                return all(parts)
            case t.Power():
                return parts[0]
            case t.Call(name):
                return name in FUNCTIONS and FUNCTIONS[name].positive
        return isinstance(node, t.Pi)

    return t.fold(tree, positive)


def real_zeros(tree: t.Node, deadline: Deadline) -> Iterator[Fraction]:
    for factor in deadline.during(factors(tree)):
        if is_positive(factor):
            continue
        p = polynomial(factor)
        if p is not None and p.degree() == 1:
            yield fraction(-p[0] / p[1])
        elif (roots := _polynomial_roots(factor)) is not None:
            for root in roots:
                if root.imag.is_zero() and (x := approximate(root.real)) is not None:
                    yield to_digits(x, min(max(root.rel_accuracy_bits() // 4, 60), 400))
        else:
            yield from _scan(factor, deadline)


def _polynomial_roots(tree: t.Node) -> list[acb] | None:
    """Every zero of a line, a parabola, or a ratio of polynomials on which flint is quick."""
    ratio = rational_function(tree)
    n = ratio[0].degree() if ratio else degree(tree)
    if n == 1 or n == 2:
        with precision(8 * BITS), suppress(NotShown):
            c = arb_poly(ratio[0]).coeffs() if ratio else taylor(tree, 0, n + 1, 8 * BITS)
            if c[n] != 0:
                return [acb(-c[0] / c[1])] if n == 1 else _quadratic_roots(c[1] / c[2], c[0] / c[2])
    p = ratio[0].numer() if ratio else None
    if p is None or p.degree() > 40 or p.degree() ** 2 * p.height_bits() > 50_000:
        return None
    with precision(BITS):
        return [root for root, _ in p.complex_roots()]


def _quadratic_roots(b: arb, c: arb) -> list[acb]:
    """Of y² + by + c, without cancellation."""
    spread = b * b / 4 - c
    if spread.contains(0):
        return [acb(-b / 2)]
    far = acb(-b / 2) + (1 if b < 0 else -1) * acb(spread).sqrt()
    return [far, c / far]


def _simple_factors(tree: t.Node) -> Iterator[t.Node]:
    """The factors, with a polynomial that has repeated zeros split into ones that have none."""
    for factor in factors(tree):
        p = polynomial(factor, SMALL)
        parts = p.numer().factor_squarefree()[1] if p else []
        if all(times == 1 for _, times in parts):
            yield factor
            continue
        for part, _ in parts:
            terms = ((t.number(int(c)), t.number(k)) for k, c in enumerate(part.coeffs()) if c)
            yield t.add(*(t.multiply(c, t.power(t.Y, k)) if k.value else c for c, k in terms))


def _scan(tree: t.Node, deadline: Deadline) -> Iterator[Fraction]:
    """Changes of sign on the grid, and within each dip of |f| between its points."""
    bits = BITS + fineness(tree)

    def f(x: Fraction) -> arb:
        return enclose(tree, x, bits)

    values = {x: f(x) for x in deadline.during(grid(tree))}
    for a, x, b in deadline.during(_triples(sorted(values))):
        if all(values[x] * (values[end] - values[x]) > 0 for end in (a, b)):
            least = _dip(f, a, b, values[x] < 0, deadline)
            values[least] = f(least)
            if abs(values[least]) < abs(values[x]) / 10**20:
                yield least
    for a, x, b in _triples(sorted(values)):
        if values[x].is_finite() and values[x].contains(0) and values[a] * values[b] != 0:
            yield x
    for a, b in deadline.during(pairwise(sorted(values))):
        if values[a] * values[b] < 0:
            yield _crossing(f, a, b, deadline)


def _triples(points: list[Fraction]) -> Iterator[tuple[Fraction, Fraction, Fraction]]:
    return zip(points, points[1:], points[2:], strict=False)


def _middle(a: Fraction, b: Fraction) -> Fraction:
    """The mean; of the exponents, if the two are orders of magnitude apart."""
    if a * b > 0 and max(a / b, b / a) > 1000:
        decades = ((b / a).numerator.bit_length() - (b / a).denominator.bit_length()) * 3 // 10
        return (1 if a > 0 else -1) * decade(a) * Fraction(10) ** (decades // 2)
    return (a + b) / 2


def _crossing(f: RealFunction, a: Fraction, b: Fraction, deadline: Deadline) -> Fraction:
    first = f(a)
    for _ in deadline.during(range(90)):
        middle = _middle(a, b)
        a, b = (middle, b) if f(middle) * first > 0 else (a, middle)
    return to_digits(b, 25)


def _dip(f: RealFunction, a: Fraction, b: Fraction, negative: bool, deadline: Deadline) -> Fraction:
    """Where f is least between a and b; or greatest, if it is negative there."""
    for _ in deadline.during(range(60)):
        middle, step = (a + b) / 2, (b - a) / 64
        rising = f(middle - step) < f(middle + step)
        a, b = (a, middle + step) if rising != negative else (middle - step, b)
    return to_digits(a, 25)


def complex_zeros(tree: t.Node, starts: int, deadline: Deadline) -> Iterator[tuple[t.Node, acb]]:
    """Zeros on or above the real line, each with the factor that vanishes there."""
    for factor in deadline.during(_simple_factors(tree)):
        if isinstance(factor, t.Call) and factor.name == "exp":
            continue
        roots = _polynomial_roots(factor)
        if roots is None:
            with precision(BITS):
                guesses = [acb(ball(x)) for x in real_zeros(factor, deadline)][:starts]
                guesses += [
                    _balanced(factor, ball(centre) + ball(scale) * acb(*start))
                    for start in deadline.during(STARTS[:starts])
                    for centre, scale in anchors(factor, 3)[::-1]
                ]
            polished = (polish(factor, guess, BITS) for guess in deadline.during(guesses))
            roots = [z for z in polished if z is not None]
        yield from ((factor, z.conjugate(exact=True) if z.imag < 0 else z) for z in roots)


def _derivatives(tree: t.Node, z: acb, length: int, bits: int) -> list[acb]:
    with precision(bits, length + 1):
        series = continued(tree, acb_series([z, 1]), any_logarithm)
        return [series[k] for k in range(length)]


def _balanced(tree: t.Node, z: acb) -> acb:
    """For a sum A + B, Newton's method on log(−A/B), which crosses orders of magnitude at once."""
    if not isinstance(tree, t.Sum):
        return z
    ratio = t.negate(t.divide(t.add(*tree.terms[:-1]), tree.terms[-1]))
    for _ in range(8):
        try:
            value, slope = _derivatives(ratio, z, 2, BITS)
        except NotShown:
            break
        step = value.mid().log() * value / slope
        if not step.is_finite():
            break
        z = (z - step).mid()
    return z


def polish(tree: t.Node, z: acb, bits: int, steps: int = 30, spare: int = 16) -> acb | None:
    """Newton's method on f/f′, which converges fast at a multiple zero too."""
    with precision(bits):
        for _ in range(steps):
            try:
                f, slope, half_bend = _derivatives(tree, z.mid(), 3, bits)
            except NotShown:
                return None
            step = f * slope / (slope * slope - 2 * f * half_bend)
            if f.contains(0) or slope.contains(0):  # the precision is used up
                small = arb(2) ** -(bits // 4) * (1 + abs(slope) + abs(half_bend))
                return z if abs(z) < 10**1000 and abs(f) < small else None
            if not step.is_finite():
                return None
            z = (z.mid() - step).mid()
            if abs(step.mid()) < abs(z) * arb(2) ** (spare - bits) + arb(2) ** (-8 * bits):
                return z
    return None

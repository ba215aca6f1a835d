"""Exact sums as trees that people can read: real, and with each square completed.

A certificate states its prior by such a tree, so the kernel must recognise the sum that it reads
back. Nothing here is trusted.
"""

from fractions import Fraction

from flint import acb, fmpq

from verify.explain.notation import has_minus_sign
from verify.formula.numbers import rational_text
from verify.kernel.balls import fraction
from verify.kernel.checks.sign.interval import Interval
from verify.kernel.expr import tree as t
from verify.kernel.expr.exact import ring
from verify.kernel.expr.exact.comparison import lowest_terms, representatives
from verify.kernel.expr.exact.division import content, denominators, reciprocal, times
from verify.kernel.expr.exact.functions import exp, real_and_imaginary, substitute
from verify.kernel.expr.exact.heat import Y2, collect
from verify.kernel.expr.exact.ring import HALF, ONE, PI, ZERO, I, Monomial, Sum, Symbol, Y, total
from verify.kernel.expr.exact.values import ball
from verify.kernel.measure import Span

FAR = {ring.VARIABLE: acb(1009)}  # a phase is written so that it is positive far to the right


def spell(f: Sum, variable: t.Node = t.Y) -> t.Node:
    """The real part of f, with `variable` for y."""
    plain = _sum(_real_part(f), variable)
    if f.varies or len(f.terms) < 2:
        return plain
    return min(plain, _product(f, variable), key=lambda tree: tree.size)


def spell_span(interval: Interval, variable: str) -> Span:
    return Span(variable, *(spell(end) if end else None for end in interval))


def spell_over(tree: t.Node, divisor: Sum) -> t.Node:
    """The tree over a positive constant."""
    if len(divisor.terms) > 1 or not divisor.plainly_real:
        return t.divide(tree, spell(divisor))
    ((monomial, c),) = divisor.terms.items()
    inverse = Monomial({s: -k for s, k in monomial.powers.items()})  # √(2π) stays below the bar
    return tree if divisor == ONE else _monomial(inverse, 1 / c, t.Y, tree)


def spell_terms(f: Sum, variable: t.Node = t.Y) -> t.Node:
    """A real sum of polynomial × exp(quadratic), with each Gaussian factor written once."""
    split = [(p, *real_and_imaginary(p.a), *real_and_imaginary(p.b)) for p in collect(f)]
    same = representatives(g for _, a, _, b, _ in split for g in (a, b))
    families: dict[tuple[Sum, Sum, Sum | None], list[Sum]] = {}
    for part, a, chirp, b, frequency in split:
        factor = part.factor()
        if chirp.terms or frequency.terms:
            factor *= exp((Y2 * chirp + Y * frequency) * I)
        families.setdefault((same[a], same[b], part.edge), []).append(factor)
    parts = [_family(total(factors), *shape, variable) for shape, factors in families.items()]
    return _in_order(sorted(parts, key=has_minus_sign))


def _family(factor: Sum, a: Sum, b: Sum, edge: Sum | None, y: t.Node) -> t.Node:
    """factor·exp(ay² + by)·erfc(edge), for real a and b."""
    shape = [] if edge is None else [t.call("erfc", _product(edge, y))]
    if not a.terms:
        return _product(factor, y, *([t.call("exp", spell(Y * b, y))] if b.terms else []), *shape)
    centre = lowest_terms(b * reciprocal(a) * -HALF)
    factor, offset = lowest_terms(factor * exp(b * centre * HALF)), spell(Y - centre, y)
    shape.insert(0, t.call("exp", _product(a, y, t.power(offset, t.number(2)))))
    if factor.varies and len((moved := substitute(factor, Y + centre)).terms) < len(factor.terms):
        return _product(moved, offset, *shape)
    return _product(factor, y, *shape)


def _real_part(f: Sum) -> Sum:
    """The real part, in symbols for cosines and sines that serve only to be written."""
    if f.plainly_real:
        return f
    for g, k in denominators(f).items():
        if (mirror := ring.conjugate(g)) != g:
            f = times(times(f, {g: k}) * mirror**k, {g * mirror: -k})
    parts = []
    for monomial, c in f.terms.items():
        size, phase = real_and_imaginary(ring.exponent(monomial))
        rest = {s: k for s, k in monomial.powers.items() if s.kind != "exp"}
        turn = rest.pop(ring.MINUS_ONE, fmpq(0))
        parts.append(ring.term(c, rest | ring.exponentials(size)) * _cosine(phase, turn))
    return total(parts)


def _cosine(phase: Sum, turn: fmpq) -> Sum:
    """cos(phase + π·turn), in a form that it shares with its mirror image."""
    leading = Sum({m: c for m, c in phase.terms.items() if m.varies == phase.varies})
    if ball(leading, 64, FAR).real < 0 or (not phase.terms and (4 * turn).floor() % 2):
        phase, turn = -phase, -turn
    quarters = int((2 * turn - HALF).ceil())
    name, side = (("cos", 1), ("sin", -1), ("cos", -1), ("sin", 1))[quarters % 4]
    angle = phase + PI * (turn - HALF * quarters)
    return (ring.symbol(name, angle) if angle.terms else ONE if name == "cos" else ZERO) * side


def _sum(f: Sum, y: t.Node) -> t.Node:
    """By falling powers of y, with waves last, and with a positive term first if there is one."""
    ranked = []
    for shape, coefficient in ring.by_shape(f).items():
        (m,) = shape.terms
        rank = any(map(_is_wave, m.powers)), -m.powers.get(ring.VARIABLE, fmpq(0))
        if m.varies and len(coefficient.terms) > 1:
            ranked.append((rank, _product(coefficient, y, _monomial(m, fmpq(1), y))))
        else:
            ranked += [(rank, _monomial(*item, y)) for item in (shape * coefficient).terms.items()]
    parts = [
        part for _, part in sorted(ranked, key=lambda pair: (pair[0], has_minus_sign(pair[1])))
    ]
    return _in_order(sorted(parts, key=has_minus_sign) if len(parts) == 2 else parts)


def _is_wave(s: Symbol) -> bool:
    return s.kind in ("cos", "sin") and s.varies


def _in_order(parts: list[t.Node]) -> t.Node:
    return t.Sum(tuple(parts)) if len(parts) > 1 else parts[0] if parts else t.ZERO


def _product(f: Sum, y: t.Node, *factors: t.Node) -> t.Node:
    """The factors times the real part of f, with what its terms share taken out in front."""
    f = _real_part(f)
    if len(f.terms) < 2:
        return next((_monomial(m, c, y, *factors) for m, c in f.terms.items()), t.ZERO)
    shared, scale, rest = common_factor(f)
    bracket = _sum(rest, y)
    ordered = (*factors, bracket) if any(map(_is_wave, f.symbols())) else (bracket, *factors)
    return _monomial(shared, scale, y, *ordered)


def common_factor(f: Sum) -> tuple[Monomial, fmpq, Sum]:
    """f as the symbols that its terms share, times a number, times the rest."""
    first, *others = f.terms
    shared = {s: k for s, k in first.powers.items() if all(m.powers.get(s) == k for m in others)}
    scale = content(f) if content(f).q < 100 else fmpq(1)  # y + 0.37 is not (100y + 37)/100
    scale *= -1 if max(f.terms.values()) < 0 else 1
    rest = {
        Monomial({s: k for s, k in m.powers.items() if s not in shared}): c / scale
        for m, c in f.terms.items()
    }
    return Monomial(shared), scale, Sum(rest)


def _monomial(monomial: Monomial, c: fmpq, y: t.Node, *others: t.Node) -> t.Node:
    """A product of real symbols, as one fraction."""
    above: list[t.Node] = []
    below: list[t.Node] = []
    waves: list[t.Node] = []
    radicands: dict[fmpq, list[t.Node]] = {HALF: [], -HALF: []}
    for s, k in _with_tangents(monomial.powers).items():
        if s.kind in ("root", "pi") and abs(k) == HALF:
            radicands[k].append(_symbol(s, y))
        elif s.kind != "exp":
            side = below if k < 0 else waves if s.kind in ("cos", "sin", "tan") else above
            base = _symbol(s, y)
            side.append(base if abs(k) == 1 else t.Power(base, t.number(fraction(abs(k)))))
    for side, k in ((above, HALF), (below, -HALF)):
        side[:0] = [t.Power(t.multiply(*radicands[k]), t.HALF)] if radicands[k] else []
    if (size := ring.exponent(monomial)).terms:
        above.append(t.call("exp", spell(size, y)))
    above += [wave for wave in waves if not wave.varies]
    above += [*others, *(wave for wave in waves if wave.varies)]
    coefficient = fraction(c)
    if (above or below) and coefficient.denominator > 1 and not _is_decimal(coefficient):
        below.insert(0, t.number(coefficient.denominator))
        coefficient *= coefficient.denominator
    bar = [t.Power(t.multiply(*below), t.MINUS_ONE)] if below else []
    return t.multiply(t.number(coefficient), *above, *bar)


def _with_tangents(powers: dict[Symbol, fmpq]) -> dict[Symbol, fmpq]:
    """The powers, with each (sin x/cos x)^k as tan(x)^k."""
    cosines = {(s.of, -k): s for s, k in powers.items() if s.kind == "cos"}
    found = dict(powers)
    for s, k in powers.items():
        if s.kind == "sin" and (cosine := cosines.pop((s.of, k), None)) is not None:
            del found[s], found[cosine]
            found[Symbol("tan", s.of)] = k
    return found


def _is_decimal(value: Fraction) -> bool:
    """Whether it reads better as 0.37 than as 37/100."""
    return value.denominator % 10 == 0 and "/" not in rational_text(value)


def _symbol(s: Symbol, y: t.Node) -> t.Node:
    if s.of is None:
        return y if s.kind == "y" else t.Pi()
    if s.kind == "root":
        return t.number(s.of)
    inner = _sum(_real_part(s.of), y)
    return inner if s.kind == "base" else t.call(s.kind, inner)

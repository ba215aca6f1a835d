"""Exact sums as trees that people can read: real, and with each square completed."""

from flint import fmpq

from verify.kernel import tree as t
from verify.kernel.balls import fraction
from verify.kernel.exact.division import content, reciprocal
from verify.kernel.exact.functions import exp, real_and_imaginary
from verify.kernel.exact.heat import Y2, Term, collect
from verify.kernel.exact.ring import HALF, MINUS_ONE, PI, ZERO, Monomial, Sum, Symbol, Y, total
from verify.kernel.exact.values import sign


def spell(f: Sum) -> t.Node:
    """The real part of f, term by term."""
    degree = {m: -m.powers.get(Symbol("y"), 0) for m in f.terms}
    return t.add(*(_monomial(m, f.terms[m]) for m in sorted(f.terms, key=degree.__getitem__)))


def spell_terms(f: Sum) -> t.Node:
    """A real sum of polynomial × exp(quadratic)."""
    return t.add(*(part for term in collect(f) for part in _term(term)))


def _term(term: Term) -> list[t.Node]:
    (a, chirp), (b, frequency) = real_and_imaginary(term.a), real_and_imaginary(term.b)
    turn = sign(chirp) or sign(frequency)
    if turn < 0:  # its conjugate speaks for both
        return []
    polynomial, shape = term.factor(), []
    if a.terms:
        centre = b * reciprocal(a) * -HALF
        polynomial *= exp(-a * centre * centre)
        shape.append(t.call("exp", _times(a, t.power(spell(Y - centre), t.number(2)))))
    elif b.terms:
        shape.append(t.call("exp", spell(Y * b)))
    if term.edge is not None:
        shape.append(t.call("erfc", spell(term.edge)))
    if not turn:
        return [_times(polynomial, *shape)]
    phase, (real, imaginary) = spell(Y2 * chirp + Y * frequency), real_and_imaginary(polynomial)
    waves = (("cos", real * 2), ("sin", imaginary * -2))
    return [_times(size, *shape, t.call(name, phase)) for name, size in waves if size.terms]


def _times(f: Sum, *factors: t.Node) -> t.Node:
    """f times other factors, with what is common to the terms of f taken out in front."""
    if len(f.terms) == 1:
        ((monomial, c),) = f.terms.items()
        return _monomial(monomial, c, *factors)
    first, *rest = f.terms
    shared = {
        s: k
        for s, k in first.powers.items()
        if s != MINUS_ONE and s.kind != "exp" and all(m.powers.get(s) == k for m in rest)
    }
    scale = content(f) if content(f).height_bits() < 24 else fmpq(1)
    inner = f * reciprocal(Sum({Monomial(shared): scale}))
    return _monomial(Monomial(shared), scale, spell(inner), *factors)


def _monomial(monomial: Monomial, c: fmpq, *others: t.Node) -> t.Node:
    factors, exponents, radicand = [], [], 1
    for s, k in monomial.powers.items():
        if s.kind == "exp":
            exponents.append(Sum({s.of: k}))
        elif s.kind == "root" and s != MINUS_ONE and k == HALF:
            radicand *= s.of
        elif s != MINUS_ONE:
            factors.append((_symbol(s), fraction(k)))
    size, phase = real_and_imaginary(total(exponents))
    if radicand > 1:
        factors.insert(0, (t.number(radicand), fraction(HALF)))
    above = [_power(base, t.number(k)) for base, k in factors if k > 0]
    below = [_power(base, t.number(-k)) for base, k in factors if k < 0]
    if size.terms:
        above.append(t.call("exp", spell(size)))
    turn = monomial.powers.get(MINUS_ONE, fmpq(0))
    if turn == HALF:
        above.append(t.negate(t.call("sin", spell(phase))))
    elif (phase := phase + PI * turn) != ZERO:
        above.append(t.call("cos", spell(phase)))
    above += others
    coefficient = fraction(c)
    if (above or below) and 1 < coefficient.denominator < 1000 and coefficient.denominator != 10:
        below.insert(0, t.number(coefficient.denominator))
        coefficient *= coefficient.denominator
    bar = [t.Power(t.multiply(*below), t.MINUS_ONE)] if below else []
    return t.multiply(t.number(coefficient), *above, *bar)


def _power(base: t.Node, k: t.Number) -> t.Node:
    return base if k.value == 1 else t.Power(base, k)


def _symbol(s: Symbol) -> t.Node:
    match s.kind:
        case "y":
            return t.Y
        case "pi":
            return t.Pi()
        case "root":
            return t.number(s.of)
        case "constant":
            return s.of
        case "base":
            return spell(s.of)
    return t.call(s.kind, spell(s.of))

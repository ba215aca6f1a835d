"""Exact sums as trees that people can read: real, and with each square completed."""

from fractions import Fraction

from flint import fmpq

from verify.errors import BadInput
from verify.formula.numbers import rational_text
from verify.kernel.balls import fraction
from verify.kernel.expr import calculus
from verify.kernel.expr import tree as t
from verify.kernel.expr.exact.comparison import sign
from verify.kernel.expr.exact.division import reciprocal
from verify.kernel.expr.exact.functions import conjugate, exp, real_and_imaginary, substitute
from verify.kernel.expr.exact.heat import Y2, Term, collect
from verify.kernel.expr.exact.ring import (
    HALF,
    MINUS_ONE,
    ONE,
    PI,
    VARIABLE,
    ZERO,
    Monomial,
    Sum,
    Symbol,
    Y,
    total,
)


def spell(f: Sum) -> t.Node:
    """The real part of f: by falling powers of y, and a positive term first if there is one."""
    terms = _upright(f).terms
    order = sorted(terms, key=lambda m: (-m.powers.get(VARIABLE, 0), terms[m] < 0))
    if len(order) == 2 and terms[order[0]] < 0:
        order.reverse()
    return _in_order([_monomial(m, terms[m]) for m in order])


def spell_over(tree: t.Node, divisor: Sum) -> t.Node:
    """The tree over a positive constant."""
    if len(divisor.terms) > 1:
        return t.divide(tree, _times(divisor))
    ((monomial, c),) = divisor.terms.items()
    inverse = Monomial({s: -k for s, k in monomial.powers.items()})
    return tree if divisor == ONE else _monomial(inverse, 1 / c, tree)


def _upright(f: Sum) -> Sum:
    """f with some terms conjugated, which keeps its real part, so that cos(−1) joins cos(1)."""
    parts = []
    for monomial, c in f.terms.items():
        powers, part = monomial.powers.items(), Sum({monomial: c})
        turn = next((k for s, k in powers if s.kind == "exp" and MINUS_ONE in s.of.powers), 0)
        parts.append(conjugate(part) if turn < 0 else part)
    return total(parts)


def _in_order(parts: list[t.Node]) -> t.Node:
    return t.Sum(tuple(parts)) if len(parts) > 1 else parts[0] if parts else t.ZERO


def spell_terms(f: Sum) -> t.Node:
    """A real sum of polynomial × exp(quadratic)."""
    terms = sorted(collect(f), key=lambda term: (term.b != conjugate(term.b), _is_negative(term)))
    return _in_order([part for term in terms for part in _term(term)])


def _is_negative(term: Term) -> bool:
    return all(c < 0 for c in term.polynomial[-1].terms.values())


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
    if (
        not turn
        and a.terms
        and polynomial.varies
        and len(moved := substitute(polynomial, Y + centre).terms) < len(polynomial.terms)
    ):
        return [
            t.multiply(calculus.substitute(_times(Sum(moved)), {"y": spell(Y - centre)}), *shape)
        ]
    if not turn:
        return [_times(polynomial, *shape)]
    phase, (real, imaginary) = spell(Y2 * chirp + Y * frequency), real_and_imaginary(polynomial)
    waves = (("cos", real * 2), ("sin", imaginary * -2))
    return [_times(size, *shape, t.call(name, phase)) for name, size in waves if size.terms]


def _times(f: Sum, *factors: t.Node) -> t.Node:
    """f times other factors, with what is common to the terms of f taken out in front."""
    f = _upright(f)
    if len(f.terms) == 1:
        ((monomial, c),) = f.terms.items()
        return _monomial(monomial, c, *factors)
    first, *rest = f.terms
    shared = {
        s: k
        for s, k in first.powers.items()
        if s != MINUS_ONE and s.kind != "exp" and all(m.powers.get(s) == k for m in rest)
    }
    inner = f * reciprocal(Sum({Monomial(shared): fmpq(1)}))
    return _monomial(Monomial(shared), fmpq(1), spell(inner), *factors)


def _monomial(monomial: Monomial, c: fmpq, *others: t.Node) -> t.Node:
    exponents: list[Sum] = []
    above: list[t.Node] = []
    below: list[t.Node] = []
    radicands: dict[fmpq, list[t.Node]] = {HALF: [], -HALF: []}
    for s, k in monomial.powers.items():
        if s.kind == "exp":
            exponents.append(Sum({s.of: k}))
        elif s.kind in ("root", "pi") and s != MINUS_ONE and abs(k) == HALF:
            radicands[k].append(_symbol(s))
        elif s != MINUS_ONE:
            (above if k > 0 else below).append(_power(_symbol(s), t.number(fraction(abs(k)))))
    for side, k in ((above, HALF), (below, -HALF)):
        side[:0] = [t.Power(t.multiply(*radicands[k]), t.HALF)] if radicands[k] else []
    size, phase = real_and_imaginary(total(exponents))
    if size.terms:
        above.append(t.call("exp", spell(size)))
    turn = monomial.powers.get(MINUS_ONE, fmpq(0))
    if turn == HALF:
        above.append(t.negate(t.call("sin", spell(phase))))
    elif (phase := phase + PI * turn) != ZERO:
        above.append(t.call("cos", spell(phase)))
    above += others
    coefficient = fraction(c)
    if (above or below) and coefficient.denominator > 1 and not _is_decimal(coefficient):
        below.insert(0, t.number(coefficient.denominator))
        coefficient *= coefficient.denominator
    bar = [t.Power(t.multiply(*below), t.MINUS_ONE)] if below else []
    return t.multiply(t.number(coefficient), *above, *bar)


def _is_decimal(value: Fraction) -> bool:
    """Whether it reads better as 0.37 than as 37/100."""
    return value.denominator % 10 == 0 and "/" not in rational_text(value)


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
        case "packed":
            raise BadInput("a constant is too long to write out")
        case "base":
            return spell(s.of)
    return t.call(s.kind, spell(s.of))

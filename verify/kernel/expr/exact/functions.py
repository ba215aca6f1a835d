"""exp, log, powers and erfc of sums; real parts, derivatives and substitution."""

from collections.abc import Callable
from functools import reduce
from operator import mul

from flint import fmpq

from verify.errors import NotShown
from verify.kernel.expr.exact import ring
from verify.kernel.expr.exact.comparison import is_real, is_zero, lowest_terms, shown_real, sign
from verify.kernel.expr.exact.division import cancel, content, reciprocal, root, together
from verify.kernel.expr.exact.factors import constant_factors, factors, rational_power
from verify.kernel.expr.exact.ring import HALF, ONE, PI, I, Monomial, Sum, Symbol, symbol, term
from verify.kernel.expr.exact.values import is_nonzero

# The sign that a real sum has wherever we are working. The default serves for constants.
Sign = Callable[[Sum], int]
(I_PI,) = (I * PI).terms


def exp(f: Sum, sign: Sign = sign) -> Sum:
    """e^f, using e^(k·log g) = g^k and e^(iπk) = (−1)^k."""
    groups: dict[Symbol | None, dict[Monomial, fmpq]] = {}
    for monomial, k in cancel(f).terms.items():
        logs = [s for s, n in monomial.powers.items() if s.kind == "log" and n == 1]
        groups.setdefault(max(logs, key=lambda s: s.varies, default=None), {})[monomial] = k
    powers, result = {}, ONE
    for logarithm, terms in groups.items():
        times = logarithm and lowest_terms(Sum(terms) * term(1, {logarithm: fmpq(-1)})).rational
        if logarithm and times is not None:
            result *= power(logarithm.of, times, sign)
            continue
        for monomial, k in terms.items():
            if monomial == I_PI and 12 % k.q == 0:
                result *= ring.TWELFTH_OF_PI ** (int(12 * k) % 24)
            elif logarithm and monomial.powers == {logarithm: 1}:
                result *= power(logarithm.of, k, sign)
            else:
                powers[ring.MINUS_ONE if monomial == I_PI else Symbol("exp", monomial)] = k
    return result * term(1, powers)


def log(f: Sum, sign: Sign = sign) -> Sum:
    """The logarithm of a positive sum. That of a product is split over its positive factors."""
    f = lowest_terms(cancel(shown_real(f)))
    if sign(f) <= 0:
        raise NotShown("a logarithm is not defined")
    if is_zero(f - 1):
        return ring.ZERO
    if len(f.terms) > 1:
        return symbol("log", f)
    ((monomial, c),) = f.terms.items()
    parts = [symbol("log", ring.number(n)) * k for n, k in factors(abs(c)).items()]
    rest = {}
    for s, k in monomial.powers.items():
        if s.kind == "exp" and is_real(exponent := Sum({s.of: k})):
            parts.append(exponent)
        elif s.kind == "pi" or (s.kind == "root" and s != ring.MINUS_ONE):
            parts.append(symbol("log", PI if s.kind == "pi" else ring.number(s.of)) * k)
        else:
            rest[s] = k
    if rest:
        parts.append(symbol("log", term(1 if c > 0 else -1, rest)))
    return ring.total(parts)


def power(f: Sum, k: fmpq | int, sign: Sign = sign) -> Sum:
    """f^k. The caller knows that f ≠ 0 if k < 0; a fractional power needs a real f ≥ 0."""
    k = fmpq(k)
    if k.q == 1:
        if len(f.terms) == 1:
            ((monomial, c),) = f.terms.items()
            return term(ring.whole_power(c, int(k)), {s: k * j for s, j in monomial.powers.items()})
        return f ** int(k) if k >= 0 else reciprocal(f) ** int(-k)
    return _fractional_power(f, k, sign) if f.varies else _power_of_constant(f, k)


@ring.remembered  # the components of a mixture often share one √(2πs)
def _power_of_constant(constant: Sum, k: fmpq) -> Sum:
    return _fractional_power(constant, k, sign)


def _fractional_power(f: Sum, k: fmpq, sign: Sign) -> Sum:
    f = lowest_terms(cancel(shown_real(f)))
    if k > 0 and is_zero(f):
        return ring.ZERO
    if sign(f) <= 0:
        raise NotShown("a fractional power is not defined")
    numerator, below = together(f)
    result = _absolute_power(numerator, k, sign)
    for g, times in below.items():
        result *= _absolute_power(g, -k * times, sign)
    return result


def _absolute_power(f: Sum, k: fmpq, sign: Sign) -> Sum:
    """|f|^k for a real f ≠ 0 with no denominator: √(r²) is |r|, not r."""
    if (value := f.rational) is not None:
        return rational_power(abs(value), k)
    if len(f.terms) == 1:
        ((monomial, c),) = f.terms.items()
        positive = {s: k * j for s, j in monomial.powers.items() if _is_positive(s, j)}
        if positive:
            rest = term(c, {s: j for s, j in monomial.powers.items() if s not in positive})
            return term(1, positive) * _absolute_power(rest, k, sign)
    f *= sign(shown_real(f))
    if k.q == 1:
        return power(f, k)
    parts = [(g, times) for g, times in constant_factors(f) if g != ONE]
    if parts != [(f, 1)]:
        return reduce(mul, (_absolute_power(g, k * times, sign) for g, times in parts))
    for n in (2, 3, 5, 7):
        if k.q % n == 0 and (r := root(f, n)) is not None and is_real(r):
            return _absolute_power(r, k * n, sign)
    scale = content(f)
    return rational_power(scale, k) * symbol("base", f * (1 / scale), k)


def _is_positive(s: Symbol, k: fmpq) -> bool:
    """Whether s is, given that it appears to the power k."""
    if s.kind == "base":
        return bool(k.q != 1)
    if s.kind == "exp":
        return is_real(Sum({s.of: fmpq(1)}))
    return s.kind == "pi" or (s.kind == "root" and s != ring.MINUS_ONE)


def principal_root(constant: Sum) -> Sum:
    """The square root of a constant whose real part is positive."""
    real, imaginary = real_and_imaginary(constant)
    if not imaginary.terms:
        return power(real, HALF)
    x = power((power(real * real + imaginary * imaginary, HALF) + real) * HALF, HALF)
    return x + I * imaginary * reciprocal(x) * HALF


def erfc(f: Sum) -> Sum:
    """erfc of a real sum. By erfc(−x) = 2 − erfc(x), a constant or a slope is made positive."""
    f = lowest_terms(cancel(shown_real(f)))
    leading = derivative(f) if f.varies else f
    direction = sign(ring.number(sum(f.terms.values())) if leading.varies else leading)
    if direction == 0 and not f.varies:
        return ONE
    return symbol("erfc", f) if direction >= 0 else ring.number(2) - symbol("erfc", -f)


def real_and_imaginary(f: Sum) -> tuple[Sum, Sum]:
    if (mirror := ring.conjugate(f)) == f:
        return f, ring.ZERO
    return (f + mirror) * HALF, (mirror - f) * I * HALF


def derivative(f: Sum) -> Sum:
    """d/dy, by the product rule."""
    inner = {s: _inner_derivative(s) for s in f.symbols() if s.varies}
    return ring.total(
        term(c * k, m.powers if s.kind == "exp" else m.powers | {s: k - 1}) * inner[s]
        for m, c in f.terms.items()
        for s, k in m.powers.items()
        if s in inner
    )


def _inner_derivative(s: Symbol) -> Sum:
    match s.kind:
        case "exp":
            return derivative(Sum({s.of: fmpq(1)}))
        case "log":
            return derivative(s.of) * reciprocal(s.of)
        case "erfc":
            return derivative(s.of) * exp(-(s.of**2)) * symbol("pi", None, -HALF) * -2
        case "base":
            return derivative(s.of)
    return ONE


def substitute(f: Sum, value: Sum) -> Sum:
    """f with a real constant in place of y, or any real sum if f is entire."""
    inner = {s: _inside(s, value) for s in f.symbols() if s.varies}
    parts = []
    for monomial, c in f.terms.items():
        part = term(c, {s: k for s, k in monomial.powers.items() if s not in inner})
        for s, k in monomial.powers.items():
            if s not in inner:
                continue
            if s.kind != "exp" and k < 0 and not is_nonzero(inner[s]):
                raise NotShown("a denominator may be zero")
            part *= exp(inner[s] * k) if s.kind == "exp" else power(inner[s], k)
        parts.append(part)
    return ring.total(parts)


def _inside(s: Symbol, value: Sum) -> Sum:
    if s == ring.VARIABLE:
        return value
    argument = substitute(Sum({s.of: fmpq(1)}) if s.kind == "exp" else s.of, value)
    return log(argument) if s.kind == "log" else erfc(argument) if s.kind == "erfc" else argument

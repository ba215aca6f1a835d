"""Sums in lowest terms, the tests for zero and for being real, and the sign of a constant."""

from collections.abc import Iterable
from math import lcm

from flint import acb, fmpq

from verify.errors import NotShown
from verify.kernel.expr.exact import ring
from verify.kernel.expr.exact.division import denominators, reciprocal, reduced, times, together
from verify.kernel.expr.exact.ring import DISGUISED, Monomial, Sum, Symbol, exponent, term, total
from verify.kernel.expr.exact.values import PRECISIONS, ball, is_nonzero

# Sums are told apart quickly by their values here. No proof rests on those values.
SAMPLE = {ring.VARIABLE: acb(0.6180339887498949)}
MAX_COMPARED = 3  # unequal sums of one value are rare, and to compare them all would be quadratic


def lowest_terms(f: Sum) -> Sum:
    """f with each constant coefficient as one reduced fraction, in exponents too."""
    if not (f.traits & DISGUISED and any(map(_has_fraction, f.terms))):
        return f
    f = total(_with_lowest_exponent(monomial, c) for monomial, c in f.terms.items())
    return total(reduced(c) * shape for shape, c in ring.by_shape(f).items())


def _with_lowest_exponent(monomial: Monomial, c: fmpq) -> Sum:
    rest = {s: k for s, k in monomial.powers.items() if s.kind != "exp"}
    return term(c, rest | ring.exponentials(lowest_terms(exponent(monomial))))


def _has_fraction(monomial: Monomial) -> bool:
    return any(
        _has_fraction(s.of) if s.kind == "exp" else s.kind == "base" and k < 0 and not s.varies
        for s, k in monomial.powers.items()
    )


def is_zero(f: Sum) -> bool:
    """True only if f is zero wherever it is defined. False proves nothing."""
    if len(f.terms) < 2 or not f.traits & (DISGUISED | ring.COMPLEX):
        return not f.terms
    if not ball(f, 64, SAMPLE).contains(0):
        return False
    if f.varies:  # each shape keeps its own constant denominators, so a long mixture stays short
        numerator = times(f, {g: k for g, k in denominators(f).items() if g.varies})
        return all(map(is_zero, ring.by_shape(_written_alike(numerator)).values()))
    numerator = _written_alike(together(f)[0])
    if (other := _expanded(numerator)) != numerator:
        return is_zero(other)
    if (other := _over_one_exponential(numerator)) != numerator:
        return is_zero(other)
    return not numerator.terms or _is_zero_when_squared(numerator)


def _over_one_exponential(f: Sum) -> Sum:
    """f over the exponential of a term, so that exponents which differ by k·log g are seen to."""
    from verify.kernel.expr.exact.functions import exp  # which asks for signs, and so for zeros

    exponents = {m: exponent(m) for m in f.terms}
    if not any(s.kind == "log" for g in exponents.values() for s in g.symbols()):
        return f
    least = min(exponents.values(), key=lambda g: len(g.terms))
    rests = {m: {s: k for s, k in m.powers.items() if s.kind != "exp"} for m in f.terms}
    return total(term(c, rests[m]) * exp(exponents[m] - least) for m, c in f.terms.items())


def _is_zero_when_squared(f: Sum) -> bool:
    """A constant a + b√g is zero if a² − b²g is and a − b√g is not, or if a and b are."""
    roots = [s for m in f.terms for s, k in m.powers.items() if s.kind == "base" and k.q % 2 == 0]
    if not roots or is_nonzero(f, PRECISIONS[:3]):
        return False
    outermost = max(roots, key=_depth)
    order = lcm(*(int(m.powers[outermost].q) for m in f.terms if outermost in m.powers))
    odd = Sum({m: c for m, c in f.terms.items() if int(m.powers.get(outermost, 0) * order) % 2})
    if is_nonzero(mirror := f - odd * 2, PRECISIONS[:3]):
        return is_zero(f * mirror)
    return is_zero(odd * term(1, {outermost: fmpq(-1, order)})) and is_zero(f - odd)


def _depth(s: Symbol) -> int:
    return 1 + max(map(_depth, s.of.symbols()), default=0) if s.kind == "base" else 0


def representatives(sums: Iterable[Sum]) -> dict[Sum, Sum]:
    """For each sum, the shortest of them that is shown equal to it. Values suggest which."""
    found = {f: f for f in sums}
    if len(found) > 1 and any(f.traits & DISGUISED for f in found):
        buckets: dict[tuple[float, ...], list[Sum]] = {}
        for f in sorted(found, key=lambda f: (len(f.terms), f.traits)):
            z = ball(f, 128, SAMPLE)
            value = tuple(0.0 if x.contains(0) else float(x) for x in (z.real, z.imag))
            bucket = buckets.setdefault(value, [])
            found[f] = next((g for g in bucket[:MAX_COMPARED] if is_zero(f - g)), f)
            if found[f] is f:
                bucket.append(f)
    return found


def _written_alike(f: Sum) -> Sum:
    """f with one form for equal exponents, and one for equal arguments of a function or a root."""
    exponents = {m: _varying_and_constant(exponent(m)) for m in f.terms}
    calls = [s for s in f.symbols() if isinstance(s.of, Sum)]
    same = representatives(
        [*(g for pair in exponents.values() for g in pair), *(s.of for s in calls)]
    )
    first = {(s.kind, same[s.of]): s for s in reversed(calls)}
    names = {s: first[s.kind, same[s.of]] for s in calls}
    parts = []
    for monomial, c in f.terms.items():
        powers = ring.exponentials(total(same[g] for g in exponents[monomial]))
        for s, k in monomial.powers.items():
            if s.kind != "exp":
                name = names.get(s, s)
                powers[name] = powers.get(name, 0) + k
        parts.append(term(c, powers))
    return total(parts)


def _varying_and_constant(f: Sum) -> list[Sum]:
    return [Sum({m: c for m, c in f.terms.items() if m.varies == v}) for v in (True, False)]


def _expanded(f: Sum) -> Sum:
    """f with factors such as cos(1) in complex exponentials, and with e^(iπ/12) in square roots."""
    parts = []
    for monomial, c in f.terms.items():
        part = term(c, {s: k for s, k in monomial.powers.items() if s.expansion is None})
        for s, k in monomial.powers.items():
            if s.expansion is not None:
                part *= (s.expansion if k > 0 else reciprocal(s.expansion)) ** abs(int(k))
            elif s == ring.MINUS_ONE and k != ring.HALF and (n := int((12 * k).floor()) % 6):
                part = part * ring.symbol("root", -1, fmpq(-n, 12)) * ring.TWELFTH_OF_PI**n
        parts.append(part)
    return total(parts)


def is_real(f: Sum) -> bool:
    """True only if f is real at each real y where it is defined."""
    return f.plainly_real or _is_own_conjugate(f)


@ring.remembered
def _is_own_conjugate(f: Sum) -> bool:
    return is_zero(f - ring.conjugate(f))


def shown_real(f: Sum) -> Sum:
    """f itself. A sign, a logarithm, a root or an erfc is taken only of what has passed here."""
    if not is_real(f):
        raise NotShown("a quantity is not shown to be real")
    return f


def sign(constant: Sum) -> int:
    """The sign of a constant that is shown real: 0 by algebra, and ±1 by a ball."""
    if (value := shown_real(constant).rational) is not None:
        return (value > 0) - (value < 0)
    for bits in PRECISIONS:
        enclosure = ball(constant, bits).real
        if enclosure > 0 or enclosure < 0:
            return 1 if enclosure > 0 else -1
        if bits == PRECISIONS[0] and is_zero(constant):
            return 0
    raise NotShown("a constant is too close to zero for its sign to be told")

"""Enclosures of the special functions, on complex balls and on power series.

Each is on its principal branch, and has no value on a ball that meets its cut. U can also be
continued across. The other special functions are defined by these in the table.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from flint import acb, acb_series, arb, ctx

from verify.errors import NotShown
from verify.kernel.balls import disc, precision, whole_number
from verify.kernel.expr.functions import MAX_PARAMETER
from verify.kernel.work import product_cost, spend

NAN = acb("nan")


class Family(NamedTuple):
    """Functions f(u; p) with f′(u; p) = factor(p)·f(u; p + 1), as the hypergeometric ones are."""

    at: Callable[..., acb]
    factor: Callable[..., Any]
    beside_cut: Callable[[acb], bool] = lambda u: True
    # Whether f is ∫exp(ut)·w(t) dt with w ≥ 0, for t > 0 (1) or t < 0 (−1); else 0. Then f is
    # monotone on the real line, and |f(u)| ≤ f(Re u).
    direction: Callable[..., int] = lambda *_: 0
    cost: int = 250  # of a value at low precision


def off_negative_axis(u: acb) -> bool:
    return bool(u.real > 0 or u.imag != 0)


FAMILIES = {
    "hyp0f1": Family(acb.hypgeom_0f1, lambda b: 1 / b, cost=20),
    "hyp1f1": Family(
        acb.hypgeom_1f1, lambda a, b: a / b, direction=lambda a, b: int(b > a > 0), cost=30
    ),
    "hyp2f1": Family(
        acb.hypgeom_2f1, lambda a, b, c: a * b / c, lambda u: off_negative_axis(1 - u)
    ),
    "hyperu": Family(acb.hypgeom_u, lambda a, _: -a, off_negative_axis, lambda a, _: -int(a > 0)),
    "polygamma": Family(acb.polygamma, lambda _: 1),
}


def enclosure(name: str, parameters: list[Any], u: Any) -> Any:
    """A function that has no definition in the table, at a complex ball or at a series."""
    centre = u[0] if isinstance(u, acb_series) else u
    if name not in FAMILIES:
        spend(getattr(u, "prec", 0) * (name != "erfi") * (30 + 3000 * product_cost(ctx.prec)))
        if name == "loggamma":
            return u.lgamma() if off_negative_axis(centre) else NAN
        return getattr(u, name)()
    if any(isinstance(p, acb_series) or not abs(p) < MAX_PARAMETER for p in parameters):
        raise NotShown(f"a parameter of {name} varies, or is too large")
    family = FAMILIES[name]
    if name == "polygamma" and whole_number(parameters[0]) is None:
        return NAN
    if not family.beside_cut(centre):
        return NAN
    if isinstance(u, acb):
        return _value(family, parameters, u)
    coefficients: list[acb] = []
    factor = acb(1)
    for k in range(length := min(u.prec, ctx.cap)):
        if k > 1 and name == "hyperu" and centre.rel_accuracy_bits() > 8 * length:
            coefficients.append(_by_kummers_equation(*parameters, centre, coefficients))  # type: ignore[call-arg]
            continue
        shifted = [p + k for p in parameters]
        coefficients.append(
            factor if factor.is_zero() else factor * _value(family, shifted, centre)
        )
        factor *= family.factor(*shifted) / arb(k + 1)
    spend(length**2 * (1 + product_cost(ctx.prec)) / 10)
    step = acb_series([0, *u.coeffs()[1:]], prec=length)
    if not step.coeffs():  # flint refuses to compose with 0
        return acb_series(coefficients[:1], prec=length)
    return acb_series(coefficients, prec=length)(step)


def hyperu_on_sheet(parameters: list[Any], u: acb, logarithm: acb) -> acb:
    """U(a, b, u), continued to the sheet on which log u is as given (DLMF 13.2.12)."""
    if off_negative_axis(u):
        return _turned(parameters, u, enclosure("hyperu", parameters, u), logarithm - u.log())
    if not (u.real < 0 and all(type(p) is arb and abs(p) < MAX_PARAMETER for p in parameters)):
        return NAN
    # On the cut, flint takes the limit from above. The half below it is the mirror image.
    above = acb(u.real, arb(0).union(u.imag.abs_upper()).nonnegative_part())
    value, principal = _value(FAMILIES["hyperu"], parameters, above), (-u).log()
    halves = (above, value, 1), (above.conjugate(), value.conjugate(), -1)
    upper, lower = (
        _turned(parameters, half, at, logarithm - principal - acb(0, side * arb.pi()))
        for half, at, side in halves
    )
    return upper.union(lower)


def _turned(parameters: list[Any], u: acb, principal: acb, angle: acb) -> acb:
    """U after a whole number of turns round 0, from its principal value."""
    turns = (angle.imag / (2 * arb.pi())).unique_fmpz()
    if not turns:
        return NAN if turns is None else principal
    a, b = map(acb, parameters)
    phase, ratio = (-b * turns).exp_pi_i(), b.cos_pi().chebyshev_u(turns - 1)
    spend(100 * (1 + 6 * product_cost(ctx.prec)))
    jump = acb(0, 2 * arb.pi()) * (1 + a - b).rgamma() * u.hypgeom_1f1(a, b, regularized=True)
    return phase * (ratio * jump + phase * principal)


def _by_kummers_equation(a: Any, b: Any, u: acb, before: list[acb]) -> acb:
    """The next Taylor coefficient at u, from u·w″ + (b − u)·w′ = a·w."""
    k = len(before) - 2
    return ((k + a) * before[k] - (k + 1) * (k + b - u) * before[k + 1]) / (u * (k + 1) * (k + 2))


def _value(family: Family, parameters: list[Any], u: acb) -> acb:
    """flint overstates the range on a ball, so this goes by the mean value theorem."""
    if u.is_exact():
        return _at_point(family, parameters, u)
    is_real = (
        u.imag.is_zero() and family.beside_cut(u) and all(p.imag.is_zero() for p in parameters)
    )
    if is_real and _direction(family, parameters) and u.rel_accuracy_bits() < 40:
        low, high = (
            _at_point(family, parameters, acb(x)) for x in (u.real.lower(), u.real.upper())
        )
        return acb(low.real.union(high.real))
    shifted = [p + 1 for p in parameters]
    if (way := _direction(family, shifted)) > 0 or (way and u.real > 0):
        with precision(30):
            slope = _at_point(family, shifted, acb(u.real.upper() if way > 0 else u.real.lower()))
    else:
        slope = _by_flint(family, shifted, u)
    error = disc(abs(family.factor(*parameters) * slope) * u.rad())
    return _at_point(family, parameters, u.mid()) + (error.real if is_real else error)


def _direction(family: Family, parameters: list[Any]) -> int:
    is_real = all(p.imag.is_zero() for p in parameters)
    return family.direction(*(p.real for p in parameters)) if is_real else 0


def _at_point(family: Family, parameters: list[Any], u: acb) -> acb:
    """With more bits, if flint's series lose many to cancellation."""
    value, wanted = partial(_by_flint, family, parameters, u), ctx.prec - 24
    found = value()
    for times in (2, 4, 16):
        if found.is_finite() and found.rel_accuracy_bits() >= wanted:
            break
        with precision(times * ctx.prec + 64):
            found, before = value(), found
        if found.is_finite() and not found.rad() < before.rad() / 2 and before.is_finite():
            break  # the parameters' own width is the cause
    return found


def _by_flint(family: Family, parameters: list[Any], u: acb) -> acb:
    spend(family.cost * (1 + 6 * product_cost(ctx.prec)))
    return family.at(u, *parameters)

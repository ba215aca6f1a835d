"""The atoms of the Gauss quadrature that the kernel has shown to exist for binomial noise."""

from fractions import Fraction

from flint import arb, arb_poly, ctx

from verify.formula.numbers import show
from verify.kernel.balls import precision
from verify.kernel.counts.priors import Atom
from verify.kernel.expr import tree as t


def gauss_atoms(moments: list[arb], nodes: arb_poly, at_one: arb) -> list[Atom]:
    """The atoms, to 17 digits. The precision is doubled until they give the moments back."""
    last, bits = len(moments) - 1, 128 + 4 * len(moments)
    for _ in range(4):
        with precision(bits):
            pairs = _weights_and_nodes(moments, arb_poly([(+c).mid() for c in nodes.coeffs()]))
            given = (
                (sum(w * x**k for w, x in pairs) + at_one * (k == last), moments[k].mid())
                for k in {0, 1, last // 2, last - 1, last}
            )
            if all(abs((a - b).mid()) <= b / 2**50 for a, b in given):
                break
        bits *= 2
    found = [(w * (1 + x) ** last, x / (1 + x)) for w, x in pairs]
    found += [(at_one, arb(1))] * (not at_one.is_zero())
    mass = sum(weight for weight, _ in found)
    return [Atom(_decimal(weight / mass), _decimal(at)) for weight, at in found]


def _weights_and_nodes(moments: list[arb], nodes: arb_poly) -> list[tuple[arb, arb]]:
    """Laguerre's method finds the real roots, from the least upwards."""
    rest, x, found = nodes, arb(0), []
    for n in range(nodes.degree(), 0, -1):
        first = rest.derivative()
        second = first.derivative()
        for _ in range(60):
            p, d1, d2 = (f(x).mid() for f in (rest, first, second))
            root = ((n - 1) * ((n - 1) * d1 * d1 - n * p * d2)).mid().max(0).sqrt()
            step = (n * p / (d1 + root * d1.sgn())).mid()
            x = (x - step).mid()
            if not abs(step) > abs(x) / 2 ** (ctx.prec // 3):
                break
        rest = arb_poly([c.mid() for c in (rest // arb_poly([-x, 1])).coeffs()])
        found.append((_weight(moments, nodes, x), x))
    return found


def _weight(moments: list[arb], nodes: arb_poly, x: arb) -> arb:
    """Lagrange's formula, on the first moments for a small node, and the last for a large one."""
    shift, others = 0, list[arb]()
    if x > 1:
        shift = len(moments) - 1 - nodes.degree()
        for c in nodes.coeffs()[:-1]:
            others.append((((others[-1] if others else 0) - c) / x).mid())
    else:
        for c in nodes.coeffs()[:0:-1]:
            others.insert(0, (c + (others[0] * x if others else 0)).mid())
    integral = sum((c * s for c, s in zip(others, moments[shift:], strict=False)), arb(0))
    return integral.mid() / arb_poly(others)(x).mid() / x**shift


def _decimal(value: arb) -> t.Node:
    if value.mid() != 0 and not value.mid() > 1e-300:
        return t.call("exp", t.number(Fraction(show(abs(value).mid().log(), 17))))
    return t.number(Fraction(show(value.mid(), 17)))

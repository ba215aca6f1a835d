"""Exact zeros: by algebra where that is easy, or else by guessing from their digits."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from math import ceil, floor

from flint import arb

from verify.decide.prove.samples import rough_sign, value
from verify.errors import NotShown
from verify.kernel.balls import ball, midpoint
from verify.kernel.checks.sign.region import Region, variables
from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.forms import ZERO, Form, tree_of

INVERSES = {"exp": "log", "log": "exp", "atan": "tan", "asin": "sin", "sin": "asin", "cos": "acos"}
# A constant may be a simple rational once the first of these has been applied to it.
DISGUISES: list[tuple[Callable[[arb], arb], Callable[[t.Node], t.Node]]] = [
    (lambda x: x, lambda q: q),
    (lambda x: x / arb.pi(), lambda q: t.multiply(q, t.Pi())),
    (lambda x: x * x if x > 0 else arb("nan"), lambda q: t.power(q, t.HALF)),
    (lambda x: x * x if x < 0 else arb("nan"), lambda q: t.negate(t.power(q, t.HALF))),
    (arb.log, lambda q: t.call("exp", q)),
    (arb.exp, lambda q: t.call("log", q)),
]


def atoms_with(x: str, form: Form) -> list[t.Node | Form]:
    atoms = forms.in_order({atom: 1 for monomial in form.terms for atom, _ in monomial})
    return [atom for atom, _ in atoms if x in variables(tree_of(atom))]


def solutions(f: t.Node, x: str, region: Region) -> list[t.Node]:
    """Formulas in the other variables at which f may be 0."""
    found: list[t.Node] = []
    with suppress(NotShown):
        for factor, _ in forms.in_order(forms.factored(region.form(f))[1]):
            form = factor if isinstance(factor, Form) else forms.atom_form(factor)
            for root in _of_factor(form, x, region):
                with suppress(NotShown):
                    found.append(region.form(root).tree)
    return list(dict.fromkeys(found))


def _of_factor(form: Form, x: str, region: Region) -> Iterator[t.Node]:
    if len(atoms := atoms_with(x, form)) != 1:
        return
    for root in _roots(form.in_powers_of(atom := atoms[0])):
        if isinstance(atom, t.Variable):
            yield root
        elif isinstance(atom, Form):
            yield from solutions(t.subtract(atom.tree, root), x, region)
        elif isinstance(atom, t.Call) and atom.name in INVERSES:
            inside = t.subtract(atom.arguments[0], t.call(INVERSES[atom.name], root))
            yield from solutions(inside, x, region)


def _roots(c: dict[forms.Exponent, Form]) -> list[t.Node]:
    """Of a binomial or a quadratic."""
    if len(c.keys() - {0}) == 1:
        ratio = (-c.get(0, ZERO) * c[k := max(c)] ** -1).tree
        root = ratio if k == 1 else t.power(ratio, t.number(1 / Fraction(k)))
        mirrored = t.power(t.negate(ratio), t.number(1 / Fraction(k))) if k % 2 else root
        return [root, t.negate(mirrored)] if k % 1 == 0 and k > 1 else [root]
    if c.keys() == {0, 1, 2}:
        root = t.power((c[1] * c[1] - (c[0] * c[2]).times(4)).tree, t.HALF)
        below = c[2].times(2).tree
        return [t.divide(t.subtract(r, c[1].tree), below) for r in (root, t.negate(root))]
    return []


def guesses(x: arb, tolerance: float = 1e-9) -> Iterator[t.Node]:
    """Simple exact constants close to a number, the simplest first."""
    for most in (12, 1000, 10**6):
        for uncover, cover in DISGUISES[: 1 if most > 1000 else None]:
            if abs(y := uncover(x.mid())) < 10**12 and (abs(y) > 2**-999 or y == x):
                q = midpoint(y).limit_denominator(most) if abs(y) > 2**-999 else Fraction(0)
                if abs(value(guess := cover(t.number(q)), {}) - x) < tolerance:
                    yield guess


def crossing(f: t.Node, x: str, low: arb, high: arb, steps: int = 44) -> arb:
    """A point at which f changes its sign, by bisection."""
    first = rough_sign(value(f, {x: low}))
    for _ in range(steps):
        if not (found := rough_sign(value(f, {x: (middle := ((low + high) / 2).mid())}))):
            break
        low, high = (middle, high) if found == first else (low, middle)
    return middle


def simplest(low: arb, high: arb) -> Fraction:
    """A short decimal from the middle of an interval, or 0 if that is in it."""
    a, b = midpoint(low), midpoint(high)
    if a < 0 < b or a >= b:
        return Fraction(0) if a < b else a
    step = Fraction(10) ** int(ball(b - a).log_base(10).mid().floor().unique_fmpz() + 1)
    for divisor in (1, 2, 5, 2):
        step /= divisor
        if (first := floor(a / step) + 1) <= (last := ceil(b / step) - 1):
            break
    return (first + last) // 2 * step

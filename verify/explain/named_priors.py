"""The names of scale mixtures, and of Student's density.

The parameters are read off the factors of a weight. A name is given only if the weight is, by
exact algebra, a constant times the density in the table.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from verify.errors import NotShown
from verify.explain.laws import LINE, Law, V, of_atoms
from verify.formula.gaussians import exponent_of, polynomial
from verify.formula.tidying import readable
from verify.kernel.checks.mixture.cells import region_on
from verify.kernel.checks.sign.region import Region
from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.forms import Form
from verify.kernel.expr.ranges import POSITIVE
from verify.kernel.expr.strict import read


class Kind(NamedTuple):
    """The formulas are strict text in a, b and k, which must be positive where they appear."""

    title: str
    density: str  # of the variance v, or of mu about its centre
    shown: dict[str, str]  # the parameters that a reader is told
    function: str | None = None  # the grammar's name, which takes those parameters


SCALE = {"scale": "sqrt(k)"}
BETA = "v^(a - 1)*(k + v)^(-a - b)*k^(b)*gamma(a + b)/gamma(a)/gamma(b)"
STUDENT = {"d.f.": "2*b", "scale": "sqrt(k/b/2)"}
SCALE_MIXTURES = [
    Kind("the horseshoe", "sqrt(k/v)/(k + v)/pi", SCALE, "horseshoe"),
    Kind("the horseshoe+", "sqrt(k/v)*log(v/k)/(v - k)/pi^2", SCALE, "horseshoe_plus"),
    Kind("the Strawderman–Berger prior", "sqrt(k)*(k + v)^(-3/2)/2", SCALE, "strawderman_berger"),
    Kind(
        "the normal-exponential-gamma prior",
        "b*k^(b)*(k + v)^(-1 - b)",
        {"shape": "b", **SCALE},
        "normal_exponential_gamma",
    ),
    Kind("the three-parameter beta normal prior", BETA, {"a =": "a", "b =": "b", **SCALE}),
    Kind("the Laplace prior", "exp(-v/k)/k", {"scale": "sqrt(k/2)"}, "laplace"),
    Kind(
        "the normal-gamma prior",
        "(v/k)^(a)*exp(-v/k)/v/gamma(a)",
        {"shape": "a", "variance": "a*k"},
    ),
    Kind("the Cauchy prior", "sqrt(k/v/2/pi)*exp(-k/v/2)/v", SCALE, "cauchy"),
    Kind("Student's prior", "(k/v/2)^(b)*exp(-k/v/2)/v/gamma(b)", STUDENT, "student_t"),
]
DENSITIES = [
    Kind("the Cauchy prior", "sqrt(k)/(k + v^2)/pi", SCALE, "cauchy"),
    Kind(
        "Student's prior",
        "k^(b)*(k + v^2)^(-b - 1/2)*gamma(b + 1/2)/gamma(b)/sqrt(pi)",
        STUDENT,
        "student_t",
    ),
]


class Name(NamedTuple):
    """mass × the named probability, moved to a centre, and convolved with N(0, widening)."""

    kind: Kind
    parameters: dict[str, t.Node]
    centre: t.Node
    widening: t.Node
    mass: t.Node

    @property
    def formula(self) -> t.Node | None:
        """Of the probability, as `--prior` reads it."""
        if self.kind.function is None or self.widening != t.ZERO:
            return None
        *others, scale = self.parameters.values()
        x = t.subtract(t.MU, self.centre)
        return t.call(self.kind.function, x, *others, *[scale] * (scale != t.ONE))


def name_of(law: Law) -> Name | None:
    with suppress(NotShown):
        if law.is_scale_mixture and law.ranges[0].high == t.INFINITY:
            low = law.ranges[0].low
            region = region_on([law.ranges[0]._replace(low=t.ZERO)])
            weight = t.substitute(law.weight, {V.name: t.add(V, low)})
            return next(_matches(SCALE_MIXTURES, weight, region, law.place, low), None)
        if law.is_density and law.ranges == (LINE,):
            centre = _centre(Region().form(law.weight))
            weight = t.substitute(law.weight, {"mu": t.add(V, centre)})
            return next(_matches(DENSITIES, weight, Region(), centre, t.ZERO), None)
        if law.variance != t.ZERO and not law.variance.varies and len(law.ranges) == 1:
            (centres,) = of_atoms(law._replace(variance=t.ZERO), region_on(law.ranges))
            if (name := name_of(centres)) and name.widening == t.ZERO:
                return name._replace(widening=law.variance)
    return None


def _centre(density: Form) -> t.Node:
    for atom in forms.factored(density)[1]:
        if isinstance(atom, Form) and atom.tree.varies:
            _, b, a = polynomial(atom, 2, "mu")
            return readable((-b * a.times(2) ** -1).tree, Region())
    raise NotShown("it has no quadratic factor")


def _matches(
    kinds: list[Kind], weight: t.Node, region: Region, centre: t.Node, widening: t.Node
) -> Iterator[Name]:
    guess = _parameters(region.form(weight), region, kinds is DENSITIES)
    for kind in kinds:
        density = read(kind.density, V.name, "a", "b", "k")
        if any(region.possible(guess[x]) != POSITIVE for x in t.free_names(density) - {V.name}):
            continue
        ratio = t.divide(weight, t.substitute(density, guess))
        if not (mass := readable(ratio, region)).varies:
            texts = ((name, read(text, *guess)) for name, text in kind.shown.items())
            shown = {name: readable(t.substitute(f, guess), region) for name, f in texts}
            yield Name(kind, shown, centre, widening, mass)


def _parameters(weight: Form, region: Region, squared: bool) -> dict[str, t.Node]:
    """The weight is like v^(a − 1) at 0, is like v^(−b − 1) at ∞, and has the scale k."""
    powers = {a: k for a, k in forms.factored(weight)[1].items() if forms.tree_of(a).varies}
    at_zero = at_infinity = powers.get(V, 0)
    scale = forms.ZERO
    for atom, k in powers.items():
        if isinstance(atom, Form):
            low, *_, high = polynomial(atom, 1 + squared, V.name)
            scale, at_infinity = low * high**-1, at_infinity + k
    for k, c in exponent_of(powers, region).in_powers_of(V).items():
        scale = c**-1 if k == 1 else c.times(2)
    b = -at_infinity - (t.HALF.value if squared else 1)
    return {
        "a": t.number(at_zero + 1),
        "b": t.number(b),
        "k": region.form(t.call("abs", scale.tree)).tree,
    }

"""A prior as a certificate states it: a list of components, each a weight times a measure."""

from typing import NamedTuple

from verify.kernel.expr import tree as t
from verify.kernel.expr.strict import filled
from verify.kernel.fields import Fields

MAX_COMPONENTS = 20_000


class Family(NamedTuple):
    """Probability measures. The formulas are strict text in the parameters."""

    name: str
    parameters: tuple[str, ...]
    positive: str  # the parameters must make this positive
    density: str | None  # in mu
    marginal: str  # in y, under normal noise of variance s


FAMILIES = {
    family.name: family
    for family in (
        Family("atom", ("at",), "1", None, "exp(-(y - at)^2/(2*s))/sqrt(2*pi*s)"),
        Family(
            "normal",
            ("mean", "variance"),
            "variance",
            "exp(-(mu - mean)^2/(2*variance))/sqrt(2*pi*variance)",
            "exp(-(y - mean)^2/(2*(s + variance)))/sqrt(2*pi*(s + variance))",
        ),
        Family(
            "uniform",
            ("from", "to"),
            "to - from",
            "piecewise(from <= mu and mu < to, 1/(to - from), 0)",
            "(erfc((y - to)/sqrt(2*s)) - erfc((y - from)/sqrt(2*s)))/(2*(to - from))",
        ),
        Family(
            "laplace",
            ("centre", "scale"),
            "scale",
            "exp(-abs(mu - centre)/scale)/(2*scale)",
            "(exp((centre - y)/scale)*erfc((centre - y + s/scale)/sqrt(2*s))"
            " + exp((y - centre)/scale)*erfc((y - centre + s/scale)/sqrt(2*s)))"
            "*exp(s/(2*scale^2))/(4*scale)",
        ),
    )
}


class Span(NamedTuple):
    """The open interval of a variable between two constants. An end that is None is infinite."""

    variable: str
    low: t.Node | None = None
    high: t.Node | None = None


class Named(NamedTuple):
    weight: t.Node
    family: Family
    parameters: tuple[t.Node, ...]

    def at(self, text: str) -> t.Node:
        """One of the family's formulas, at these parameters."""
        names = self.family.parameters
        return filled(text, "mu", **dict(zip(names, self.parameters, strict=True)))


class Density(NamedTuple):
    """Any other component: a formula in mu on a span, with a proof that it is not negative."""

    formula: t.Node
    span: Span
    proof: Fields


Component = Named | Density


class Over(NamedTuple):
    """The range of an integral or of a sum."""

    kind: type[t.Bound]
    variable: str
    low: t.Node
    high: t.Node

    def total(self, body: t.Node) -> t.Bound:
        return self.kind(body, self.variable, self.low, self.high)


class Mixture(NamedTuple):
    """The prior whose marginal is the total of weight·exp(ay² + by), over some ranges."""

    ranges: tuple[Over, ...]  # the outermost first
    weight: t.Node
    a: t.Node
    b: t.Node

    @property
    def marginal(self) -> t.Node:
        """At one point of the ranges."""
        exponent = t.add(t.multiply(self.a, t.Y, t.Y), t.multiply(self.b, t.Y))
        return t.multiply(self.weight, t.call("exp", exponent))

    def room(self, s: t.Node) -> t.Node:
        """1 + 2as, which is the prior's share of the variance under noise of variance s."""
        return t.add(t.multiply(t.number(2), s, self.a), t.ONE)

    @property
    def mass(self) -> t.Node:
        """At one point of the ranges, where a < 0. A prior has the mass of its marginal."""
        return filled("weight*sqrt(-pi/a)*exp(-b^2/(4*a))", weight=self.weight, a=self.a, b=self.b)


def read_prior(witness: Fields) -> list[Component]:
    return [_component(Fields(item)) for item in witness.items("prior", MAX_COMPONENTS, dict)]


def _component(fields: Fields) -> Component:
    if (family := fields.choice("family", *FAMILIES, "density")) == "density":
        ends = (fields.formula(end) if end in fields.document else None for end in ("from", "to"))
        return Density(fields.formula("formula", "mu"), Span("mu", *ends), fields.part("proof"))
    parameters = tuple(map(fields.formula, FAMILIES[family].parameters))
    return Named(fields.formula("weight"), FAMILIES[family], parameters)

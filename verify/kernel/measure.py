"""A prior as a certificate states it: a list of components, each a weight times a measure."""

from typing import NamedTuple

from verify.kernel.expr import tree as t
from verify.kernel.fields import Fields

MAX_COMPONENTS = 20_000


class Family(NamedTuple):
    """Its formulas are strict text in mu and the parameters. A named family has mass 1."""

    parameters: tuple[str, ...]
    positive: str = "1"  # the parameters must make this positive
    pieces: tuple[tuple[str | None, str | None, str], ...] = ()  # two ends, and the density between


FAMILIES = {
    "atom": Family(("at",)),
    "normal": Family(
        ("mean", "variance"),
        "variance",
        ((None, None, "exp(-(mu - mean)^2/(2*variance))/sqrt(2*pi*variance)"),),
    ),
    "uniform": Family(("from", "to"), "to - from", (("from", "to", "1/(to - from)"),)),
    "laplace": Family(
        ("centre", "scale"),
        "scale",
        (
            (None, "centre", "exp((mu - centre)/scale)/(2*scale)"),
            ("centre", None, "exp((centre - mu)/scale)/(2*scale)"),
        ),
    ),
}


class Span(NamedTuple):
    """The open interval of a variable between two constants. An end that is None is infinite."""

    variable: str
    low: t.Node | None = None
    high: t.Node | None = None

    @classmethod
    def read(cls, variable: str, fields: Fields) -> "Span":
        ends = (fields.formula(end) if end in fields.document else None for end in ("from", "to"))
        return cls(variable, *ends)


class Named(NamedTuple):
    weight: t.Node
    family: str
    parameters: tuple[t.Node, ...]


class Density(NamedTuple):
    """Any other component: a formula in mu on a span, with a proof that it is not negative."""

    formula: t.Node
    span: Span
    proof: Fields


Component = Named | Density


def read_prior(witness: Fields) -> list[Component]:
    return [_component(Fields(item)) for item in witness.items("prior", MAX_COMPONENTS, dict)]


def _component(fields: Fields) -> Component:
    if (family := fields.choice("family", *FAMILIES, "density")) == "density":
        return Density(
            fields.formula("formula", "mu"), Span.read("mu", fields), fields.part("proof")
        )
    parameters = tuple(map(fields.formula, FAMILIES[family].parameters))
    return Named(fields.formula("weight"), family, parameters)

"""The parts of a prior for counts, as a certificate lists them."""

from verify.decide.accept import Witness
from verify.kernel.counts.priors import Gamma, Mixture, Part, Product
from verify.kernel.expr import tree as t


def listed(prior: list[Part]) -> list[Witness]:
    return [{"family": type(part).__name__.lower(), **_fields(part)} for part in prior]


def _fields(part: Part) -> Witness:
    fields: Witness = part._asdict()
    if isinstance(part, Product):
        fields["factors"] = [_given(factor._asdict()) for factor in part.factors]
    if isinstance(part, Gamma):
        fields["polynomial"] = list(part.polynomial)
    if isinstance(part, Mixture):
        over, density, at, low, high = part.mixing
        ends = {name: end for name, end in (("from", low), ("to", high)) if end not in t.INFINITE}
        kind = "integral" if over is t.Integral else "sum"
        fields |= {"mixing": None, "over": kind, "density": density, "at": at, **ends}
    return _given(fields)


def _given(fields: Witness) -> Witness:
    return {name: value for name, value in fields.items() if value is not None}

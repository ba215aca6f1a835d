"""A prior that is an integral or an infinite sum, in words, from the mixtures that were checked."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from flint import arb

from verify.explain.laws import LINE, Law, apart, laws_of
from verify.explain.named_priors import Name, name_of
from verify.explain.prior import Prior, Words, approximately, constant_in_words, series
from verify.explain.subjects import LONGEST_FORMULA
from verify.formula.latex import to_latex
from verify.formula.text import shorten, to_text
from verify.formula.tidying import readable
from verify.kernel.allowance import Allowance, TooMuchWork
from verify.kernel.balls import precision
from verify.kernel.checks.sign.region import Region
from verify.kernel.expr import tree as t
from verify.kernel.expr.real import enclose
from verify.kernel.measure import Density, Named, Over
from verify.kernel.work import metered

if TYPE_CHECKING:
    from verify.kernel.checks.mixture.check import TheMixture

QUADRATURE = 300_000  # the work that the masses of the parts may take
ATOMS_LISTED = 20  # of a series, on each side of its first


class Finite(NamedTuple):
    """A probability that is a finite mixture of named components."""

    prior: Prior
    atoms: list[tuple[t.Node, t.Node]]  # places and weights
    densities: list[t.Node]


Shape = Law | Name | Finite


class Part(NamedTuple):
    """weight × a shape, whose own mass is 1 if it has a name."""

    weight: t.Node
    shape: Shape
    formula: t.Node  # of the shape

    @property
    def mass(self) -> t.Node:
        return t.multiply(self.weight, self.shape.mass if isinstance(self.shape, Law) else t.ONE)


@precision(128)
def prior_of(found: "TheMixture", sigma: t.Node) -> Prior:
    verdict, mixtures, rest, multiple = found
    s = t.power(sigma, t.number(2))
    laws = [_of_density(part, multiple) for part in rest if isinstance(part, Density)]
    laws += [law for mixture in mixtures for law in laws_of(mixture, s, verdict == "bayes")]
    parts = list(map(_part, laws))
    if named := [part for part in rest if isinstance(part, Named)]:
        parts.insert(0, _of_named(named, multiple))
    normalised = verdict == "bayes" and not any(isinstance(part.shape, Law) for part in parts)
    divisor = t.add(*(part.weight for part in parts)) if normalised else parts[0].weight
    parts = [p._replace(weight=readable(t.divide(p.weight, divisor), Region())) for p in parts]

    whole = t.add(*(t.multiply(part.weight, part.formula) for part in parts))
    atoms = [(float(enclose(x)), enclose(w)) for part in parts for x, w in _atoms(part)]
    density = [t.multiply(part.weight, f) for part in parts for f in _density(part)]
    indices = [p.shape.ranges for p in parts if isinstance(p.shape, Law) and p.shape.is_atomic]
    kinds = [{over.kind for over in ranges} for ranges in indices]
    is_known = bool(density) and not any(t.Integral in kind for kind in kinds)  # the law of sin t
    marks = [x for part in parts for x in _landmarks(part)]
    return Prior(
        *_in_words(parts, verdict == "bayes"),
        formula=to_text(whole),
        atoms=tuple(x for x, _ in atoms),
        weights=tuple(float(weight) for _, weight in atoms),
        log_weights=tuple(float(weight.log()) for _, weight in atoms),
        density=to_text(t.add(*density)) if is_known else None,
        normalised=normalised,
        span=(min(marks), max(marks)),
        more_atoms={t.Summation} in kinds,
    )


def _part(law: Law) -> Part:
    if (name := name_of(law)) is not None:
        probability = law._replace(weight=readable(t.divide(law.weight, name.mass), Region()))
        return Part(name.mass, name, name.formula or probability.formula)
    weight, shape = apart(law)
    return Part(weight, shape, shape.formula)


def _of_density(part: Density, multiple: t.Node) -> Law:
    span = LINE._replace(low=part.span.low or LINE.low, high=part.span.high or LINE.high)
    return Law((span,), t.multiply(multiple, part.formula))


def _of_named(named: list[Named], multiple: t.Node) -> Part:
    mass = t.add(*(part.weight for part in named))
    shares = [(part, readable(t.divide(part.weight, mass), Region())) for part in named]
    atoms = [(part.parameters[0], w) for part, w in shares if part.family.density is None]
    densities = [t.multiply(w, p.at(p.family.density)) for p, w in shares if p.family.density]
    masses = (t.multiply(w, t.call("atom", t.subtract(t.MU, x))) for x, w in atoms)
    shape = Finite(Prior.of(named), atoms, densities)
    return Part(t.multiply(multiple, mass), shape, t.add(*masses, *densities))


def _atoms(part: Part) -> Iterator[tuple[t.Node, t.Node]]:
    """Places and weights. A single series gives its first few."""
    shape = part.shape
    if isinstance(shape, Finite):
        yield from ((x, t.multiply(part.weight, w)) for x, w in shape.atoms)
    elif isinstance(shape, Law) and shape.is_atomic:
        for at in _first_terms(shape.ranges):
            yield (
                t.substitute(shape.place, at),
                t.multiply(part.weight, t.substitute(shape.weight, at)),
            )


def _first_terms(ranges: tuple[Over, ...]) -> list[dict[str, t.Node]]:
    if len(ranges) != 1 or ranges[0].kind is not t.Summation:
        return [] if ranges else [{}]
    ((_, name, low, high),) = ranges
    start = next((end for end in (low, high) if end not in t.INFINITE), t.ZERO)
    steps = range(-ATOMS_LISTED * (low in t.INFINITE), 1 + ATOMS_LISTED * (high in t.INFINITE))
    return [{name: t.add(start, t.number(k))} for k in steps]


def _density(part: Part) -> list[t.Node]:
    if isinstance(shape := part.shape, Finite):
        return shape.densities
    is_atomic = isinstance(shape, Law) and shape.is_atomic
    return [] if is_atomic else [part.formula]


def _landmarks(part: Part) -> list[float]:
    if isinstance(shape := part.shape, Finite):
        return list(shape.prior.span)
    if isinstance(shape, Name):
        return [float(enclose(shape.centre))]
    places = shape.ranges[0][2:] if shape.is_density else [shape.place]
    return [float(enclose(x)) for x in places if x not in t.INFINITE and not x.varies] or [0.0]


def _in_words(parts: list[Part], proper: bool) -> Words:
    if len(parts) == 1:
        return _of_shape(parts[0].shape, "proportional to ")
    if proper and (shares := _shares(parts)):
        shapes = [_bracketed(part.shape, "proportional to ") for part in parts]
        text = "; ".join(f"{a[0]}, with weight {w[0]}" for a, w in zip(shapes, shares, strict=True))
    else:
        pairs = ((constant_in_words(p.weight)[0], _bracketed(p.shape, "")[0]) for p in parts)
        text = "; plus ".join(words if w == "1" else f"{w} times {words}" for w, words in pairs)
        text += "; all up to a constant factor"
    terms = ((p.weight, _of_shape(p.shape, "")[1]) for p in parts)
    latex = (f if w == t.ONE else rf"{constant_in_words(w)[1]} \left[{f}\right]" for w, f in terms)
    return text, " + ".join(latex)


def _shares(parts: list[Part]) -> list[Words] | None:
    """Each part's share of the mass: exactly if all have names, or else if quadrature is quick."""
    if not any(isinstance(part.shape, Law) for part in parts):
        return [constant_in_words(part.weight) for part in parts]
    masses = _enclosed(tuple(part.mass for part in parts))
    if masses and all(mass.rel_accuracy_bits() > 24 for mass in masses):
        return [approximately(mass / sum(masses)) for mass in masses]
    return None


@lru_cache(maxsize=1)  # the reason asks, and then the answer
def _enclosed(masses: tuple[t.Node, ...]) -> list[arb]:
    with suppress(TooMuchWork), metered(Allowance(QUADRATURE)):
        return [enclose(mass, bits=48) for mass in masses]
    return []


def _bracketed(shape: Shape, proportional: str) -> Words:
    text, latex = _of_shape(shape, proportional)
    return f"({text})" if isinstance(shape, Finite) and "weight" in text else text, latex


def _of_shape(shape: Shape, proportional: str) -> Words:
    if isinstance(shape, Finite):
        return shape.prior.text, shape.prior.latex
    if isinstance(shape, Name):
        return _of_name(shape)
    weight, place, variance = map(_written, shape[1:])
    where, measure = series(list(map(_of_range, shape.ranges)) or [""]), _typeset(shape)
    if shape.is_density:
        on = f" for {where}" * (shape.ranges != (LINE,))
        return f"the density {proportional}{weight}{on}", measure
    if not shape.ranges:
        return f"a point mass at {place}" if variance == "0" else f"N({place}, {variance})", measure
    noun = "weights" if all(over.kind is t.Summation for over in shape.ranges) else "density"
    if variance == "0" and noun == "density":
        return f"the law of {place}, where {where} has density {proportional}{weight}", measure
    if variance == "0":
        return f"atoms at {place} for {where}, with {noun} {proportional}{weight}", measure
    return f"N({place}, {variance}) mixed over {where}, with {noun} {proportional}{weight}", measure


def _written(f: t.Node) -> str:
    return shorten(re.sub(r"gamma\(([nkj]) \+ 1\)", r"\1!", to_text(f)), LONGEST_FORMULA)


def _of_name(name: Name) -> Words:
    given = {"centre": name.centre} if name.centre != t.ZERO else {}
    pairs = [(word, constant_in_words(x)) for word, x in (given | name.parameters).items()]
    text = f"{name.kind.title} with {series([f'{word} {x[0]}' for word, x in pairs])}"
    title = name.kind.title.removeprefix("the ").removesuffix(" prior").replace("–", "--")
    listed = ", ".join(rf"\text{{{word} }} {x[1]}" for word, x in pairs)
    latex = rf"\text{{{title}}}\left({listed}\right)"
    if name.widening == t.ZERO:
        return text, latex
    variance = constant_in_words(name.widening)
    return (
        f"{text}, convolved with N(0, {variance[0]})",
        rf"{latex} * N\left(0, {variance[1]}\right)",
    )


def _of_range(over: Over) -> str:
    kind, x, low, high = over
    if kind is t.Summation and {low, high} <= t.INFINITE.keys():
        return f"every whole {x}"
    if kind is t.Summation and (high in t.INFINITE or low in t.INFINITE):
        start, step = (low, 1) if high in t.INFINITE else (high, -1)
        first = (to_text(t.add(start, t.number(step * k))) for k in range(3))
        return f"{x} = {', '.join(first)}, ..."
    if low in t.INFINITE:
        return f"every {x}" if high in t.INFINITE else f"{x} < {to_text(high)}"
    relation = "<" if kind is t.Integral else "≤"
    between = f"{to_text(low)} {relation} {x} {relation} {to_text(high)}"
    return f"{x} > {to_text(low)}" if high in t.INFINITE else between


def _typeset(law: Law) -> str:
    if law.is_density:
        return rf"\left({to_latex(law.formula)}\right) d\mu"
    weight, place, variance = map(to_latex, law[1:])
    weight = rf"\left({weight}\right)" if isinstance(law.weight, t.Sum) else weight
    part = (
        rf"\delta_{{{place}}}" if law.variance == t.ZERO else rf"N\left({place}, {variance}\right)"
    )
    latex = rf"{weight} \, {part}"
    for kind, x, *ends in reversed(law.ranges):
        low, high = (
            {1: r"\infty", -1: r"-\infty"}.get(t.INFINITE.get(e, 0)) or to_latex(e) for e in ends
        )
        if kind is t.Integral:
            latex = rf"\int_{{{low}}}^{{{high}}} {latex} \, d{x}"
        else:
            latex = rf"\sum_{{{x} = {low}}}^{{{high}}} {latex}"
    return latex

"""A prior for counts in the words of a statistician, from what the kernel has found."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from verify.errors import BadInput, NotShown
from verify.explain.gauss_atoms import gauss_atoms
from verify.explain.prior import MOST_LISTED, Prior, constant_in_words
from verify.formula.latex import to_latex
from verify.formula.text import shorten, to_text
from verify.formula.typesetting import words_to_latex
from verify.kernel.balls import fraction, precision
from verify.kernel.checks.sign.region import Region
from verify.kernel.counts.exact import Counts
from verify.kernel.counts.mixing import T
from verify.kernel.counts.priors import Atom, Beta, Gamma, Mixture, Part, Product, compare
from verify.kernel.expr import tree as t
from verify.kernel.expr.real import enclose
from verify.kernel.expr.strict import filled
from verify.kernel.measure import FAMILIES, Named
from verify.kernel.noise import CountNoise


class Piece(NamedTuple):
    """A part of a prior is `size` times the measure that the words name."""

    words: str
    size: t.Node
    density: t.Node | None = None
    is_law: bool = False  # whether that measure is a probability
    reach: float = 1.0  # where most of it has ended


@dataclass(frozen=True)
class CountPrior(Prior):
    """A density is meant only at the possible means. `unique` is None if that is not known."""

    unique: bool | None = field(default=None, repr=False)

    @property
    def lead(self) -> str:
        return super().lead if self.unique else super().lead.replace("he prior", "he prior found")

    @classmethod
    def found(cls, finding: Any, noise: CountNoise) -> "CountPrior":
        unique = getattr(finding, "unique", None)
        if hasattr(finding, "prior"):
            return cls.of_parts(finding.prior, noise, unique)
        atoms = gauss_atoms(finding.moments, finding.nodes, finding.at_one)
        return replace(cls.of_parts(list(atoms), noise, unique), formula=None)

    @classmethod
    @precision(128)
    def of_parts(cls, parts: list[Part], noise: CountNoise, unique: bool | None) -> "CountPrior":
        atoms = [part for part in parts if isinstance(part, Atom)]
        if len(atoms) == len(parts):
            named = [Named(atom.weight, FAMILIES["atom"], (atom.at,)) for atom in atoms]
            plain = Prior.of(named)
            return cls(**{**vars(plain), "unique": unique})
        pieces = [_piece(part) for part in (*atoms, *(p for p in parts if p not in atoms))]
        normalised = all(piece.is_law for piece in pieces)
        unit = t.add(*(piece.size for piece in pieces)) if normalised else pieces[-1].size
        shares = [_tidy(t.divide(piece.size, unit)) for piece in pieces] if parts[1:] else [t.ONE]
        text = "; ".join(
            piece.words + f" with weight {_constant(share)}" * (len(parts) > 1)
            for piece, share in zip(pieces[:MOST_LISTED], shares, strict=False)
        )
        if len(parts) > MOST_LISTED:
            text += f"; and {len(parts) - MOST_LISTED:,} more parts"
        terms = [
            p.density and t.multiply(w, p.density) for p, w in zip(pieces, shares, strict=True)
        ]
        whole = density = None
        if None not in terms:
            whole, density = t.add(*terms), t.add(*terms[len(atoms) :])  # type: ignore[arg-type]
        weights = [enclose(share) for share in shares[: len(atoms)]]
        return cls(
            text=text if normalised or not parts[1:] else f"{text}; all up to a constant factor",
            latex=_latex(text, shares, atoms, density),
            formula=to_text(whole) if whole else None,
            atoms=tuple(float(enclose(atom.at)) for atom in atoms),
            weights=tuple(map(float, weights)),
            log_weights=tuple(float(weight.log()) for weight in weights),
            density=to_text(density) if density else None,
            normalised=normalised,
            span=(0.0, 1.0 if noise.trials else max(piece.reach for piece in pieces)),
            unique=unique,
        )


def _latex(text: str, shares: Sequence[t.Node], atoms: list[Atom], density: t.Node | None) -> str:
    if density is None or len(to_text(density)) > 400:
        return rf"\parbox{{0.8\linewidth}}{{{words_to_latex(text)}}}"
    masses = (
        rf"{constant_in_words(_tidy(share))[1]} \, \delta_{{{to_latex(atom.at)}}} + "
        for share, atom in zip(shares, atoms, strict=False)
    )
    body = rf"\left[{to_latex(density)}\right]" if isinstance(density, t.Sum) else to_latex(density)
    return rf"{''.join(masses)}{body} \, d\mu"


def _tidy(constant: t.Node) -> t.Node:
    """The constant as a number, if algebra shows it to be one; or else as short as it comes."""
    with suppress(NotShown, BadInput):
        if (value := Counts().at(constant, 0).rational) is not None:
            return t.number(fraction(value))
        return min(constant, Region().form(constant).tree, key=lambda tree: tree.size)
    return constant


def _constant(tree: t.Node) -> str:
    return constant_in_words(_tidy(tree))[0]


def _power(base: t.Node, exponent: t.Node) -> t.Node:
    exponent = _tidy(exponent)
    return t.ONE if exponent == t.ZERO else base if exponent == t.ONE else t.power(base, exponent)


def _piece(part: Part) -> Piece:
    match part:
        case Atom(weight, at):
            mass = t.call("atom", t.subtract(t.MU, at))
            return Piece(f"a point mass at {_constant(at)}", weight, mass, True, float(enclose(at)))
        case Beta(weight, a, b):
            area = _tidy(filled("gamma(a)*gamma(b)/gamma(a + b)", a=a, b=b))
            sides = (t.MU, a), (t.Sum((t.ONE, t.negate(t.MU))), b)
            powers = (_power(side, t.subtract(p, t.ONE)) for side, p in sides)
            name = f"Beta({_constant(a)}, {_constant(b)})".replace(
                "Beta(1, 1)", "uniform on [0, 1]"
            )
            return Piece(name, t.multiply(weight, area), t.divide(t.multiply(*powers), area), True)
        case Gamma():
            return _gamma(part)
        case Product():
            return _product(part)
    return _mixture(part)


def _gamma(part: Gamma) -> Piece:
    weight, shape, scale, polynomial = part
    rate = _tidy(t.subtract(t.divide(t.ONE, scale), t.ONE))
    scaled = [
        _tidy(t.divide(t.number(c), t.power(scale, t.number(j)))) for j, c in enumerate(polynomial)
    ]
    terms = (t.multiply(c, _power(t.MU, t.number(j))) for j, c in enumerate(scaled) if c != t.ZERO)
    decay = t.call("exp", t.multiply(t.negate(rate), t.MU)) if rate != t.ZERO else t.ONE
    density = t.multiply(t.add(*terms), _power(t.MU, t.subtract(shape, t.ONE)), decay)
    size = t.divide(weight, t.power(scale, shape))
    if compare(rate) <= 0:
        words = (
            "the flat prior"
            if density == t.ONE
            else f"the density {shorten(to_text(density), 400)}"
        )
        return Piece(words, size, density, reach=10.0)
    moments = (
        filled("c*gamma(a)/r^(a)", c=c, a=t.add(shape, t.number(j)), r=rate)
        for j, c in enumerate(scaled)
    )
    area = _tidy(t.add(*moments))
    density = t.divide(density, area)
    words = f"gamma with shape {_constant(shape)} and rate {_constant(rate)}"
    if len(polynomial) > 1:
        words = f"the density {shorten(to_text(density), 400)}"
    a = enclose(shape) + len(polynomial) - 1
    return Piece(
        words, t.multiply(size, area), density, True, float((a + 4 * a.sqrt()) / enclose(rate))
    )


def _product(part: Product) -> Piece:
    laws = []
    for a, b, power in part.factors:
        law = (
            f"Beta({_constant(a)}, {_constant(t.subtract(b, a))})"
            if b
            else f"Gamma({_constant(a)}, 1)"
        )
        raised = f"a variable whose moments are those of {law} to the power {_constant(power)}"
        laws.append(law if _tidy(power) == t.ONE else raised)
    if compare(part.spread, t.ONE):
        variance = _constant(t.multiply(t.number(2), t.call("log", part.spread)))
        laws.append(f"the exponential of N(0, {variance})")
    law = f"a product of independent variables ({'; '.join(laws)})" if laws[1:] else laws[0]
    scale = f", scaled by {_constant(part.scale)}" if compare(part.scale, t.ONE) else ""
    at_zero = (t.power(t.call("gamma", a), p) for a, _, p in part.factors)
    below = (t.power(t.call("gamma", b), p) for _, b, p in part.factors if b)
    size = t.divide(t.multiply(part.weight, *at_zero), t.multiply(*below))
    return Piece(f"exp(μ) times the law of {law}{scale}", size)


def _mixture(part: Mixture) -> Piece:
    over, _, at, low, high = mixing = part.mixing
    at = t.multiply(part.scale, at)
    span = f"for {'whole ' * (over is t.Summation)}t from {to_text(low)} to {to_text(high)}"
    if part.shape:
        law = f"exp(μ) times gamma laws of shape {_constant(part.shape)} and scale {to_text(at)}"
        size = t.multiply(part.weight, t.call("gamma", part.shape))
        return Piece(f"a mixture of {law}, with weights {to_text(mixing.weight)} {span}", size)
    weight = mixing.merged(t.call("exp", at)).body
    if at != T or over is t.Summation:
        return Piece(f"mass {shorten(to_text(weight), 400)} at {to_text(at)}, {span}", part.weight)
    density = t.substitute(weight, {T.name: t.MU})
    words = f"the density {shorten(to_text(density), 400)} from {to_text(low)} to {to_text(high)}"
    tests = [t.Comparison(low, "<=", t.MU)] * (low != t.ZERO)
    tests += [t.Comparison(t.MU, "<", high)] * (bounded := high not in t.INFINITE)
    if tests:
        inside = t.Logic("and", tuple(tests)) if tests[1:] else tests[0]
        density = t.Piecewise((inside,), (density, t.ZERO))
    return Piece(
        words,
        part.weight,
        density,
        reach=float(enclose(high if bounded else low)) + 10 * (not bounded),
    )

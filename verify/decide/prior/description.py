"""A non-negative measure in the words of a statistician, normalised where it is proper."""

from contextlib import suppress
from dataclasses import dataclass, replace

from flint import arb

from verify.decide.answer import LONGEST_TYPESET, MOST_LISTED, Prior, series
from verify.decide.prior.interval import Interval, by_value, cells
from verify.decide.prior.mass import integral
from verify.decide.prior.spelling import spell, spell_over, spell_terms
from verify.errors import BadInput, NotShown
from verify.explain.typesetting import plain_to_latex
from verify.formula.latex import to_latex
from verify.formula.numbers import show
from verify.formula.text import shorten, to_text
from verify.kernel.balls import precision
from verify.kernel.expr import calculus
from verify.kernel.expr import tree as t
from verify.kernel.expr.exact.comparison import is_zero, lowest_terms, sign
from verify.kernel.expr.exact.division import denominators, quotient, reciprocal
from verify.kernel.expr.exact.functions import exp, power, substitute
from verify.kernel.expr.exact.heat import Measure, Term, collect
from verify.kernel.expr.exact.ring import HALF, ONE, PI, Sum, total
from verify.kernel.expr.exact.values import approximately, ball

LONGEST_EXACT = 24  # characters of a constant; a longer one is rounded

FAMILIES = {
    "atom": ("a point mass at {}", r"\delta_{{{}}}"),
    "normal": ("N({}, {})", r"N\left({}, {}\right)"),
    "uniform": ("uniform on [{}, {}]", r"U\left[{}, {}\right]"),
    "Laplace": (
        "Laplace with centre {} and scale {}",
        r"\operatorname{{Laplace}}\left({}, {}\right)",
    ),
}


@dataclass(frozen=True)
class _Component:
    family: str
    parameters: tuple[Sum, ...]
    weight: Sum


def describe(measure: Measure, marginal: Sum, proper: bool) -> Prior:
    """`marginal` is the convolution of the measure with the noise."""
    atoms = [_Component("atom", (location,), weight) for location, weight in measure.atoms]
    atoms = sorted((atom for atom in atoms if sign(atom.weight)), key=_place)
    named = _named(measure) if proper else None
    mass = None if named is None else total(part.weight for part in atoms + named)
    if proper and mass is None:
        with suppress(NotShown):
            mass = integral(marginal)
    scale = _Scale(_first_height(measure) if mass is None else mass)
    density = None
    with suppress(BadInput):  # a number in it is past the grammar's limit
        density = scale.density(measure)
        density = density and calculus.substitute(density, {"y": t.MU})
    if named is not None or not (measure.smooth.terms or measure.steps):
        parts = atoms + (named or [])
        text, typeset = _name(parts[0]) if len(parts) == 1 else _listed(parts, scale)
    else:
        text, typeset = _with_density(atoms, density, scale, normalised=mass is not None)
    return Prior(
        text,
        typeset,
        tuple(float(approximately(atom.parameters[0])) for atom in atoms),
        tuple(float(scale.share(atom.weight)) for atom in atoms),
        None if density is None else to_text(density),
        normalised=mass is not None,
        span=_span(measure),
    )


def _span(measure: Measure) -> tuple[float, float]:
    """From the first to the last of the atoms, the steps, and the bulk of each Gaussian term."""
    marks = [ball(place, 64).real for place, _ in measure.atoms + measure.steps]
    for term in collect(measure.smooth):
        a, b = ball(term.a, 64).real, ball(term.b, 64).real
        if a < 0:
            marks += [-b / (2 * a) + k * (-a).rsqrt() for k in (-2, 2)]
    return min(map(float, marks), default=0.0), max(map(float, marks), default=0.0)


class _Scale:
    """Division by the total mass."""

    def __init__(self, mass: Sum) -> None:
        self.mass = _tidy(mass)
        self.size = approximately(mass, 80)

    def share(self, weight: Sum) -> arb:
        with precision(80):
            return approximately(weight, 80) / self.size

    def written(self, weight: Sum) -> tuple[str, str]:
        short = len(self.mass.terms) <= MOST_LISTED
        exact = quotient(_tidy(weight), self.mass) if short else None
        return _rounded(self.share(weight)) if exact is None else _written(exact)

    def density(self, measure: Measure) -> t.Node | None:
        """The density as a shape whose first term is plain, over a constant."""
        if not (pieces := [(interval, f) for interval, f in cells(measure) if not is_zero(f)]):
            return None
        unit = reciprocal(_first_height(measure))
        values = [spell_over(spell_terms(f * unit), _tidy(self.mass * unit)) for _, f in pieces]
        if not measure.steps:
            return values[0]
        conditions = tuple(_condition(interval) for interval, _ in pieces)
        if len(pieces) > len(measure.steps):
            return t.Piecewise(conditions[:-1], tuple(values))
        return t.Piecewise(conditions, (*values, t.ZERO))


def _tidy(constant: Sum) -> Sum:
    """In lowest terms, unless its common denominator would be long."""
    return lowest_terms(constant) if len(denominators(constant)) <= 3 else constant


def _condition(interval: Interval) -> t.Node:
    above = [] if interval.low is None else [t.Comparison(spell(interval.low), "<=", t.Y)]
    below = [] if interval.high is None else [t.Comparison(t.Y, "<", spell(interval.high))]
    return t.Logic("and", (*above, *below)) if above and below else (above + below)[0]


def _first_height(measure: Measure) -> Sum:
    """A positive factor to take out of the density: the size of its first or its largest term."""
    terms = [term for _, f in cells(measure) for term in collect(f) if not term.is_wave]
    heights = [_height(term) for term in terms[:MOST_LISTED]]
    plain = [h * sign(h) for h in heights if len(h.terms) == 1]
    return max(plain, key=by_value, default=ONE)


def _height(term: Term) -> Sum:
    if not term.a.terms:
        return term.polynomial[-1]
    return term.polynomial[-1] * exp(-term.b * term.b * reciprocal(term.a) * HALF * HALF)


def _is_plain(term: Term) -> bool:
    """Whether it is a positive multiple of a real exponential."""
    simple = len(term.polynomial) == 1 and term.edge is None and not term.is_wave
    return simple and sign(term.polynomial[0]) > 0


def _named(measure: Measure) -> list[_Component] | None:
    """A proper density as a mixture of normal, uniform and Laplace ones, if it plainly is one."""
    found, rest = [], []
    for term in collect(measure.smooth):
        if _is_plain(term) and sign(term.a) < 0:
            variance = reciprocal(term.a) * -HALF
            mean = term.b * variance
            size = exp(term.b * mean * HALF) * power(PI * variance * 2, HALF)
            found.append(_Component("normal", (mean, variance), term.polynomial[0] * size))
        else:
            rest.append(term.whole())
    left = replace(measure, smooth=total(rest))
    for tail in collect(left.smooth):
        for centre, step in left.steps:
            if _is_plain(tail) and not tail.a.terms and sign(tail.b) < 0:
                height = substitute(tail.whole(), centre)
                mirror = replace(tail, polynomial=(height * exp(tail.b * centre),), b=-tail.b)
                if all(part in collect(step) for part in (mirror, *collect(-tail.whole()))):
                    width = -reciprocal(tail.b)
                    found.append(_Component("Laplace", (centre, width), height * width * 2))
                    steps = dict(left.steps) | {centre: step - mirror.whole() + tail.whole()}
                    left = Measure((), left.smooth - tail.whole(), tuple(steps.items()))
    left = replace(left, steps=tuple(step for step in left.steps if step[1].terms))
    for interval, f in cells(left):
        if is_zero(f):
            continue
        if f.varies or interval.low is None or interval.high is None or sign(f) < 0:
            return None
        found.append(
            _Component("uniform", tuple(interval.ends), f * (interval.high - interval.low))
        )
    return sorted(found, key=_place)


def _listed(parts: list[_Component], scale: _Scale) -> tuple[str, str]:
    families = dict.fromkeys(part.family for part in parts)
    if len(parts) > MOST_LISTED:
        counts = {f: sum(part.family == f for part in parts) for f in families}
        kinds = [
            f"{n:,} {f if f == 'atom' else f + ' component'}{'s' * (n > 1)}"
            for f, n in counts.items()
        ]
        ends = [min(parts, key=_place), max(parts, key=_place)]
        low, high = (show(_place(part)) for part in ends)
        text = f"a mixture of {series(kinds)}, placed from {low} to {high}"
        return text, rf"\text{{{text}}}"
    weights, names = [scale.written(part.weight) for part in parts], [_name(part) for part in parts]
    typeset = " + ".join(rf"{w[1]} \, {name[1]}" for w, name in zip(weights, names, strict=True))
    if list(families) == ["atom"] and len(parts) > 1:
        places = series([_written(part.parameters[0])[0] for part in parts])
        return f"atoms at {places}, with weights {series([w[0] for w in weights])}", typeset
    each = [f"{name[0]} with weight {w[0]}" for w, name in zip(weights, names, strict=True)]
    return "; ".join(each), typeset


def _with_density(
    atoms: list[_Component], density: t.Node | None, scale: _Scale, normalised: bool
) -> tuple[str, str]:
    formula = "" if density is None else to_text(density)
    if formula == "1" and not atoms:
        return "the flat prior", r"1 \, d\mu"
    text, typeset = "a density too long to print", r"\text{a density too long to print}"
    if formula:
        text = f"the density {shorten(formula, LONGEST_TYPESET)}"
    if density is not None and len(formula) <= LONGEST_TYPESET:
        latex = to_latex(density)
        typeset = (rf"\left[{latex}\right]" if isinstance(density, t.Sum) else latex) + r" \, d\mu"
    if atoms:
        listed = _listed(atoms, scale)
        text, typeset = f"{listed[0]}, plus {text}", f"{listed[1]} + {typeset}"
    return text if normalised else f"{text}, up to a constant factor", typeset


def _place(part: _Component) -> arb:
    return approximately(part.parameters[0], 200).mid()


def _name(part: _Component) -> tuple[str, str]:
    texts, typeset = zip(*map(_written, part.parameters), strict=True)
    words, symbols = FAMILIES[part.family]
    return words.format(*texts), symbols.format(*typeset)


def _written(constant: Sum) -> tuple[str, str]:
    """A constant as text and as LaTeX: exact if that is short, and otherwise marked as rounded."""
    with suppress(BadInput):
        tree = spell(_tidy(constant))
        if len(text := to_text(tree)) <= LONGEST_EXACT:
            return text, to_latex(tree)
    return _rounded(approximately(constant))


def _rounded(value: arb) -> tuple[str, str]:
    return f"≈{show(value)}", plain_to_latex(show(value))

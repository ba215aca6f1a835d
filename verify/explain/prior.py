"""A prior in the words of a statistician, from the components that a certificate states."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import isfinite
from typing import TYPE_CHECKING, Any

from flint import arb

from verify.explain.subjects import LONGEST_FORMULA, NOUNS, described, on_a_blackboard
from verify.formula.latex import to_latex
from verify.formula.numbers import show
from verify.formula.text import shorten, to_text
from verify.formula.typesetting import plain_to_latex
from verify.formula.wording import Text, joined, maths, say
from verify.kernel.balls import precision
from verify.kernel.expr import tree as t
from verify.kernel.expr.real import enclose
from verify.kernel.measure import Component, Density, Named
from verify.kernel.subject import Subject
from verify.kernel.tabulated import Tabulated

if TYPE_CHECKING:
    from verify.kernel.checks.mixture.check import TheMixture
    from verify.kernel.checks.prior.check import ThePrior

MOST_LISTED = 8  # components; a longer mixture is summed up
LONGEST_CONSTANT, LONGEST_DENSITY = 24, 160  # characters; in a longer one, numbers are rounded

PAIR = r"\left({}, {}\right)"
NAMES = {
    "atom": ("a point mass at {}", r"\delta_{{{}}}"),
    "normal": ("N({}, {})", "N" + PAIR),
    "uniform": ("uniform on [{}, {}]", r"U\left[{}, {}\right]"),
    "laplace": ("Laplace with centre {} and scale {}", r"\operatorname{{Laplace}}" + PAIR),
}

Words = tuple[str, str]  # as text, and as LaTeX


@dataclass(frozen=True)
class Prior:
    """Atoms with their weights, as floats, and an exact formula in mu for the density of the rest.

    They add up to a probability if `normalised`; if not, they are right up to one common factor.
    `formula` is the whole prior exactly, as `--prior` reads it.
    """

    text: str
    latex: str = field(repr=False)
    formula: str | None = field(repr=False)
    atoms: tuple[float, ...] = field(repr=False)
    weights: tuple[float, ...] = field(repr=False)
    log_weights: tuple[float, ...] = field(repr=False)  # these hold a weight that underflows
    density: str | None = field(repr=False)
    normalised: bool = field(repr=False)
    span: tuple[float, float] = field(repr=False)  # where it has its features
    more_atoms: bool = field(default=False, repr=False)  # infinitely many, beyond those listed

    @classmethod
    @precision(128)
    def of(
        cls, parts: Sequence[Component], mass: t.Node | None = None, exact: bool = True
    ) -> "Prior":
        """With no `mass`, that of named components is the sum of their weights."""
        named, rest, mass = _arranged(parts, mass)
        atoms = [part for part in named if part.family.density is None]
        size = _value(mass or t.ONE)
        shares = [_value(part.weight) / size for part in atoms]

        terms = [t.multiply(p.weight, p.at(p.family.density)) for p in named if p.family.density]
        density = t.add(*terms, rest or t.ZERO) if terms or rest else None
        masses = (
            t.multiply(p.weight, t.call("atom", t.subtract(t.MU, *p.parameters))) for p in atoms
        )
        whole = t.add(*masses, density or t.ZERO)
        if mass and len(to_text(mass)) <= LONGEST_DENSITY:
            whole = t.divide(whole, mass)
        marks = [float(x) for part in parts for x in _landmarks(part)] or [0.0]
        return cls(
            *_in_words(named, rest, mass),
            formula=to_text(whole) if exact else None,
            atoms=tuple(float(_place(part)) for part in atoms),
            weights=tuple(map(float, shares)),
            log_weights=tuple(float(share.log()) for share in shares),
            density=to_text(t.divide(density, mass or t.ONE)) if density else None,
            normalised=mass is not None,
            span=(min(marks), max(marks)),
        )

    def __str__(self) -> str:
        return self.text

    @property
    def typeset(self) -> Text:
        return maths(on_a_blackboard(self.text), lambda: self.latex)

    @property
    def lead(self) -> str:
        """The words before `latex`, which has no mark for a rounded number."""
        return "With its numbers rounded, the prior is" if "≈" in self.text else "The prior is"

    def as_json(self) -> dict[str, Any]:
        numbers = {
            name: [x if isfinite(x) else None for x in getattr(self, name)]
            for name in ("atoms", "weights", "log_weights")
        }
        more = {"more_atoms": True} if self.more_atoms else {}
        return {**numbers, **more, "density": self.density, "normalised": self.normalised}


def prior_in(subject: Subject | Tabulated, found: Any) -> Prior:
    """The prior in a check's finding. Only the `prior` test knows a mass, or rounds a prior."""
    if hasattr(found, "mixtures"):
        from verify.explain.mixture import prior_of

        return prior_of(found, subject.noise.tree)
    return Prior.of(found.prior, getattr(found, "mass", None), getattr(found, "exact", True))


def argument(subject: Subject, found: "ThePrior | TheMixture") -> str:
    up_to = {"density": ", up to a constant factor", "log-density": ", up to an added constant"}
    gives = described(subject), up_to.get(subject.kind, "")
    sentences: list[str] = [say("The prior is non-negative, and gives exactly {}{}.", *gives)]
    if any(isinstance(n, t.Comparison) or _is_sign(n) for n in t.nodes(subject.tree)):
        sentences.append("The formula's values at isolated points do not count.")
    if found.verdict == "bayes":
        sentences.append("Its mass is finite, and no other prior does the same.")
    else:
        noun = NOUNS[subject.kind]
        sentences.append(f"Its mass is infinite, and no proper prior gives the same {noun}.")
    if hasattr(found, "mixtures"):
        return joined(" ", [*sentences, naming(prior_in(subject, found).text)])
    return joined(" ", [*sentences, naming(_in_words(*_arranged(found.prior, found.mass))[0])])


def naming(text: str) -> str:
    return f"The prior is {text}."


def _is_sign(node: t.Node) -> bool:
    return isinstance(node, t.Call) and node.name == "sign"


def _arranged(
    parts: Sequence[Component], mass: t.Node | None
) -> tuple[list[Named], t.Node | None, t.Node | None]:
    """The named components, atoms first; the density of the others; and the mass."""
    named = [part for part in parts if isinstance(part, Named)]
    named.sort(key=lambda part: (part.family.density is not None, _place(part).mid()))
    if others := [part for part in parts if isinstance(part, Density)]:
        return named, _piecewise(others), mass
    return named, None, mass or t.add(*(part.weight for part in named))


def _value(constant: t.Node) -> arb:
    for bits in 128, 1024, 16384:
        if (value := enclose(constant, bits=bits)).rel_accuracy_bits() > 64:
            break
    return value


def _place(part: Named) -> arb:
    return _value(part.parameters[0])


def _landmarks(part: Component) -> list[arb]:
    """Ends and centres, and the bulk of each Gaussian factor."""
    if isinstance(part, Named) and part.family.name in ("atom", "uniform"):
        return list(map(_value, part.parameters))
    if isinstance(part, Named):
        width = _value(part.parameters[1]) ** (0.5 if part.family.name == "normal" else 1)
        return [_place(part) - 3 * width, _place(part) + 3 * width]
    marks = [_value(end) for end in part.span[1:] if end]
    for node in t.nodes(part.formula) if len(marks) < 2 else ():
        if isinstance(node, t.Call) and node.name == "exp" and node.varies:
            left, middle, right = (enclose(node.arguments[0], x, 512) for x in (-1, 0, 1))
            if (bend := left - 2 * middle + right) < 0:
                marks += [(left - right) / (2 * bend) + k * (-bend).rsqrt() for k in (-3, 3)]
    return marks


def _piecewise(parts: list[Density]) -> t.Node:
    """The sum of the densities. Those whose spans follow one another make one piecewise formula."""
    runs: list[list[Density]] = []
    for part in parts:
        if runs and part.span.low and runs[-1][-1].span.high == part.span.low:
            runs[-1].append(part)
        else:
            runs.append([part])
    terms = []
    for run in runs:
        covers = run[0].span.low is None and run[-1].span.high is None
        cases = tuple(map(_condition, run[: len(run) - covers]))
        values = (*(part.formula for part in run), *[t.ZERO] * (not covers))
        terms.append(t.Piecewise(cases, values) if cases else values[0])
    return t.add(*terms)


def _condition(part: Density) -> t.Node:
    _, low, high = part.span
    tests = [t.Comparison(a, r, b) for a, r, b in ((low, "<=", t.MU), (t.MU, "<", high)) if a and b]
    return t.Logic("and", tuple(tests)) if tests[1:] else tests[0]


def _in_words(named: list[Named], density: t.Node | None, mass: t.Node | None) -> Words:
    if density is None:
        return _name(named[0]) if len(named) == 1 else _mixture(named, mass)
    if density == t.ONE and mass is None and not named:
        return "the flat prior", r"1 \, d\mu"
    density, about = t.divide(density, mass or t.ONE), ""
    if len(written := to_text(density)) > LONGEST_DENSITY:
        written, about = to_text(density := _rounded(density)), "≈"
    text, latex = f"the density {about}{shorten(written, LONGEST_FORMULA)}", to_latex(density)
    if len(written) > LONGEST_FORMULA:
        latex = r"\text{a density too long to print}"
    else:
        latex = (rf"\left[{latex}\right]" if isinstance(density, t.Sum) else latex) + r" \, d\mu"
    if named:
        listed = _mixture(named, mass)
        text, latex = f"{listed[0]}, plus {text}", f"{listed[1]} + {latex}"
    return text if mass else f"{text}, up to a constant factor", latex


def _mixture(parts: list[Named], mass: t.Node | None) -> Words:
    counts = Counter(part.family.name for part in parts)
    if len(parts) > MOST_LISTED:
        nouns = {name: "atom" if name == "atom" else f"{name} component" for name in counts}
        kinds = [f"{n:,} {nouns[name]}{'s' * (n > 1)}" for name, n in counts.items()]
        low, high = (show(end(map(_place, parts), key=arb.mid)) for end in (min, max))
        text = f"a mixture of {series(kinds)}, placed from {low} to {high}"
        return text, rf"\text{{{text}}}"
    if mass is None or isinstance(mass, t.Number):
        weights = [constant_in_words(t.divide(part.weight, mass or t.ONE)) for part in parts]
    else:
        weights = [approximately(_value(t.divide(part.weight, mass))) for part in parts]
    pairs = list(zip(weights, map(_name, parts), strict=True))
    latex = " + ".join(rf"{weight[1]} \, {name[1]}" for weight, name in pairs)
    if list(counts) == ["atom"] and len(parts) > 1:
        places = series([constant_in_words(*part.parameters)[0] for part in parts])
        return f"atoms at {places}, with weights {series([w for w, _ in weights])}", latex
    return "; ".join(f"{name[0]} with weight {weight[0]}" for weight, name in pairs), latex


def _name(part: Named) -> Words:
    texts, typeset = zip(*map(constant_in_words, part.parameters), strict=True)
    words, symbols = NAMES[part.family.name]
    return words.format(*texts), symbols.format(*typeset)


def constant_in_words(tree: t.Node) -> Words:
    """It is exact if that is short, and is otherwise marked as rounded."""
    if len(text := to_text(tree)) > (12 if isinstance(tree, t.Number) else LONGEST_CONSTANT):
        return approximately(_value(tree))
    return text, rf"\left({to_latex(tree)}\right)" if isinstance(tree, t.Sum) else to_latex(tree)


def approximately(value: arb) -> Words:
    return f"≈{show(value)}", plain_to_latex(show(value))


def _rounded(tree: t.Node) -> t.Node:
    """The formula with the constants of each sum and product gathered into one short decimal."""

    def decimal(constant: t.Node) -> t.Node:
        value = _value(constant)
        return t.number(Fraction(show(value))) if 1e-300 < abs(value) < 1e300 else constant

    def combine(node: t.Node, parts: list[t.Node]) -> t.Node:
        if not node.varies:
            return node
        if isinstance(node, t.Sum | t.Product):
            join = t.add if isinstance(node, t.Sum) else t.multiply
            constant = decimal(join(*(part for part in parts if not part.varies)))
            return join(constant, *(part for part in parts if part.varies))
        return t.rebuild(node, [p if p.varies or p.size == 1 else decimal(p) for p in parts])

    return t.fold(tree, combine)


def series(items: list[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"

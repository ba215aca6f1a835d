"""What a check has found, as a paragraph. Each test is worded by the function of its name."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from flint import acb

from verify.explain.subjects import NOUNS, conclusion, described, tolerances, typeset
from verify.formula.numbers import rational_text, show, show_complex
from verify.formula.text import shorten, to_text
from verify.formula.typesetting import plain_to_latex
from verify.formula.wording import Text, joined, maths, say
from verify.kernel.balls import Point
from verify.kernel.expr import tree as t
from verify.kernel.subject import Subject
from verify.kernel.tabulated import Tabulated

if TYPE_CHECKING:
    from verify.kernel.checks.deconvolution import NoDeconvolution
    from verify.kernel.checks.distance import Bounds
    from verify.kernel.checks.grid import NegativeForm
    from verify.kernel.checks.mixture.signed import NoPrior
    from verify.kernel.checks.moments import NegativeSquare
    from verify.kernel.checks.order import Unbounded
    from verify.kernel.checks.paths import BranchPoint, Singularity, Square, TwoPieces
    from verify.kernel.checks.ridge import Rise
    from verify.kernel.checks.table import Reproduction, Separation
    from verify.kernel.checks.zero import NotPositive

RESIDUE_LAW = (
    "Under any prior, $δ/σ² = M′/M$ for a function $M$ with no singularity, so its only "
    "singularities are simple poles at the zeros of $M$, with residues 1, 2, 3, ..."
)


def ridge(subject: Subject, found: Rise) -> str:
    meaning = "exp(∫δ/σ²)" if subject.kind == "rule" else "m(y)·exp(y²/2σ²)"
    return say(
        f"Under any prior, $M(y) = {meaning}$ is a mixture "
        "of exponentials in $y$, so it extends to "
        "complex $y$ with $|M(x + it)| ≤ M(x)$. But "
        f"$log |M({show_complex(found.point, 12)})|$ exceeds "
        f"$log M({show(found.point[0], 12)})$ by ${show(found.rise)}$."
    )


def order(subject: Subject, found: Unbounded) -> str:
    place = say("At $y ≈ {}$, where {} is 0,", _with_pi(found.centre), _part(found.part))
    if found.residue is not None:
        residue = _with_pi(found.residue, _residue(found.residue), r"\approx ")
        return say(f"{{}} $δ/σ²$ has a pole with residue {{}}. {RESIDUE_LAW}", place, residue)
    if found.power is None:
        kind = "an essential singularity"
    elif found.power.denominator == 1:
        kind = f"a pole of order {show(-found.power)}"
    else:
        kind = f"a branch point, near which it grows like $1/distance^{show(-found.power)}$"
    if subject.kind == "rule":
        return say(f"{{}} the rule has {kind}. {RESIDUE_LAW}", place)
    return say(
        f"{{}} the density has {kind}. Under any prior the marginal is a mixture of normal "
        "densities, which is finite at every real or complex $y$.",
        place,
    )


def pole(subject: Subject, found: Singularity) -> str:
    weight = {0: "", 1: "(z − centre)·"}.get(found.power, f"(z − centre)^{found.power}·")
    square = _square(found.square)
    if subject.kind != "rule":
        return say(
            f"The density has a pole or another singularity in {square}: round it, "
            f"$∮ {weight}m(z) dz/2πi$ is ${show_complex(found.integral)}$, "
            "not 0. Under any prior the "
            "marginal is a mixture of normal densities, which has none, real or complex."
        )
    if found.zeros is None:
        total = _residue(found.integral)
        return say(f"{RESIDUE_LAW} But in {square} the total residue of $δ/σ²$ is ${total}$.")
    size, zeros = show(abs(found.integral)), show_complex(found.zeros)
    return say(
        f"{RESIDUE_LAW} But round {square}, "
        f"$|∮ {weight}δ(z) dz/2πσ²|$ is ${size}$, and such poles, "
        f"whose residues there total ${zeros}$, give at most ${show(found.most)}$: the rule has a "
        "singularity of another kind."
    )


def branch(subject: Subject, found: BranchPoint) -> str:
    change = f"${show_complex(found.change)}$"
    if subject.kind == "log-density":
        change += ", which is no multiple of $2πi$"
    single = "rule" if subject.kind == "rule" else "marginal"
    return say(
        f"The {NOUNS[subject.kind]} has a branch point in {_square(found.square)}: continued once "
        f"round it, its value changes by {change}. Under any prior the {single} extends to complex "
        "$y$ with one value at each point."
    )


def pieces(subject: Subject, found: TwoPieces) -> str:
    noun, piece = NOUNS[subject.kind], found.piece
    fault, route = "a kink or a jump, in itself or in a derivative", ""
    if found.detour:
        fault, route = "a kink, a jump or a branch point", ", continued through complex $y$,"
    match piece:  # a threshold leaves −(−y − 1), which is y + 1
        case t.Product((t.MINUS_ONE, t.Sum(terms))):
            piece = t.add(*map(t.negate, terms))
    return say(
        f"The {noun} has {fault}. Under any prior it is analytic, so the formula that it has near "
        f"$y = {show(found.start, 20)}$, namely {{}}, would hold "
        f"everywhere. At $y = {show(found.end, 20)}$ that formula{route} gives "
        f"${show_complex(found.continued)}$, but the {noun} is ${show(found.actual.real)}$: a "
        f"difference of ${show_complex(found.continued - found.actual)}$.",
        _part(piece),
    )


def moments(subject: Subject, found: NegativeSquare) -> str:
    is_rule = subject.kind == "rule"
    if found.variance < 0:
        law = "$σ²·δ′(y)$, so a Bayes rule never decreases" if is_rule else "$σ² + σ⁴·(log m)″(y)$"
        return say(
            f"Under any prior the posterior variance is {law}. At $y = {show(found.at, 20)}$ that "
            f"variance would be ${show(found.variance)}$, which is negative."
        )
    return say(
        f"Under any prior the derivatives of the {'rule' if is_rule else 'log density'} at "
        f"$y = {show(found.at, 12)}$ are the posterior's "
        f"cumulants. The first {2 * found.degree} are "
        f"those of no distribution: they give the square of a polynomial in $μ$ of degree "
        f"{found.degree}, which the certificate lists, the posterior mean ${show(found.mean)}$."
    )


def grid(_: Subject, found: NegativeForm) -> str:
    return say(
        "Under any prior, $M(y) = m(y)·exp(y²/2σ²)$ is a mixture of exponentials in $y$, so that "
        "$Σ vᵢ·vⱼ·M(x + (i + j)h)$ is the integral of a square. But on the "
        f"{found.points} points from $x = {show(found.start, 12)}$ in steps of "
        f"$h = {show(found.step, 12)}$, the $v$ that the "
        f"certificate lists makes it ${show(found.value)}$."
    )


def zero(_: Subject, found: NotPositive) -> str:
    between = f"between $y = {show(found.start, 12)}$ and $y = {show(found.end, 12)}$"
    if found.factor is not None:
        fact = f"0 at a point {between}, where its factor {{}} vanishes"
    elif found.middle < 0:
        middle = show((found.start + found.end) / 2, 12)
        fact = f"negative at $y = {middle}$: it is ${show(found.middle)}$"
    else:
        fact = f"0 throughout the interval {between}"
    return say(
        f"The density is {fact}. Under any prior the marginal is a mixture of normal densities, "
        "which is positive everywhere.",
        *([] if found.factor is None else [_part(found.factor)]),
    )


def deconvolution(subject: Subject, found: NoDeconvolution) -> str:
    place, size = show(found.place), show(found.size)
    if found.flaw in ("point", "atom"):
        left = f"a density that is negative at $μ = {place}$, where it is ${size}$"
        if found.flaw == "atom":
            left = f"an atom of negative weight ${size}$ at $μ = {place}$"
        return say(
            f"Taking the noise out of the marginal, in closed form, leaves {left}. No other signed "
            "measure gives the same marginal."
        )
    width = f"exactly as wide as the noise and is multiplied by a {found.flaw}"
    if found.flaw == "narrow":
        variance = show(subject.noise.variance())
        width = f"narrower than the noise, with a variance ${size}$ below $σ² = {variance}$"
    return say(
        f"With like terms collected, the marginal has a term that is {width}. Along vertical lines "
        "in the complex plane that term makes "
        "$m(y)·exp(y²/2σ²)$ unbounded, and no other can cancel "
        "it. Under any prior it is bounded there."
    )


def distance(subject: Subject | Tabulated, found: Bounds) -> str:
    start, end = map(rational_text, found.interval)
    rule = (
        described(subject) if subject.kind == "rule" else say("the rule of {}", described(subject))
    )
    printed = isinstance(subject, Tabulated)
    scope = "with the values taken as printed" if printed else f"on the interval $[{start}, {end}]$"
    return joined(
        " ", [say(f"This is about {{}}, {scope}.", rule), *bound_sentences(subject, found)]
    )


def bound_sentences(subject: Subject | Tabulated, found: Bounds) -> list[str]:
    where, sentences = "everywhere in the interval", []
    if isinstance(subject, Tabulated):
        where = "at every row" if subject.kind == "rule" else "on average from each row to the next"
    if found.lower:
        sentences.append(
            "No prior, proper or improper, comes within "
            f"${rational_text(found.lower)}$ of the rule "
            f"{where}: a weighted sum of {found.weights} bounds on the posterior mean is "
            "impossible for every $μ$."
        )
    if found.single_values:
        sentences.append("Here the rule's values at single points count, even at a knot.")
    if found.prior and found.upper is not None:
        atoms = f"{len(found.prior)} atom{'s' * (len(found.prior) > 1)}"
        within = rational_text(found.upper)
        sentences.append(f"A prior with {atoms} is within ${within}$ of the rule {where}.")
    return [say(sentence) for sentence in sentences]


def table(subject: Tabulated, found: Separation) -> str:
    argument = (
        "bounds on the posterior mean is impossible for every $μ$"
        if subject.kind == "rule"
        else "values is negative, while the same sum of the noise's density about $μ$ is positive "
        "for every $μ$"
    )
    return say(
        "No prior, proper or not, gives {}. {} "
        f"Even so, a weighted sum of {found.weights} of its {argument}.",
        described(subject),
        tolerances(subject),
    )


def consistent(subject: Tabulated, found: Reproduction) -> str:
    factor = "" if subject.kind == "rule" else " and up to a constant factor of the density"
    return say(
        f"Within its tolerances{factor}, the prior reproduces {{}}. {{}} That says nothing of "
        "the function between the rows or beyond them.",
        described(subject),
        tolerances(subject),
    )


def _square(square: Square) -> str:
    return (
        f"the square of half-side ${show(square.radius)}$ about ${show_complex(square.centre, 12)}$"
    )


def _part(tree: t.Node) -> Text:
    return typeset(tree, shorten(to_text(tree), 60))


def _with_pi(z: acb | Point, digits: str = "", about: str = "") -> Text:
    """The digits of a number. On paper, those of a simple multiple of π are written as that."""
    digits = digits or show_complex(z, 12)

    def latex() -> str:
        real, imaginary = z if isinstance(z, tuple) else (z.real, z.imag)
        turns = float(imaginary) / math.pi
        times = Fraction(turns if abs(turns) < 1000 else 0).limit_denominator(12)
        if not times or abs(turns - times) > 1e-9:
            return plain_to_latex(digits)
        above = {1: ""}.get(abs(times.numerator), abs(times.numerator))
        size = rf"{above}\pi i" + f"/{times.denominator}" * (times.denominator > 1)
        lead = "" if show(real) == "0" else plain_to_latex(show(real, 12))
        return f"{about}{lead}{'-' if times < 0 else '+' * bool(lead)}{size}"

    return maths(digits, latex)


def _residue(n: acb) -> str:
    """Enough of a residue to show that it is no whole number."""
    whole = (n.real.mid() + 0.5).floor()
    if whole >= 1 and abs(n - whole) < 1e-4:
        return f"{show(whole)} + {show_complex(n - whole)}".replace("+ -", "- ")
    return show_complex(n, 12)


def signed(subject: Subject, found: NoPrior) -> str:
    from verify.kernel.expr.real import enclose

    a, b = (enclose(t.substitute(f, found.point), bits=256) for f in found.mixture[2:])
    opening = "The marginal is an integral or a sum of Gaussians in y."
    if found.finding == "narrow":
        return (
            f"{opening} Some have a variance below σ², such as {show(-1 / (2 * a))}, and none "
            "cancels them. They make M(y) = m(y)·exp(y²/2σ²) unbounded on a vertical line in the "
            "complex plane, where under any prior it is bounded."
        )
    place = b * subject.noise.sd(256) ** 2
    where = (
        f", as at μ = {show(place)}" if (1 + 2 * a * subject.noise.sd(256) ** 2).contains(0) else ""
    )
    signs = "takes both signs" if subject.kind == "rule" else f"is negative somewhere{where}"
    return (
        f"{opening} Taking the noise out of each leaves a measure that {signs}. "
        "No other signed measure gives the same marginal."
    )


REFUTATIONS = (ridge, order, pole, branch, pieces, moments, grid, zero, deconvolution, signed)
WORDS: dict[str, Any] = {f.__name__: f for f in (*REFUTATIONS, distance, table, consistent)}


def statement(test: str, subject: Any, finding: Any) -> str:
    if test in ("prior", "mixture"):  # these need LaTeX and more, which no other should wait for
        from verify.explain.prior import argument

        return argument(subject, finding)
    if test.startswith("count-"):
        from verify.explain import counts

        return counts.statement(test, subject, finding)
    if test in ("proof", "counterexample"):
        from verify.explain import inequality

        return str(getattr(inequality, test)(subject, finding))
    words = WORDS[test](subject, finding)
    return joined(" ", [words, conclusion(subject)]) if WORDS[test] in REFUTATIONS else words

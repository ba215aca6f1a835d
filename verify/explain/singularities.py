"""Convictions that continue the formula to complex y, in words."""

from flint import acb

from verify.explain.subjects import NOUNS
from verify.formula.numbers import show, show_complex
from verify.formula.text import shorten, to_text
from verify.kernel.checks.order import Unbounded
from verify.kernel.checks.paths import BranchPoint, Singularity, Square, TwoPieces
from verify.kernel.checks.ridge import Rise
from verify.kernel.expr import tree as t
from verify.kernel.subject import Subject

RESIDUE_LAW = (
    "Under any prior, δ/σ² = M′/M for a function M with no singularity, so its only "
    "singularities are simple poles at the zeros of M, with residues 1, 2, 3, ..."
)


def ridge(subject: Subject, found: Rise) -> str:
    meaning = "exp(∫δ/σ²)" if subject.kind == "rule" else "m(y)·exp(y²/2σ²)"
    return (
        f"Under any prior, M(y) = {meaning} is a mixture of exponentials in y, so it extends to "
        f"complex y with |M(x + it)| ≤ M(x). But log |M({show_complex(found.point, 12)})| exceeds "
        f"log M({show(found.point[0], 12)}) by {show(found.rise)}."
    )


def order(subject: Subject, found: Unbounded) -> str:
    place = (
        f"At y ≈ {show_complex(found.centre, 12)}, where {shorten(to_text(found.part), 60)} is 0,"
    )
    if found.residue is not None:
        return f"{place} δ/σ² has a pole with residue {_residue(found.residue)}. {RESIDUE_LAW}"
    if found.power is None:
        kind = "an essential singularity"
    elif found.power.denominator == 1:
        kind = f"a pole of order {show(-found.power)}"
    else:
        kind = f"a branch point, near which it grows like 1/distance^{show(-found.power)}"
    if subject.kind == "rule":
        return f"{place} the rule has {kind}. {RESIDUE_LAW}"
    return (
        f"{place} the density has {kind}. Under any prior the marginal is a mixture of normal "
        "densities, which is finite at every real or complex y."
    )


def pole(subject: Subject, found: Singularity) -> str:
    weight = {0: "", 1: "(z − centre)·"}.get(found.power, f"(z − centre)^{found.power}·")
    square = _square(found.square)
    if subject.kind != "rule":
        return (
            f"The density has a pole or another singularity in {square}: round it, "
            f"∮ {weight}m(z) dz/2πi is {show_complex(found.integral)}, not 0. Under any prior the "
            "marginal is a mixture of normal densities, which has none, real or complex."
        )
    if found.zeros is None:
        total = _residue(found.integral)
        return f"{RESIDUE_LAW} But in {square} the total residue of δ/σ² is {total}."
    size, zeros = show(abs(found.integral)), show_complex(found.zeros)
    return (
        f"{RESIDUE_LAW} But round {square}, |∮ {weight}δ(z) dz/2πσ²| is {size}, and such poles, "
        f"whose residues there total {zeros}, give at most {show(found.most)}: the rule has a "
        "singularity of another kind."
    )


def branch(subject: Subject, found: BranchPoint) -> str:
    change = show_complex(found.change)
    if subject.kind == "log-density":
        change += ", which is no multiple of 2πi"
    single = "rule" if subject.kind == "rule" else "marginal"
    return (
        f"The {NOUNS[subject.kind]} has a branch point in {_square(found.square)}: continued once "
        f"round it, its value changes by {change}. Under any prior the {single} extends to complex "
        "y with one value at each point."
    )


def pieces(subject: Subject, found: TwoPieces) -> str:
    noun, piece = NOUNS[subject.kind], found.piece
    fault, route = "a kink or a jump, in itself or in a derivative", ""
    if found.detour:
        fault, route = "a kink, a jump or a branch point", ", continued through complex y,"
    match piece:  # a threshold leaves −(−y − 1), which is y + 1
        case t.Product((t.MINUS_ONE, t.Sum(terms))):
            piece = t.add(*map(t.negate, terms))
    return (
        f"The {noun} has {fault}. Under any prior it is analytic, so the formula that it has near "
        f"y = {show(found.start, 20)}, namely {shorten(to_text(piece), 60)}, would hold "
        f"everywhere. At y = {show(found.end, 20)} that formula{route} gives "
        f"{show_complex(found.continued)}, but the {noun} is {show(found.actual.real)}: a "
        f"difference of {show_complex(found.continued - found.actual)}."
    )


def _square(square: Square) -> str:
    return f"the square of half-side {show(square.radius)} about {show_complex(square.centre, 12)}"


def _residue(n: acb) -> str:
    """Enough of a residue to show that it is no whole number."""
    whole = (n.real.mid() + 0.5).floor()
    if whole >= 1 and abs(n - whole) < 1e-4:
        return f"{show(whole)} + {show_complex(n - whole)}".replace("+ -", "- ")
    return show_complex(n, 12)

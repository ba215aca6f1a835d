"""What the checkers of "not Bayes" share: the piece in force, and the words of the conclusion.

With noise σ and a prior F, proper or not, whose marginal m is finite,

    M(y) = m(y)·exp(y²/2σ²) = const · ∫ exp(yμ/σ²) exp(−μ²/2σ²) dF(μ)

is entire and positive on the real line, and the rule is δ = σ²M′/M. Each checker shows that the
formula contradicts this on a short interval, so its values at single points never matter.
"""

from fractions import Fraction

from flint import acb, arb

from verify.kernel import tree as t
from verify.kernel.balls import show, show_complex
from verify.kernel.certificate import Invalid
from verify.kernel.subject import Subject
from verify.kernel.switches import has_switch, piece_near
from verify.kernel.text import shorten
from verify.kernel.work import Work

NOUNS = {"density": "density", "log-density": "log density", "rule": "rule"}
RESIDUE_LAW = (
    "Under any prior, δ/σ² = M′/M for a function M with no singularity, so its only "
    "singularities are simple poles at the zeros of M, with residues 1, 2, 3, ..."
)


def piece_at(subject: Subject, x: Fraction, work: Work) -> t.Node:
    """The formula near x, without switches."""
    if has_switch(subject.tree):
        work.spend(3 * work.cost(subject.tree))
    piece = piece_near(subject.tree, x, work.bits)
    if piece is None:
        raise Invalid(f"no one piece of the formula is shown to be in force near y = {show(x)}")
    return piece


def noise_variance(subject: Subject, work: Work) -> arb:
    work.evaluation(subject.sigma_tree)
    variance = subject.noise(work.bits) ** 2
    if not variance > 0:
        raise Invalid("σ is not shown to be positive at this precision")
    return variance


def exponent_and_factor(kind: str, piece: t.Node) -> tuple[t.Node, t.Node]:
    """L and R with m = R·exp(L), so that a huge exponential need never be formed."""
    if kind == "log-density":
        return piece, t.ONE
    exponents, factors = [], []
    for factor in piece.factors if isinstance(piece, t.Product) else (piece,):
        match factor:
            case t.Call("exp", (exponent,)):
                exponents.append(exponent)
            case t.Power(t.Call("exp", (exponent,)), times):
                exponents.append(t.multiply(times, exponent))
            case _:
                factors.append(factor)
    return t.add(*exponents), t.multiply(*factors)


def differ(kind: str, a: acb, b: acb) -> bool:
    """Whether two values certainly differ. Logarithms a whole turn apart are of one density."""
    gap = a - b
    if kind == "log-density":
        return bool(gap.real != 0 or not (gap.imag / (2 * arb.pi())).contains_integer())
    return not gap.contains(0)


def impossible_residue(n: acb, least: int) -> str:
    """A residue as text that shows it to be none of least, least + 1, ...; or Invalid."""
    if not (n.imag != 0 or n.real < least or not n.real.contains_integer()):
        raise Invalid(f"the residue may be one of {least}, {least + 1}, {least + 2}, ...")
    whole = (n.real.mid() + 0.5).floor()
    if whole >= 1 and abs(n - whole) < 1e-4:
        return f"{show(whole)} + {show_complex(n - whole)}".replace("+ -", "- ")
    return show_complex(n, 12)


def conclusion(subject: Subject) -> str:
    what = f"the {NOUNS[subject.kind]} {shorten(subject.formula)}"
    return f"So no prior, proper or improper, gives {what} with σ = {shorten(subject.sigma)}."

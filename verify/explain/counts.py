"""What a check for counts has found, as a paragraph."""

from typing import TYPE_CHECKING, Any

from verify.explain.count_prior import CountPrior
from verify.explain.prior import naming
from verify.explain.subjects import NOUNS, conclusion, described, tolerances
from verify.formula.numbers import show
from verify.formula.wording import joined, say
from verify.kernel.counts.subject import CountSubject, CountTable

if TYPE_CHECKING:
    from verify.kernel.checks.counts.hankel import Quadrature
    from verify.kernel.checks.counts.prior import Departure, ThePrior
    from verify.kernel.checks.counts.square import NegativeSquare, OutOfRange
    from verify.kernel.checks.counts.table import Reproduction, Separation

UNIQUENESS = {
    True: "No other prior does the same.",
    False: "The prior is not unique: infinitely many others do the same.",
    None: "Whether another prior does the same has not been shown.",
}
UP_TO = {"density": ", up to a constant factor", "log-density": ", up to an added constant"}


def _moments(subject: CountSubject) -> str:
    """A clause that says which sequence must be one of moments."""
    if not subject.noise.trials:
        means = "the moments of a measure in $x = μ$"
        if subject.kind == "rule":
            return f"the products $M(y) = δ(0)·δ(1)·…·δ(y − 1)$ are {means}"
        return f"the numbers $M(y) = y!·m(y)$ are {means}"
    odds = "the moments of a measure in the odds $x = μ/(1 − μ)$"
    if subject.kind == "rule":
        return f"the numbers $M(y)$ with $M(y + 1)/M(y) = δ(y)/(1 − δ(y))$ are {odds}"
    return f"the numbers $M(y) = y!·(n − y)!·m(y)$ are {odds}"


def square(subject: CountSubject, found: "NegativeSquare") -> str:
    y, values = found.start, found.values
    if subject.kind == "rule" and found.size == 2 and values[0] > values[1] > 0:
        return say(
            "Under any prior the posterior mean never decreases. "
            f"But $δ({y})$ is ${show(values[0])}$, "
            f"and $δ({y + 1})$ is less by ${show(values[0] - values[1])}$."
        )
    shift = f" + {y}" if y else ""
    weight = {0: "", 1: "x·"}.get(y, f"x^{y}·")
    plain = ""
    if subject.kind != "rule" and found.size == 2:
        plain = (
            f" The counts {y}, {y + 1} and {y + 2} are less spread than the noise alone makes them."
        )
    return say(
        f"Under any prior, {_moments(subject)}. But the Hankel matrix $M(i + j{shift})$ of size "
        f"{found.size} is not positive semidefinite: these moments give ${weight}q(x)²$ a negative "
        f"integral, for a polynomial $q$ of degree {found.size - 1} in the certificate.{plain}"
    )


def out_of_range(subject: CountSubject, found: "OutOfRange") -> str:
    value = f"At $y = {found.y}$ the {'rule' if subject.kind == 'rule' else 'density'} is"
    if subject.kind != "rule":
        law = "never negative" if found.value < 0 else "positive at 0"
        return say(f"{value} ${show(found.value)}$. Under any prior the marginal is {law}.")
    if found.other is None:
        law = "lies between 0 and 1" if subject.noise.trials else "is never negative"
        beyond = f"1 + {show(found.value - 1)}" if 1 < found.value < 1.001 else show(found.value)
        return say(f"{value} ${beyond}$. Under any prior the posterior mean {law}.")
    ends = "at 0 and 1" if subject.noise.trials else "at 0"
    return say(
        f"{value} ${show(found.value)}$, and at $y = {found.other}$ it is not. The first leaves a "
        f"prior no mass but {ends}, and then some count is impossible, and has no posterior. "
        "A prior whose marginal is infinite at a count, as that of $1/μ$ is at 0, has no posterior "
        "there either. The rule may still be a limit of Bayes rules."
    )


def tail(subject: CountSubject, found: "Departure") -> str:
    noun, other = NOUNS[subject.kind], CountPrior.of_parts(found.prior, subject.noise, None)
    fault = f"But the {noun} differs at $y = {found.y}$, where an atom at 0 changes nothing."
    if found.y == 0:
        fault = f"But the {noun} at $y = 0$ would need that atom to have a negative weight."
    return say(
        f"From $y = {found.start}$ on, the {noun} is that of one prior: {{}}. By Carleman's "
        f"condition, any other that agrees there differs only by an atom at 0. {fault}",
        other.text,
    )


def prior(subject: CountSubject, found: "ThePrior") -> str:
    mass = "Its mass is finite."
    if found.verdict != "bayes":
        mass = f"Its mass is infinite, and no proper prior gives the same {NOUNS[subject.kind]}."
    text = CountPrior.of_parts(found.prior, subject.noise, found.unique).text
    return say(
        f"The prior is non-negative, and gives exactly {{}}{UP_TO.get(subject.kind, '')}. {mass} "
        f"{UNIQUENESS[found.unique]} {{}}",
        described(subject),
        naming(text),
    )


def hankel(subject: CountSubject, found: "Quadrature") -> str:
    kind = "positive semidefinite, and one is singular" if found.unique else "positive definite"
    atoms = found.nodes.degree() + (not found.at_one.is_zero())
    return say(
        f"A prior gives {{}} exactly when {_moments(subject)}. They are, since the "
        f"Hankel matrices $M(i + j)$ and $M(i + j + 1)$ are {kind}. "
        "Gauss quadrature gives a proper "
        f"prior with {atoms} atom{'s' * (atoms > 1)}. {UNIQUENESS[found.unique]}",
        described(subject),
    )


def table(subject: CountTable, found: "Separation") -> str:
    rows = sorted({row for _, row in found.weighted})
    values = [f"${show(row.value)}$ at $y = {row.y}$" for row in rows]
    if subject.kind == "rule" and len(rows) == 2 and rows[0].value > rows[1].value:
        argument = f"it falls from {values[0]} to {values[1]}, and a posterior mean never decreases"
    elif len(rows) == 1:
        never = "posterior mean at a count that can occur" if subject.kind == "rule" else "marginal"
        argument = f"it is {values[0]}, which here is no {never}"
    elif subject.kind == "rule":
        argument = f"a weighted sum of its bounds at {len(rows)} counts is impossible for every $μ$"
    else:
        argument = (
            f"a weighted sum of {len(rows)} of its values is negative, while the same sum of the "
            "probabilities of those counts is not negative for any $μ$"
        )
    gives = say("No prior, proper or not, gives {}", described(subject))
    if not any(row.tolerance for row in subject.rows):
        return say(f"{{}}: {argument}.", gives)
    return say(f"{{}}. {{}} Even so, {argument}.", gives, tolerances(subject))


def consistent(subject: CountTable, _: "Reproduction") -> str:
    return say(
        "Within its tolerances, the prior reproduces {}{}. {} That says nothing of other counts, "
        "nor that the prior is the only one.",
        described(subject),
        UP_TO.get(subject.kind, ""),
        tolerances(subject),
    )


REFUTATIONS: dict[str, Any] = {"square": square, "range": out_of_range, "tail": tail}
WORDS = REFUTATIONS | {f.__name__: f for f in (prior, hankel, table, consistent)}


def statement(test: str, subject: Any, finding: Any) -> str:
    words = WORDS[name := test.removeprefix("count-")](subject, finding)
    return joined(" ", [words, conclusion(subject)]) if name in REFUTATIONS else words

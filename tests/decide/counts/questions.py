"""Random questions on counts whose answers are known from how they were built.

A marginal starts as a mixture of atoms and of gamma or beta densities. A flaw is added only where
it is sure to leave no prior: a sum of exponentials with a negative weight, or a change at one count
of a marginal that only one prior gives.
"""

import math
import random
import time
from fractions import Fraction
from typing import NamedTuple

import mpmath

from verify import is_bayes, recheck, table_verdict, tabulate


class Part(NamedTuple):
    """Its marginal in the count Y, as text and as a function."""

    text: str
    value: object
    mean: str  # the posterior mean at Y, if it were the whole prior


class Question(NamedTuple):
    kind: str
    given: object  # a formula, or the two columns of a table
    noise: dict
    verdict: str
    unique: bool | None = None  # None is not checked
    truth: object = None  # the marginal, as a function

    def ask(self, budget=20):
        if isinstance(self.given, str):
            return is_bayes(**{self.kind: self.given}, **self.noise, budget=budget)
        y, values = self.given
        return table_verdict(tabulate(y, **{self.kind: values}, **self.noise), budget)


def real(q):
    return mpmath.mpf(q.numerator) / q.denominator


def atom(n, at, root=False):
    text, x = (f"sqrt({at})", mpmath.sqrt(real(at))) if root else (f"({at})", real(at))
    if n is None:
        return Part(
            f"({text}^Y)*exp(-{text})/Y!",
            lambda y: x**y * mpmath.exp(-x) / math.factorial(y),
            text,
        )
    return Part(
        f"binomial({n}, Y)*({text}^Y)*((1 - {text})^({n} - Y))",
        lambda y: math.comb(n, y) * x**y * (1 - x) ** (n - y),
        text,
    )


def smooth(n, a, b):
    """Gamma with shape a and rate b − 1, or Beta(a, b), up to a factor."""
    if n is None:
        return Part(
            f"gamma(Y + {a})*(({1 / b})^Y)/Y!",
            lambda y: mpmath.gamma(y + real(a)) / real(b) ** y / math.factorial(y),
            f"(Y + {a})/({b})",
        )
    scale = f"gamma({n} + {a + b})"
    return Part(
        f"binomial({n}, Y)*gamma(Y + {a})*gamma({n} - Y + {b})/{scale}",
        lambda y: math.comb(n, y) * mpmath.beta(y + real(a), n - y + real(b)),
        f"(Y + {a})/({n + a + b})",
    )


def question(seed):
    draw = random.Random(seed)
    n = draw.choice([None] * 8 + [2, 3, 4, 6, 9, 14, 25, 40])
    noise = {"noise": "poisson"} if n is None else {"noise": "binomial", "trials": n}
    kind = draw.choice(["density", "density", "log_density", "rule", "rule"])
    last = (n or math.inf) + (kind == "rule")

    places = draw.sample(range(1, 23), draw.choice([0, 1, 1, 2, 2, 3, 4]))
    root = draw.random() < 0.2
    parts = [atom(n, Fraction(k, 23 if n else 3), root) for k in places]
    rates = []
    for _ in range(draw.choice([0, 0, 1, 2]) if parts else draw.choice([1, 2])):
        rates.append(Fraction(draw.randint(2, 16), 4))
        parts.append(smooth(n, Fraction(draw.randint(1, 12), draw.choice([1, 2, 3])), rates[-1]))
    inner = len(parts)
    ends = [end for end in (0, 1)[: 1 + bool(n)] if draw.random() < 0.2]
    parts += [atom(n, Fraction(end)) for end in ends]
    weights = [Fraction(draw.randint(1, 9), 10) for _ in parts]
    index = math.inf if rates and n else 2 * len(places) + len(ends)
    verdict = "bayes" if n or min(rates, default=2) > 1 else "generalized-bayes"

    if draw.random() < 0.25 and verdict == "bayes":
        return table(draw, kind, n, noise, parts, weights, narrow=draw.random() < 0.3)
    flaw, bump = draw.choice([None, None, "negative", "bump"]), ""
    if flaw == "negative" and not rates and inner > 1 and index < last:
        weights[0], verdict = -weights[0] / 10 ** draw.randint(1, 12), "not-bayes"
    elif flaw == "bump" and index + 2 < last:
        # The counts on one side of it fix the prior. For binomial noise it is near the last.
        count = draw.randint(1, 30) if n is None else n - 1
        bump = f"*(1 {draw.choice('+-')} (y == {count})/10^{draw.randint(1, 20)})"
        verdict = "not-bayes"

    terms = [f"({w})*{part.text}" for w, part in zip(weights, parts, strict=True)]
    formula = f"({' + '.join(terms)})"
    if kind == "rule":
        means = (f"{term}*{part.mean}" for term, part in zip(terms, parts, strict=True))
        formula = f"({parts[0].mean})" if len(parts) == 1 else f"({' + '.join(means)})/{formula}"
    formula = formula.replace("Y", "y") + bump
    if kind == "log_density" and min(weights) > 0:
        formula = f"log({formula}) + 3"
    elif kind == "log_density":
        kind = "density"
    if verdict == "not-bayes":
        return Question(kind, formula, noise, verdict)
    return Question(kind, formula, noise, verdict, index <= last, mixed(parts, weights))


def mixed(parts, weights):
    return lambda y: sum(real(w) * part.value(y) for w, part in zip(weights, parts, strict=True))


def table(draw, kind, n, noise, parts, weights, narrow):
    """A marginal or a rule as it is printed. A `narrow` one is less spread than the noise."""
    counts = list(range((n or draw.choice([4, 8, 15, 30, 60])) + 1))
    digits = draw.choice([3, 4, 6, 9, 15])
    m = mixed(parts, weights)
    values = [m(y) for y in counts]
    if kind == "rule":
        means = [lambda y, p=part: eval_mean(p.mean, y) * p.value(y) for part in parts]
        values = [mixed([Part("", f, "") for f in means], weights)(y) / m(y) for y in counts]
    if narrow and kind != "rule" and len(counts) > 4:
        values, digits = [atom(n, Fraction(3, 7)).value(y) / 1.03 ** (y * y) for y in counts], 6
    else:
        narrow = False
    if kind == "log_density":
        values = [mpmath.log(value) for value in values]
    form = f".{digits}{draw.choice('eef') if not narrow else 'e'}"
    rows = [(y, format(float(v), form)) for y, v in zip(counts, values, strict=True)]
    if not narrow and draw.random() < 0.3:
        rows = sorted(draw.sample(rows, 1 + len(rows) // 2))
    if kind == "density" and not any(float(value) for _, value in rows):
        rows = [(y, repr(float(values[y]))) for y, _ in rows]
    columns = list(zip(*rows, strict=True))
    return Question(kind, columns, noise, "not-bayes" if narrow else "consistent")


def eval_mean(text, y):
    from sympy import sympify

    return float(sympify(text.replace("Y", str(y))))


def judge(seed, budget=20):
    """The verdict, what is wrong with the answer if anything is, and the processor time."""
    asked, start = question(seed), time.process_time()
    answer = asked.ask(budget)
    seconds = time.process_time() - start
    if answer.verdict == "undecided":
        return answer.verdict, None, seconds
    return answer.verdict, fault(asked, answer), seconds


def fault(asked, answer):
    if answer.verdict != asked.verdict:
        return f"the verdict should be {asked.verdict}"
    if recheck(answer.certificate).verdict != asked.verdict:
        return "the certificate proves something else"
    if asked.unique is not None and answer.unique != asked.unique:
        return f"uniqueness should be {asked.unique}"
    if asked.truth and answer.prior.atoms and answer.prior.density is None:
        n, prior = asked.noise.get("trials"), answer.prior
        atoms = [atom(n, Fraction(at)) for at in prior.atoms]
        found = mixed(atoms, list(map(Fraction, prior.weights)))
        ratios = [found(y) / asked.truth(y) for y in range((n or 10) + 1)]
        if max(ratios) > min(ratios) * (1 + 1e-8):
            return "its atoms give another marginal"
    return None

"""No conviction may rest on the last digits of a float.

A short float such as 0.1 stands for what it prints. One that uses all its digits stands for some
number within a few units of its last place. If a simple number is that near, it is read as that.
If not, a witness counts only if the kernel also accepts it with a ball in place of the float.
"""

from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from math import isqrt, pi

from verify.decide.accept import Witness, accept, as_json, subject_json
from verify.decide.answer import Answer
from verify.decide.deadline import Deadline, OutOfTime
from verify.decide.decimals import to_digits
from verify.decide.prior.proposal import Mismatch, confirmed
from verify.decide.refute import refutations
from verify.errors import BadInput, NotShown
from verify.explain.subjects import described
from verify.formula.numbers import rational_text
from verify.kernel.certificate import FORMAT, Certificate
from verify.kernel.counts.subject import CountSubject
from verify.kernel.expr import tree as t
from verify.kernel.expr.strict import decimal, read
from verify.kernel.noise import Normal
from verify.kernel.recheck import recheck
from verify.kernel.subject import Subject
from verify.kernel.work import metered

CHANCE = Fraction(1, 10**4)  # that a float is near a simple number by accident

# No precision that a certificate may ask for reduces this angle, so its sine is the ball [−1, 1].
ANGLE = t.call("exp", t.number(100_000))


class Floats:
    """Reads the floats of one question, and remembers those for which it has no simple number."""

    def __init__(self) -> None:
        self.radii: dict[Fraction, Fraction] = {}

    def simplest(self, text: str, bits: int) -> t.Node:
        """The number for a float that prints as `text` and has that many bits."""
        value, digits = decimal(text), "".join(map(str, Decimal(text).as_tuple().digits)).strip("0")
        if len(digits) < min(15, (bits - 1) * 3 // 10):
            return t.number(value)
        error = Fraction(8, 2**bits)
        if bits == 53:  # it may have been copied from a printout with 15 digits
            error += Fraction(1, 2 * int(digits))
        if (simple := _simple(abs(value), error)) is not None:
            return simple if value > 0 else t.negate(simple)
        if bits == 53 and abs(value) < 1e300:  # cancellation, or a float32, leaves fewer bits
            used = f"{abs(Fraction(float(value)).numerator):b}".strip("0")
            error = max(error, Fraction(8, 2 ** len(used)))
        self.radii[abs(value)] = to_digits(4 * error * abs(value), 1)
        return t.number(value)

    def upheld(self, answer: Answer, deadline: Deadline) -> Answer:
        """The answer, unless it is a conviction that may rest on rounding."""
        subject, certificate = answer.subject, answer.certificate
        if not (self.radii and answer.verdict == "not-bayes"):
            return answer
        assert isinstance(subject, Subject | CountSubject) and certificate is not None
        sigma = subject.noise.tree if isinstance(subject, Subject) else t.ZERO
        if self._all_in(subject.tree, sigma):
            balls = self._with_balls(subject_json(subject))
            if self._convicts(balls, dict(certificate.witness)):
                return answer
            if isinstance(subject, Subject):
                for witness in refutations(subject, deadline, deep=True):
                    if (accepted := accept(subject, witness)) and self._convicts(balls, witness):
                        return Answer.of(subject, *accepted)
        reason = (
            f"No prior gives {described(subject)}, digit for digit. But that may be due only to the"
            f" rounding of a float such as {rational_text(next(iter(self.radii)))}. Write each"
            ' number exactly: in text, such as "sqrt(2)/3", as a Fraction, or with sympy.Rational.'
        )
        return type(answer)("undecided", reason, subject=subject)

    def excuse(self, subject: Subject, prior: t.Node, deadline: Deadline) -> bool:
        """Whether a proposed prior's mismatch may rest on rounding."""
        if self.radii and self._all_in(*(trees := (subject.tree, subject.noise.tree, prior))):
            formula, sigma, prior = (t.fold(tree, self._widened) for tree in trees)
            try:
                with metered(deadline), suppress(NotShown, OutOfTime, RecursionError, BadInput):
                    balls = Subject(subject.kind, as_json(formula), Normal(as_json(sigma)))
                    confirmed(balls, prior)
            except Mismatch:
                return False
        return bool(self.radii)

    def _all_in(self, *trees: t.Node) -> bool:
        """In an expression that sympy left unevaluated, a float may merge with another number."""
        parts = [part for tree in trees for part in t.nodes(tree)]
        for part in parts:
            parts += t.nodes(part.body) if isinstance(part, t.Bound) else []
        numbers = (part for part in parts if isinstance(part, t.Number))
        return self.radii.keys() <= {abs(number.value) for number in numbers}

    def _convicts(self, balls: dict[str, object], witness: Witness) -> bool:
        try:
            return recheck(Certificate(balls, self._with_balls(as_json(witness)), FORMAT)).valid
        except BadInput:
            return False

    def _with_balls(self, fields: dict[str, object]) -> dict[str, object]:
        names = fields.keys() & {"formula", "sigma", "part", "marginal"}
        trees = {name: t.fold(read(str(fields[name]), "y"), self._widened) for name in names}
        return {**fields, **as_json(trees)}

    def _widened(self, node: t.Node, parts: list[t.Node]) -> t.Node:
        if isinstance(node, t.Bound):
            body, low, high = (t.fold(p, self._widened) for p in (node.body, node.low, node.high))
            return type(node)(body, node.variable, low, high)
        if not isinstance(node, t.Number) or (size := abs(node.value)) not in self.radii:
            return t.rebuild(node, parts)
        unknown = t.call("sin", t.multiply(t.number(size), ANGLE))
        ball = t.add(t.multiply(t.number(self.radii[size]), unknown), t.number(size))
        return ball if node.value > 0 else t.negate(ball)


def _simple(x: Fraction, error: Fraction) -> t.Node | None:
    """A short decimal, or a simple p/q, √(p/q) or πp/q, within that relative error of x > 0."""
    height = min(int(CHANCE / error), 10**11)  # the largest pq

    def ratio(r: Fraction, error: Fraction) -> t.Node | None:
        near = r.limit_denominator(max(1, isqrt(int(height / r))))
        fits = abs(near - r) <= error * r and near.numerator * near.denominator <= height
        return t.number(near) if fits else None

    if fraction := ratio(x, error):
        return fraction
    if abs((short := to_digits(x, max(1, len(str(height)) - 1))) - x) <= error * x:
        return t.number(short)
    if square := ratio(x * x, 2 * error):
        return t.power(square, t.HALF)
    multiple = ratio(x / Fraction(pi), error) if error > 2**-52 else None
    return multiple and t.multiply(multiple, t.Pi())

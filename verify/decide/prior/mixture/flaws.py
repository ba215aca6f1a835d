"""A point at which some mixtures of Gaussians are negative, or narrower than the noise."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from verify.decide.accept import Witness
from verify.decide.prior.mixture.hints import Prompter
from verify.errors import NotShown
from verify.formula.gaussians import tidy
from verify.kernel.checks.mixture.giving import variance_of
from verify.kernel.checks.mixture.mass import Point
from verify.kernel.checks.mixture.signed import narrow_part, part_of_sign
from verify.kernel.checks.sign.region import Region
from verify.kernel.expr import tree as t
from verify.kernel.expr.real import enclose
from verify.kernel.measure import Mixture
from verify.kernel.subject import Subject


def flaw_of(mixtures: list[Mixture], subject: Subject, prompter: Prompter) -> Witness:
    """The fields of a `signed` witness that say what is wrong; or NotShown."""
    s, hints = variance_of(subject), prompter.hints
    samples = [(m, x) for m in mixtures for x in prompter.points(m, closely=True)]

    def first(negative: Callable[[Mixture], t.Node]) -> list[tuple[Mixture, Point]]:
        """For each mixture, the first sample at which a formula is negative."""
        found: dict[Mixture, Point] = {}
        for m, x in samples:
            if m not in found and enclose(t.substitute(negative(m), x), bits=256) < 0:
                found[m] = x
        return list(found.items())

    def weight(m: Mixture, sign: int) -> t.Node:
        return t.multiply(t.number(-sign), m.weight)

    def of_sign(sign: int) -> Point:
        for _, x in first(partial(weight, sign=sign)):
            with suppress(NotShown):
                part_of_sign(mixtures, sign, x, s, hints)
                return x
        raise NotShown("the mixtures are not shown to take both signs")

    for m, x in first(lambda m: m.room(s)):
        centre = t.substitute(t.divide(m.b, t.multiply(t.number(-2), m.a)), x)
        narrow_part(mixtures, centre := tidy(Region().form(centre)), x, s, hints)
        return {"finding": "narrow", "centre": centre, "flaw at": x}
    both = {"positive at": of_sign(1)} if subject.kind == "rule" else {}
    return {"finding": "negative", "flaw at": of_sign(-1), **both}

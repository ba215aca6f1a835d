"""The pole test: an integral round a square that no prior allows.

A marginal m is entire, so ∮ (z − c)^k m(z) dz = 0. A rule is σ²M′/M, so ∮ (z − c)^k δ(z) dz/2πiσ²
is the sum of (z − c)^k over the zeros of M in the square: a count for k = 0, and at most that
count times (√2·r)^k in modulus. A pole that cancels adds nothing to either, and neither does a
true rule's simple pole break these laws.
"""

from flint import acb, arb

from verify.kernel import tree as t
from verify.kernel.balls import ball, precision, show, show_complex
from verify.kernel.certificate import Certificate, Fields, Invalid
from verify.kernel.continuation import Loop, Sheet
from verify.kernel.premises import (
    RESIDUE_LAW,
    conclusion,
    impossible_residue,
    noise_variance,
    piece_at,
)
from verify.kernel.subject import Subject
from verify.kernel.work import Work

MAX_POWER = 10_000


def check(certificate: Certificate) -> str:
    subject, fields = Subject.from_json(certificate.subject), Fields(certificate.witness)
    power, work = fields.integer("power", 0, MAX_POWER), Work(fields.bits())
    loop = Loop.read(fields)
    with precision(work.bits):
        piece = piece_at(subject, loop.start, work)
        if subject.kind == "log-density":
            piece = t.call("exp", piece)
        sheet = Sheet.at(piece, loop.start, work).along(loop.approach)
        if subject.kind == "rule":
            reason = _rule(sheet, loop, power, noise_variance(subject, work))
        else:
            reason = _density(sheet, loop, power)
    return f"{reason} {conclusion(subject)}"


def _residue(sheet: Sheet, loop: Loop, power: int) -> acb:
    return sheet.integral(loop.square, loop.centre, power) / acb(0, 2 * arb.pi())


def _weight(power: int) -> str:
    return {0: "", 1: "(z − centre)·"}.get(power, f"(z − centre)^{power}·")


def _density(sheet: Sheet, loop: Loop, power: int) -> str:
    residue = _residue(sheet, loop, power)
    if residue.contains(0):
        raise Invalid(f"the integral round {loop} may be 0")
    return (
        f"The density has a pole or another singularity in {loop}: round it, "
        f"∮ {_weight(power)}m(z) dz/2πi is {show_complex(residue)}, not 0. Under any prior the "
        "marginal is a mixture of normal densities, which has none, real or complex."
    )


def _rule(sheet: Sheet, loop: Loop, power: int, variance: arb) -> str:
    count = _residue(sheet, loop, 0) / variance
    if power == 0:
        total = impossible_residue(count, 0)
        return f"{RESIDUE_LAW} But in {loop} the total residue of δ/σ² is {total}."
    moment = abs(_residue(sheet, loop, power) / variance)
    most = abs(count).upper() * (arb(2).sqrt() * ball(loop.radius)) ** power
    if not moment > most:
        raise Invalid(f"simple poles in {loop} may account for the integral round it")
    return (
        f"{RESIDUE_LAW} But round {loop}, |∮ {_weight(power)}δ(z) dz/2πσ²| is {show(moment)}, "
        f"and such poles, whose residues there total {show_complex(count)}, give at most "
        f"{show(most)}: the rule has a singularity of another kind."
    )

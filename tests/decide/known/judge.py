"""Checks of an answer against what is known. Each yields its complaints, and none if it passes."""

import re
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

from tests.decide.known import wording
from tests.decide.known.cases import case as case_of
from tests.decide.known.evaluation import mp, value_at
from tests.decide.known.wording import Shown
from verify import Certificate, is_bayes, recheck

# Relative tolerances, for an exact formula, for floats, and for numbers that are marked ≈.
EXACT, FLOAT, ROUNDED = 1e-40, 1e-12, 1e-3
# The density is compared at these distances from each landmark. The first two locate its breaks.
OFFSETS = [-1e-9, 1e-9, -0.0371, 0.0371, -0.613, 0.613, -2.71, 2.71]
UNSIMPLIFIED = re.compile(r"\b(sin|cos|exp)\(0\)|\blog\(1\)")


@dataclass(frozen=True)
class Judgement:
    seed: int
    verdict: str
    reason: str
    faults: dict[str, str]  # the first complaint of each check that has one
    seconds: float  # of processor time


def judge(seed, checks=None, budget=120, cases=case_of):
    """The default budget is so long that a slow machine decides what a fast one does."""
    start, case = time.process_time(), replace(cases(seed), budget=budget)
    try:
        answer = is_bayes(**case.arguments)
    except Exception as error:  # every case is good input, so a refusal is a fault too
        verdict, reason, found = "error", "", {check_verdict.__name__: repr(error)}
    else:
        verdict, reason, found = answer.verdict, answer.reason, faults(case, answer, checks)
    return Judgement(seed, verdict, reason, found, time.process_time() - start)


def faults(case, answer, checks=None):
    found = {}
    for check in checks or CHECKS:
        try:
            complaint = next(check(case, answer), None)
        except Exception as error:
            complaint = repr(error)
        if complaint:
            found[check.__name__] = complaint
    return found


def check_verdict(case, answer):
    if answer.verdict not in (case.verdict, "undecided"):
        yield f"the verdict is {answer.verdict}"
    elif (answer.prior is not None) != (answer.verdict in ("bayes", "generalized-bayes")):
        yield f"the verdict {answer.verdict} comes with the prior {answer.prior}"


def check_prior(case, answer):
    """The atoms, weights and density are those of the true prior."""
    if prior := _prior_to_check(case, answer):
        atoms = list(zip(prior.atoms, prior.weights, strict=True))
        shown = Shown(atoms, prior.density or "0", prior.normalised)
        yield from _differences(case.model, shown, FLOAT, EXACT)


def check_words(case, answer):
    """The printed text, read on its own, describes the true prior."""
    if (prior := _prior_to_check(case, answer)) and not wording.ABRIDGED.search(str(prior)):
        tolerance = ROUNDED if "≈" in str(prior) else FLOAT
        for difference in _differences(case.model, wording.read(str(prior)), tolerance, tolerance):
            yield f"{difference}, in: {prior}"


def check_brevity(case, answer):
    """The text is not much longer than the prior written by hand, and a short prior is whole."""
    if prior := _prior_to_check(case, answer):
        text, by_hand = str(prior), len(f"{case.model.measure()}/{case.model.mass or 1}")
        if len(text) > min(100 + 2 * by_hand, 1000):
            yield f"{len(text)} characters, against {by_hand} by hand: {text}"
        if by_hand < 250 and wording.ABRIDGED.search(text):
            yield f"a prior of {by_hand} characters by hand is abridged: {text}"
        if found := UNSIMPLIFIED.search(text):
            yield f"{found[0]} is left in: {text}"


def check_certificate(case, answer):
    """Saved and loaded, the certificate proves the verdict that was given."""
    if answer.verdict == "undecided":
        return
    if answer.certificate is None:
        yield f"{answer.verdict} has no certificate"
        return
    with tempfile.TemporaryDirectory() as folder:
        answer.certificate.save(Path(folder) / "certificate.json")
        result = recheck(Certificate.load(Path(folder) / "certificate.json"))
    if not result.valid:
        yield result.statement
    elif result.verdict != answer.verdict:
        yield f"the certificate of {answer.verdict} proves {result.verdict}"


def check_pasted_prior(case, answer):
    """The prior's formula is confirmed when it is proposed."""
    if prior := _prior_to_check(case, answer):
        again = is_bayes(**case.arguments, prior=prior.formula)
        if (again.proposal, again.verdict) != ("confirmed", case.verdict):
            yield f"{again.proposal} and {again.verdict}, with the prior {prior.formula}"


def check_wrong_prior(case, answer):
    """A wrong prior is not confirmed, and does not lead to a wrong verdict."""
    again = is_bayes(**case.arguments, prior=case.wrong_prior)
    if again.proposal == "confirmed" or again.verdict not in (case.verdict, "undecided"):
        yield f"{again.proposal} and {again.verdict}, with the wrong prior {case.wrong_prior}"


CHECKS = [
    check_verdict,
    check_prior,
    check_words,
    check_brevity,
    check_certificate,
    check_pasted_prior,
    check_wrong_prior,
]


def _prior_to_check(case, answer):
    """A prior beside a wrong verdict is left to `check_verdict`."""
    return answer.prior if answer.verdict == case.verdict else None


def _differences(model, shown, atom_tolerance, density_tolerance):
    """How a measure that is shown differs from the right multiple of the true one."""
    if shown.normalised and model.mass is None:
        yield "an improper prior is said to be normalised"
        return
    marks = [mark.value for mark in model.landmarks] or [mp.zero]
    points = sorted({mark + offset for mark in marks for offset in OFFSETS})
    if density_tolerance == ROUNDED:  # a break may have been rounded past a point beside it
        points = [x for x in points if all(abs(x - mark) > ROUNDED for mark in marks)]
    heights = [(x, model.density.at(x), value_at(shown.density, x)) for x in points]
    true_atoms = _merged((place.value, weight.value) for place, weight in model.atoms)
    shown_atoms = _merged(shown.atoms)
    if len(shown_atoms) != len(true_atoms):
        yield f"there are {len(shown_atoms)} atoms, not {len(true_atoms)}"
        return
    _, peak, shown_peak = max(heights, key=lambda row: row[1])
    if shown.normalised:
        factor = 1 / model.mass.value
    elif peak:
        factor = shown_peak / peak
    else:
        factor = sum(w for _, w in shown_atoms) / sum(w for _, w in true_atoms)
    if not factor > 0:
        yield f"the prior is {_short(factor)} times the true one"
    for (place, weight), (true_place, true_weight) in zip(shown_atoms, true_atoms, strict=True):
        if not _close(place, true_place, atom_tolerance, floor=1e-20):
            yield f"an atom is at {_short(place)}, not {_short(true_place)}"
        if not _close(weight, factor * true_weight, atom_tolerance, floor=1e-290):
            yield f"an atom weighs {_short(weight)}, not {_short(factor * true_weight)}"
    # Rounding a mean or a variance moves a far tail by more than its own size.
    floor = factor * peak * (1e-2 if density_tolerance == ROUNDED else 1e-25)
    for x, height, shown_height in heights:
        if not _close(shown_height, factor * height, density_tolerance, floor):
            yield (
                f"the density at {_short(x)} is {_short(shown_height)}, "
                f"not {_short(factor * height)}"
            )


def _merged(atoms):
    """In order of place, with those at one place added up and those of weight 0 left out."""
    merged = []
    for place, weight in sorted(atoms):
        if merged and place - merged[-1][0] < 1e-60:
            weight += merged.pop()[1]
        merged.append((place, weight))
    return [(place, weight) for place, weight in merged if weight]


def _close(shown, true, tolerance, floor):
    return abs(shown - true) <= tolerance * max(abs(true), floor)


def _short(x):
    return mp.nstr(mp.mpmathify(x), 12)

"""Derive a marginal from Gaussians, and settle whether its prior's mass is finite."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations, product
from typing import NamedTuple

from verify.decide.accept import Witness, as_json
from verify.decide.prior import search as closed_form
from verify.decide.prior.mixture.flaws import flaw_of
from verify.decide.prior.mixture.hints import Prompter, ends_of
from verify.decide.prior.mixture.inversion import Inverted, inverted
from verify.decide.prior.mixture.rule import marginal_of
from verify.errors import NotShown
from verify.formula.gaussians import (
    Gaussians,
    NoMixture,
    gaussians,
    plain_gaussians,
    polynomial,
    turning_points,
)
from verify.formula.text import to_text
from verify.kernel.balls import precision
from verify.kernel.checks.mixture import mass
from verify.kernel.checks.mixture.cells import NAMES, region_on
from verify.kernel.checks.mixture.convergence import Convergence, Term, integrals_in
from verify.kernel.checks.mixture.derivation import derive
from verify.kernel.checks.mixture.giving import LINE, changed, variance_of
from verify.kernel.checks.mixture.identity import written_out
from verify.kernel.checks.sign.region import Region, variables
from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.functions import has_special
from verify.kernel.expr.real import enclose
from verify.kernel.fields import Fields
from verify.kernel.measure import Mixture
from verify.kernel.subject import Subject

MAX_SIZE = 20_000  # of a formula


class Question(NamedTuple):
    subject: Subject
    integrals: list[Term]  # in its formula
    region: Region  # of y, on which the formula has one branch
    knots: list[t.Node]

    def prompter(self, mixtures: list[Mixture]) -> Prompter:
        return Prompter(mixtures, self.integrals, self.knots)

    def giving(self, m: t.Node, mixtures: list[Mixture], prompter: Prompter) -> Witness:
        """What the kernel needs to see that m gives the subject, with all the hints."""
        s = variance_of(self.subject)
        known = [term for mixture in mixtures for term in mass.moments(mixture, s)]
        for term in self.integrals:
            prompter.settle(partial(Convergence.require, term=term, known=known))
        closed = self.subject.kind == "rule" and not self.integrals
        return prompter.fields | ({"marginal": m} if closed else {})


def search(subject: Subject) -> Iterator[Witness]:
    """Where there is nothing to propose, this raises NotShown with the obstacle."""
    if subject.tree.size > MAX_SIZE:
        raise NoMixture
    with precision(128):
        changes = [change for node in t.nodes(subject.tree) if (change := _change(node))]
        given: Witness = {"changes": changes} if changes else {}
        formula = changed(subject.tree, Fields(as_json(given)))
        knots = turning_points([formula], "y")
        region = region_on([LINE._replace(low=knots[-1])] if knots else [])
        marginal = formula if subject.kind == "density" else t.call("exp", formula)
        if subject.kind == "rule":
            marginal = marginal_of(formula, variance_of(subject), region)
        elif subject.kind == "log-density":
            marginal = region.form(marginal).tree
    obstacle: NotShown = NoMixture()
    question = Question(subject, integrals_in(formula), region, knots)
    for build, wholly in product((_prior, _no_prior), (False, True)[: 1 + has_special(marginal)]):
        try:
            with precision(128):
                witness = build(question, marginal, wholly)
        except NotShown as failure:
            obstacle = failure if isinstance(obstacle, NoMixture) and build is _prior else obstacle
        else:
            yield witness | given
    raise obstacle


def _change(node: t.Node) -> Witness | None:
    """A change of variable that takes y out of an integral's ends, or puts it in the Gaussian."""
    if not isinstance(node, t.Integral) or not node.varies:
        return None
    if node.low.varies or node.high.varies:
        if t.INFINITE.keys() & {node.low, node.high}:
            return {
                "integral": node,
                "shift": node.low if node.low.varies else node.high,
                "scale": t.ONE,
            }
        return {"integral": node, "shift": node.low, "scale": t.subtract(node.high, node.low)}
    with suppress(NotShown):
        gaussians(node, Region())
        return None
    for part in t.nodes(node.body) if {node.low, node.high} <= t.INFINITE.keys() else ():
        with suppress(NotShown):
            rest, slope = polynomial(Region().form(part), 1, node.variable)
            if variables(rest.tree) == {"y"} and slope.terms and not slope.tree.varies:
                shift = -polynomial(rest, 1)[1] * forms.atom_form(t.Y) * slope**-1
                change: Witness = {"integral": node, "shift": shift.tree, "scale": t.ONE}
                gaussians(changed(node, Fields(as_json({"changes": [change]}))), Region())
                return change
    return None


def _prior(question: Question, m: t.Node, wholly: bool) -> Witness:
    m, steps, rest, mixtures = _derivation(question, m, wholly)
    prompter, s, proper = question.prompter(mixtures), variance_of(question.subject), True
    witness: Witness = {"test": "mixture", "derivation": _joined("add", steps)}
    if not forms.is_zero(rest):
        witness["rest"] = closed = _closed_form(question.subject, rest.tree)
        proper = closed["verdict"] == "bayes"
    for mixture in mixtures:
        prompter.settle(partial(_require_prior, mixture, s))
    return witness | _verdict(mixtures, proper, prompter) | question.giving(m, mixtures, prompter)


def _require_prior(mixture: Mixture, s: t.Node, convergence: Convergence) -> None:
    mass.require_prior(mixture, s, convergence.hints)


def _no_prior(question: Question, m: t.Node, wholly: bool) -> Witness:
    m, steps, rest, _ = _derivation(question, m, wholly)
    step = _joined("add", [*steps, *map(_gaussian, plain_gaussians(rest, question.region))])
    mixtures = derive(Fields(as_json(step))).mixtures
    prompter = question.prompter(mixtures)
    for mixture in mixtures:
        prompter.settle(partial(Convergence.require, term=Term(mixture.ranges, mixture.marginal)))
    flaw = flaw_of(mixtures, question.subject, prompter)
    return {"test": "signed", "derivation": step, **flaw, **question.giving(m, mixtures, prompter)}


def _derivation(
    question: Question, m: t.Node, wholly: bool
) -> tuple[t.Node, list[Witness], forms.Form, list[Mixture]]:
    """The marginal, its steps, the terms that are left, and the mixtures that the steps give."""
    found, left = gaussians(written_out(m, wholly), question.region)
    integrals, rest = inverted(left, question.region)
    if not (steps := [*map(_step, found), *map(_by_antiderivative, integrals)]):
        raise NoMixture
    first, *_ = mixtures = derive(Fields(as_json(_joined("add", steps)))).mixtures
    weights = [
        enclose(t.substitute(first.weight, x)) for x in question.prompter([first]).points(first)
    ]
    if (
        question.subject.kind == "rule"
        and any(w < 0 for w in weights)
        and not any(w > 0 for w in weights)
    ):
        return _derivation(question, t.negate(m), wholly)
    return m, steps, rest, mixtures


def _joined(name: str, steps: list[Witness]) -> Witness:
    return {"step": name, "parts": steps} if steps[1:] else steps[0]


def _gaussian(mixture: Mixture) -> Witness:
    return {"step": "gaussian", "weight": mixture.weight, "a": mixture.a, "b": mixture.b}


def _step(found: Gaussians) -> Witness:
    mixture, others = found
    if len(names := NAMES[len(mixture.ranges) :]) < len(others):
        raise NotShown(f"its prior would have more than {len(NAMES)} nested integrals and sums")
    pairs = zip(names, others, strict=False)
    series: list[Witness] = [{"step": "exp", "variable": n, "of": _gaussian(g)} for n, g in pairs]
    step = _joined("multiply", [_gaussian(mixture), *series])
    for over in reversed(mixture.ranges):
        name = "integrate" if over.kind is t.Integral else "sum"
        step = {"step": name, "variable": over.variable, **ends_of(over), "of": step}
    return step


def _by_antiderivative(integral: Inverted) -> Witness:
    (found,), _ = gaussians(integral.over.total(integral.integrand), Region())
    return _step(found) | {"antiderivative": integral.antiderivative, "divisor": integral.divisor}


def _closed_form(subject: Subject, marginal: t.Node) -> Witness:
    """The witness of the `prior` test, without a mass that the kernel might not recognise."""
    part = replace(subject, kind="density", formula=to_text(marginal))
    if (witness := next(closed_form.search(part)))["test"] != "prior":
        raise NotShown("its part in closed form is the marginal of no prior")
    kept = {name: value for name, value in witness.items() if name not in ("test", "mass")}
    return {"marginal": marginal, **kept}


def _verdict(mixtures: list[Mixture], proper: bool, prompter: Prompter) -> Witness:
    points = ((m, x) for m in mixtures for x in prompter.points(m))
    if (
        point := next((x for m, x in points if mass.has_weight(m, x, prompter.hints)), None)
    ) is None:
        raise NotShown("the prior may be 0")
    found: Witness = {"verdict": "bayes" if proper else "generalized-bayes", "positive at": point}
    unsettled = []
    for mixture in mixtures:
        try:
            prompter.settle(partial(mass.require_finite_mass, mixture))
        except NotShown:
            prompter.settle(partial(mass.require_finite_marginal, mixture))
            unsettled.append(mixture)
    if not (unsettled and proper):
        return found
    for mixture in unsettled:
        for point in _slices(mixture, prompter):
            if mass.has_infinite_mass(mixture, point, prompter.convergence):
                return found | {"verdict": "generalized-bayes", "infinite at": point}
    raise NotShown("it was not settled whether the prior is proper")


def _slices(mixture: Mixture, prompter: Prompter) -> Iterator[mass.Point]:
    """No variable fixed; then some of the indices; and then every variable."""
    indices = [over.variable for over in mixture.ranges if over.kind is t.Summation]
    points = list(prompter.points(mixture))
    for count in range(len(indices) + 1):
        for names in combinations(indices, count):
            yield {name: points[0][name] for name in names}
    yield from points

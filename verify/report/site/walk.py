"""The guided walk: for each step its claims, its figure, and the numbers that its text quotes."""

from collections import deque
from collections.abc import Callable, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from flint import arb
from matplotlib.figure import Figure

from verify.claims.runner import DEFAULT_TIMEOUT
from verify.claims.workers import Lost, in_workers
from verify.estimators import compare, display, simulate
from verify.estimators.simulation import MEANS
from verify.explain.prose import plain
from verify.formula.numbers import rational_text
from verify.report.figures import heat, inverse, rates, ridge, shrinkage
from verify.report.figures.methods import methods
from verify.report.figures.squeeze import squeeze
from verify.report.figures.stacking import stacked
from verify.report.figures.style import render
from verify.sequence import EXAMPLES, Study, adapt, from_formula

DIGITS = (1, 1.5, 2, 3, 5, 7)
EPSILONS = [*(f"{digit * 10.0**power:.4g}" for power in (-4, -3, -2) for digit in DIGITS), "0.1"]
TIMES = [Fraction(k, 40) for k in range(19)]
SIZES = [10 ** (k / 2) for k in range(4, 21)]
INFLATION, REPETITIONS = 2, 100

Facts = dict[str, Any]
Draw = Callable[[int], tuple[Figure, Facts]]  # from the run's seed


class Step(NamedTuple):
    name: str
    """Of its anchor, its figure and its template."""
    title: str
    claims: tuple[str, ...]
    """The first is the one that the step is about."""
    draw: Draw

    @property
    def files(self) -> tuple[str, str]:
        return f"figures/{self.name}.svg", f"figures/{self.name}-narrow.svg"


class Drawing(NamedTuple):
    wide: bytes
    narrow: bytes
    facts: Facts


STEPS: list[Step] = []


def step(*claims: str) -> Callable[[Draw], None]:
    """Add a function to the walk. It names the step, and its docstring is the title."""
    return lambda f: STEPS.append(Step(f.__name__.lstrip("_"), str(f.__doc__), claims, f))


@step("tweedie.mean", "risk.linear-rule", "tweedie.less-extreme")
def _shrinkage(seed: int) -> tuple[Figure, Facts]:
    """A prior shrinks through its marginal"""
    return shrinkage.shrinkage(), {}


@step("convexity.gaussian", "tweedie.variance", "convexity.not-sufficient")
def _convexity(seed: int) -> tuple[Figure, Facts]:
    """Every prior makes $c$ convex"""
    return shrinkage.convexity(), {}


@step("polynomial.theorem", "polynomial.quadratic")
def _theorem(seed: int) -> tuple[Figure, Facts]:
    """The theorem, in three lines"""
    return squeeze(), {}


@step("polynomial.improper", "polynomial.growth", "polynomial.entire")
def _ridge(seed: int) -> tuple[Figure, Facts]:
    """The ridge, which reaches improper priors"""
    witness = ridge.witness()
    return ridge.ridge(), {"x": witness.x, "t": witness.t, "excess": witness.excess}


@step("polynomial.marcinkiewicz", "polynomial.characteristic-function")
def _inverse(seed: int) -> tuple[Figure, Facts]:
    """A density that dips below zero"""
    found = {epsilon: inverse.transform(epsilon) for epsilon in EPSILONS}
    frames = []
    for epsilon, each in found.items():
        if (dip := each.dip.enclosure) is not None:
            frame = {"value": epsilon, "h": _short(each.heights)}
            frames.append(frame | {"dip": _dip(each.dip.witness["x"], dip, "h({})")})
    figure = inverse.inverse(found["0.01"], found["0.001"], found["0.0001"])
    return figure, {"x": [float(x) for x in inverse.X], "frames": frames}


@step("heat.polynomial-fails", "heat.necessary", "heat.local-extension.repair")
def _heat(seed: int) -> tuple[Figure, Facts]:
    """Heat, flowing backward"""
    flows = [heat.flow(time) for time in TIMES]
    frames = []
    for flow in flows:
        true, impostor = (_short(heat.mirrored(u)) for u in (flow.true, flow.impostor))
        time = f"{float(flow.time):g}"
        dip = flow.dip and _dip(*flow.dip, f"u({{}}, {time})")
        frames.append({"value": time, "true": true, "impostor": impostor, "dip": dip})
    figure = heat.heat([flows[k] for k in (0, 6, 10, 16)])
    return figure, {"x": heat.X.tolist(), "frames": frames}


@step("estimators.lindsey", "estimators.npmle", "estimators.convex-mle")
def _estimators(seed: int) -> tuple[Figure, Facts]:
    """The estimators, side by side"""
    data = simulate(seed=seed)
    comparison = compare(data.y)
    rows = [[*display.cells(fit)[:3], f"{data.risk(fit):.3f}"] for fit in comparison.fits]
    facts: Facts = {"n": f"{len(data.y):,}", "rows": rows, "oracle": f"{data.risk():.3f}"}
    facts |= {"atoms": ", ".join(f"{atom:g}" for atom in MEANS), "failures": comparison.failures}
    return methods(comparison, data.oracle), facts


@step("adaptive.empirical-rate", "adaptive.hierarchical-rate", "adaptive.fixed-prior")
def _rates(seed: int) -> tuple[Figure, Facts]:
    """Adapting to unknown smoothness"""
    study = _study("self-similar", seed)
    slopes = {}
    for method in ("empirical", "hierarchical"):
        rows = [(r.n, r.error) for r in study.results if r.method == method and r.n >= 1e6]
        log_n, log_error = np.log(rows).T
        slopes[method] = f"{np.polyfit(log_n, log_error, 1)[0]:.3f}"
    return rates.rates(study, 1, (0.5, 1, 2, 3)), {"slopes": slopes, "repetitions": REPETITIONS}


@step("adaptive.deceptive", "adaptive.coverage", "adaptive.inflation")
def _deception(seed: int) -> tuple[Figure, Facts]:
    """Coverage, and a truth that deceives"""
    honest, deceptive, n = _study("self-similar", seed), _study("deceptive", seed), 1e7
    worst = next(row for row in deceptive.results if row.n == n and row.method == "empirical")
    radii, covered = f"{worst.error / worst.radius:.1f}", round(worst.coverage * REPETITIONS)
    facts = {"radii": radii, "covered": covered, "repetitions": REPETITIONS}
    return rates.deception(honest, deceptive, n), facts


def draw(steps: Sequence[Step], seed: int, processes: int | None) -> dict[str, Drawing | Lost]:
    """In workers, as claims are: a fault that fails a claim must not cost the whole report."""
    jobs = deque((step.name, seed) for step in steps)
    replies = in_workers(_drawing, jobs, lambda job: 5 * DEFAULT_TIMEOUT, processes)
    return {name: reply for (name, _), reply in replies}


def _drawing(job: tuple[str, int]) -> Drawing:
    name, seed = job
    figure, facts = next(step for step in STEPS if step.name == name).draw(seed)
    return Drawing(render(figure, "svg"), render(stacked(figure), "svg"), facts)


def _study(truth: str, seed: int) -> Study:
    theta = from_formula(EXAMPLES[truth])
    return adapt(theta, SIZES, inflation=INFLATION, repetitions=REPETITIONS, seed=seed)


def _short(values: Sequence[float]) -> list[float]:
    return [float(f"{value:.4g}") for value in values]


def _dip(x: Fraction, ball: arb, name: str) -> Facts:
    """A point where a function is negative, with bounds on its value as LaTeX and as text."""
    low, high = _rounded(ball.lower(), ROUND_FLOOR), _rounded(ball.upper(), ROUND_CEILING)
    latex = rf"{low} \le {name.format(rational_text(x))} \le {high}"
    return {"at": float(x), "depth": float(ball), "latex": latex, "text": plain(f"${latex}$")}


def _rounded(end: arb, direction: str) -> str:
    """An end of a ball to four digits, as LaTeX."""
    exact = end.fmpq()
    mantissa, power = f"{Context(4, direction).divide(int(exact.p), int(exact.q)):.3e}".split("e")
    return rf"{mantissa} \times 10^{{{int(power)}}}" if int(power) else mantissa

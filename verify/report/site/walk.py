"""The guided walk: for each step its claims, its figure, and the numbers that its text quotes."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb
from matplotlib.figure import Figure

from verify.claims.runner import DEFAULT_TIMEOUT
from verify.claims.workers import Lost, in_workers
from verify.estimators import compare, display, simulate
from verify.estimators.simulation import MEANS
from verify.formula.numbers import show
from verify.report.figures import heat, inverse, rates, ridge, shrinkage
from verify.report.figures.fits import draw_fits
from verify.report.figures.stacking import stacked
from verify.report.figures.style import render
from verify.report.prose import plain
from verify.sequence import EXAMPLES, Study, adapt, from_formula

EPSILONS = [
    f"{digit * 10.0**power:.4g}" for power in (-4, -3, -2) for digit in (1, 1.5, 2, 3, 5, 7)
]
EPSILONS += ["0.1"]
TIMES = [Fraction(k, 40) for k in range(19)]
SIZES = [10 ** (k / 2) for k in range(4, 21)]
INFLATION, REPETITIONS = 2, 100

Facts = dict[str, Any]


@dataclass(frozen=True)
class Step:
    name: str
    """Of its anchor, its figure and its template."""
    title: str
    claims: tuple[str, ...]
    """The first is the one that the step is about."""
    draw: Callable[[int], tuple[Figure, Facts]]
    """Takes the run's seed."""

    @property
    def files(self) -> tuple[str, str]:
        return f"figures/{self.name}.svg", f"figures/{self.name}-narrow.svg"


@dataclass(frozen=True)
class Drawing:
    wide: bytes
    narrow: bytes
    facts: Facts


def _ridge(seed: int) -> tuple[Figure, Facts]:
    witness = ridge.witness()
    return ridge.ridge(), {"x": witness.x, "t": witness.t, "excess": witness.excess}


def _inverse(seed: int) -> tuple[Figure, Facts]:
    found = {epsilon: inverse.transform(epsilon) for epsilon in EPSILONS}
    frames = [
        {
            "value": epsilon,
            "h": _short(each.heights),
            "at": float(each.dip.witness["x"]),
            "depth": float(dip),
            **_proved(dip),
        }
        for epsilon, each in found.items()
        if (dip := each.dip.enclosure) is not None
    ]
    figure = inverse.inverse(found["0.01"], found["0.001"], found["0.0001"])
    return figure, {"x": [float(x) for x in inverse.X], "frames": frames}


def _heat(seed: int) -> tuple[Figure, Facts]:
    flows = [heat.flow(time) for time in TIMES]
    frames = []
    for flow in flows:
        lowest = min(range(len(heat.HALF)), key=lambda k: float(flow.impostor[k]))
        frames.append(
            {
                "value": f"{float(flow.time):g}",
                "true": _short(heat.mirrored(flow.true)),
                "impostor": _short(heat.mirrored(flow.impostor)),
                "at": float(heat.HALF[lowest]),
                **_proved(flow.impostor[lowest]),
            }
        )
    figure = heat.heat([flows[k] for k in (0, 6, 10, 16)])
    return figure, {"x": heat.X.tolist(), "frames": frames}


def _estimators(seed: int) -> tuple[Figure, Facts]:
    data = simulate(seed=seed)
    comparison = compare(data.y)
    rows = [[*display.cells(fit)[:3], f"{data.risk(fit):.3f}"] for fit in comparison.fits]
    facts: Facts = {"n": f"{len(data.y):,}", "rows": rows, "oracle": f"{data.risk():.3f}"}
    facts |= {"atoms": ", ".join(f"{atom:g}" for atom in MEANS), "failures": comparison.failures}
    return draw_fits(comparison, data.oracle), facts


def _rates(seed: int) -> tuple[Figure, Facts]:
    study = _study("self-similar", seed)
    slopes = {}
    for method in ("empirical", "hierarchical"):
        rows = [(r.n, r.error) for r in study.results if r.method == method and r.n >= 1e6]
        log_n, log_error = np.log(rows).T
        slopes[method] = f"{np.polyfit(log_n, log_error, 1)[0]:.3f}"
    return rates.rates(study, 1, (0.5, 1, 2, 3)), {"slopes": slopes, "repetitions": REPETITIONS}


def _deception(seed: int) -> tuple[Figure, Facts]:
    honest, deceptive, n = _study("self-similar", seed), _study("deceptive", seed), 1e7
    worst = next(row for row in deceptive.results if row.n == n and row.method == "empirical")
    facts = {
        "radii": f"{worst.error / worst.radius:.1f}",
        "covered": round(worst.coverage * REPETITIONS),
        "repetitions": REPETITIONS,
    }
    return rates.deception(honest, deceptive, n), facts


STEPS = (
    Step(
        "shrinkage",
        "A prior shrinks through its marginal",
        ("tweedie.mean", "risk.linear-rule", "tweedie.less-extreme"),
        lambda seed: (shrinkage.shrinkage(), {}),
    ),
    Step(
        "convexity",
        "Every prior makes $c$ convex",
        ("convexity.gaussian", "tweedie.variance", "convexity.not-sufficient"),
        lambda seed: (shrinkage.convexity(), {}),
    ),
    Step(
        "ridge",
        "The ridge, and the theorem",
        ("polynomial.theorem", "polynomial.growth", "polynomial.entire"),
        _ridge,
    ),
    Step(
        "inverse",
        "A density that dips below zero",
        ("polynomial.marcinkiewicz", "polynomial.characteristic-function"),
        _inverse,
    ),
    Step(
        "heat",
        "Heat, flowing backward",
        ("heat.polynomial-fails", "heat.necessary", "heat.local-extension.repair"),
        _heat,
    ),
    Step(
        "estimators",
        "The estimators, side by side",
        ("estimators.lindsey", "estimators.npmle", "estimators.convex-mle"),
        _estimators,
    ),
    Step(
        "rates",
        "Adapting to unknown smoothness",
        ("adaptive.empirical-rate", "adaptive.hierarchical-rate", "adaptive.fixed-prior"),
        _rates,
    ),
    Step(
        "deception",
        "Coverage, and a truth that deceives",
        ("adaptive.deceptive", "adaptive.coverage", "adaptive.inflation"),
        _deception,
    ),
)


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


def _proved(ball: arb) -> dict[str, str]:
    """The value as LaTeX and as text, if it is certainly negative."""
    mantissa, _, power = show(ball, 4).partition("e")
    latex = rf"{mantissa} \times 10^{{{power}}}" if power else mantissa
    return {"latex": latex, "text": plain(f"${latex}$")} if ball < 0 else {"latex": "", "text": ""}

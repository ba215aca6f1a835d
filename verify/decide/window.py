"""A range of y on which a formula's distance from Bayes is worth asking for, and can be given."""

from fractions import Fraction
from itertools import pairwise

from flint import arb

from verify.decide.deadline import Deadline, OutOfTime
from verify.decide.decimals import simplest, to_multiple
from verify.decide.landmarks import landmarks
from verify.decide.roots import anchors
from verify.kernel.balls import ball, precision
from verify.kernel.expr import tree as t
from verify.kernel.expr.functions import has_bound
from verify.kernel.expr.real import enclose
from verify.kernel.subject import Subject
from verify.kernel.work import metered

REACH = 4  # in units of σ, on each side
STEEP = 10**6  # a rule that moves by so many σ is past drawing
SECONDS = 0.5
NEAR, NEARER = Fraction(1, 10**6), Fraction(1, 10**12)

Range = tuple[Fraction, Fraction]


def window(subject: Subject) -> Range | None:
    """The range covers the bulk, but avoids poles, holes, and a density's jumps and zeros."""
    probe = _Probe(subject)
    bits = 72 if has_bound(subject.tree) else 192
    try:
        with precision(bits, 10), metered(Deadline.after(4 * SECONDS)):
            return _search(probe)
    except OutOfTime:  # its values are too dear to steer by
        return -REACH * probe.sigma, REACH * probe.sigma


def _search(probe: "_Probe") -> Range | None:
    marks = landmarks(probe.tree, Deadline.after(SECONDS))
    for centre in _centres(probe, marks):
        low, high = centre - REACH * probe.sigma, centre + REACH * probe.sigma
        faults = sorted(x for x in marks if low <= x <= high and not probe.is_bounded_near(x))
        runs = sorted(pairwise([low, *faults, high]), key=lambda run: (run[0] - run[1], -run[0]))
        for start, end in (run for run in runs if run[0] < run[1]):
            margin = min(probe.sigma / 2, (end - start) / 8)
            if start in faults:
                start = simplest(start + margin / 2, start + margin)
            if end in faults:
                end = simplest(end - margin, end - margin / 2)
            if found := probe.narrowed(start, end):
                return found
    return None


class _Probe:
    """The rule, as far as single values show it. It steers, and proves nothing."""

    def __init__(self, subject: Subject) -> None:
        self.is_rule = subject.kind == "rule"
        self.tree = t.call("log", subject.tree) if subject.kind == "density" else subject.tree
        self.sigma = Fraction(f"{float(subject.noise.sd(64)):.1g}")

    def slope(self, a: Fraction, b: Fraction) -> arb:
        """The rule at a, or σ² times the slope of log m from a to b; in units of σ."""
        if self.is_rule:
            return enclose(self.tree, a) / ball(self.sigma)
        return (enclose(self.tree, b) - enclose(self.tree, a)) * ball(self.sigma / (b - a))

    def is_bounded_near(self, x: Fraction) -> bool:
        for side in self.sigma, -self.sigma:
            near, nearer = (self.slope(x + side * h, x - 2 * side * h) for h in (NEAR, NEARER))
            if not abs(nearer - near) < (1 + abs(near)) / 10:
                return False
        return True

    def narrowed(self, start: Fraction, end: Fraction) -> Range | None:
        """The range, less the ends at which the rule is enormous or has no value."""
        step = (end - start) / 4
        for low, high in (0, 4), (1, 3), (2, 4), (0, 2), (1, 2), (2, 3):
            points = (start + k * step for k in range(low, high + 1))
            near = (x + NEAR * step * (1 if x < end else -2) for x in points)
            values = [self.slope(x, x + NEARER * step) for x in near]
            if all(abs(value - values[0]) < STEEP for value in values):
                return start + low * step, start + high * step
        return None


def _centres(probe: _Probe, marks: set[Fraction]) -> list[Fraction]:
    """For a density, where it seems highest. For a rule 0, unless all its knots are far away."""
    knots = sorted(marks, key=abs)[:3]
    if probe.is_rule:
        is_far = knots and abs(knots[0]) >= REACH * probe.sigma
        places = [*knots, Fraction(0)] if is_far else [Fraction(0), *knots]
    else:
        places = [centre for centre, _ in anchors(probe.tree)]
        heights = {x: enclose(probe.tree, x + NEAR * probe.sigma) for x in places}
        places.sort(key=lambda x: -float(heights[x]) if heights[x].is_finite() else float("inf"))
        places += knots
    return [to_multiple(x, probe.sigma) for x in places]

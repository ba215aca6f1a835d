"""A verdict of `not-bayes` as a Coq file."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import pairwise
from math import lcm

from verify.decide.answer import Answer
from verify.decide.deadline import Deadline
from verify.decide.landmarks import bits_for, landmarks, piece_at, stretches
from verify.errors import NotShown
from verify.export.cells import PRECISIONS, Cell, Side, at_once, overhead, unary_length
from verify.export.degrees import exponent_of, leading_term, multiplied_out, seconds_to_multiply
from verify.export.library import assemble
from verify.export.potential import piece_on, rise, values_at, values_on
from verify.export.regions import evaluation
from verify.export.script import Script
from verify.export.separation import Search, Square
from verify.export.terms import argument, conjunction, requirements, term, without_gamma
from verify.export.unfolding import put
from verify.formula.text import to_text
from verify.kernel.balls import midpoint
from verify.kernel.expr import tree as t
from verify.kernel.noise import Normal
from verify.kernel.subject import Subject

MAIN_THEOREM = 4.0  # seconds that its proof takes beyond the other lemmas

CLAIM = """\
Definition {name} (y : R) : R := {formula}.

(* Where that has a value. Coq gives 1/0 and ln 0 one too, and the claim does not use it. *)
Definition has_value (y : R) : Prop := {has_value}.

(* The noise is N(0, noise_sd ^ 2). *)
Definition noise_sd : R := {sigma}.

Definition claim : Prop :=
  ~ exists {unknowns}finite_marginal (normal (noise_sd ^ 2)) F /\\
    forall y, has_value y ->
      {equation}."""
SCALED = "(F : Prior) (k : R), 0 < k /\\ "
MARGINAL = "marginal (normal (noise_sd ^ 2)) F y = k * "
CLAIMS = {
    "density": ("the_density", SCALED, f"{MARGINAL}the_density y"),
    "log-density": ("the_log_density", SCALED, f"{MARGINAL}exp (the_log_density y)"),
    "rule": (
        "the_rule",
        "F : Prior, ",
        "mean (normal (noise_sd ^ 2)) F (fun mu => mu) y = the_rule y",
    ),
}


def conviction_file(answer: Answer, deadline: Deadline) -> str:
    """The text of the file; or NotShown, with the reason that there is none."""
    if answer.verdict != "not-bayes":
        raise NotShown(f"only not-bayes is exported, and the verdict is {answer.verdict}")
    if not isinstance(subject := answer.subject, Subject) or not isinstance(subject.noise, Normal):
        raise NotShown("only a formula under normal noise is exported")
    subject = replace(subject, formula=to_text(without_gamma(subject.tree)))
    name, unknowns, equation = CLAIMS[subject.kind]
    claim = CLAIM.format(
        name=name,
        formula=term(subject.tree),
        has_value=conjunction(requirements(subject.tree)),
        sigma=term(subject.noise.tree),
        unknowns=unknowns,
        equation=equation,
    )
    reason = "no short separation witness was found"
    for lemmas, write in _arguments(subject, deadline):
        try:
            script = write()
        except NotShown as failure:
            reason = f"a witness was found, but {failure}"
        else:
            title = f"No prior, proper or improper, gives this {subject.kind.replace('-', ' ')}."
            return assemble(title, claim, script, lemmas)
    raise NotShown(reason)


def _arguments(subject: Subject, deadline: Deadline) -> Iterator[tuple[str, Callable[[], Script]]]:
    """Each way to convict: the file of its lemmas, and what writes its proof."""
    knots = landmarks(subject.tree, deadline.share(0.25))
    for stretch in sorted(stretches(knots), key=lambda stretch: abs(stretch.point))[:20]:
        x, radius = stretch.point, stretch.margin / 2
        for leading, expanded in _polynomial_near(subject, x):
            cell = Cell((Side("y", x - radius, x + radius),), (), PRECISIONS[1])
            yield "Degrees", partial(_polynomial_proof, subject, cell, leading, expanded)
    search = Search(subject, knots)
    if subject.kind != "rule":
        for square in search.squares():
            yield "Squares", partial(_density_proof, subject, square)
        return
    for pair in search.falls():
        yield "Rules", partial(_fall_proof, subject, *pair)
    for square in search.squares():
        yield "Rules", partial(_rule_proof, subject, square, search.knots)


def _polynomial_near(subject: Subject, x: Fraction) -> Iterator[tuple[t.Node, t.Node | None]]:
    """The leading coefficient of the log density or the rule near x, if its degree is too high.

    It is first taken as the formula is written, and then with the formula multiplied out, in case
    the highest terms cancel.
    """
    lowest = 2 if subject.kind == "rule" else 3
    with suppress(NotShown):
        if (piece := piece_at(subject.tree, x, bits_for(x))) is not None:
            piece = exponent_of(piece) if subject.kind == "density" else piece
            if (top := leading_term(piece)).degree >= lowest:
                yield top.coefficient, None
                if (top := leading_term(expanded := multiplied_out(piece))).degree >= lowest:
                    yield top.coefficient, expanded


def _polynomial_proof(
    subject: Subject, cell: Cell, leading: t.Node, expanded: t.Node | None
) -> Script:
    if piece_on(subject.tree, cell) is None:
        raise NotShown("Coq cannot tell on which piece an interval lies")
    lemma = "no_polynomial_rule" if subject.kind == "rule" else "no_polynomial_density"
    script = Script(
        [f"eapply ({lemma} {' '.join(map(argument, cell.box[0].ends))})."], MAIN_THEOREM
    )
    script.goal(_evaluation(t.Comparison(t.ZERO, "<", subject.noise.tree), "unfold noise_sd"))
    script.goal(Script(["lra."]))
    script.goal(values_on(subject.tree, cell))
    unfold, bits = f"unfold {CLAIMS[subject.kind][0]}", f"{cell.bits}%positive"
    cost, tactic = subject.tree.size / 500 + unary_length(subject.tree) / 2500, f"find_piece {bits}"
    if subject.kind != "rule":
        script.goal(Script([f"intros y within; {unfold}; {tactic}."]))
        script.goal(Script(["find_exponent."]))
        unfold, tactic = "cbv beta", "reflexivity"
    if expanded is not None:
        tactic = f"transitivity {argument(expanded)}; [multiply_out {bits} | reflexivity]"
        cost += seconds_to_multiply(subject.tree) + 4 * overhead(expanded)
    script.goal(Script([f"intros y within; {unfold}; {tactic}."], cost))
    size = (expanded or subject.tree).size
    script.goal(Script(["find_leading."], size / 1000))
    script.goal(Script(["reflexivity."]))
    script.goal(evaluation(t.Comparison(leading, "!=", t.ZERO), {}))
    return script


def _variance(subject: Subject) -> t.Node:
    return t.Power(subject.noise.tree, t.number(2))


def _evaluation(goal: t.Comparison, unfold: str) -> Script:
    return evaluation(goal, {}, f"{unfold}; ")


def _applying(lemma: str, subject: Subject) -> Script:
    """Each lemma asks first that the variance be positive."""
    script = Script([f"{lemma}."])
    script.goal(_evaluation(t.Comparison(t.ZERO, "<", _variance(subject)), "unfold noise_sd"))
    return script


def _applying_square(lemma: str, subject: Subject, square: Square) -> tuple[Script, list[str]]:
    """The proof as far as the square's expansion, and the points as Coq then writes them."""
    d = lcm(*(y.denominator for y in square.points))
    numerators = [int(y * d) for y in square.points]
    a, b = numerators[0], numerators[:2][-1] - numerators[0]
    root = " :: ".join([*map(str, square.root), "nil"])
    grid = f"{argument(square.centre)} ({a}) ({b}) {d}"
    script = _applying(f"eapply ({lemma} {grid}\n  ({root})%Z)", subject)
    script.goal(Script(["vm_compute; reflexivity."]))
    return script, [f"({n} / {d})" for n in numerators]


def _density_proof(subject: Subject, square: Square) -> Script:
    script, _ = _applying_square("no_density", subject, square)
    values = values_at(subject.tree, *square.points)
    script.goal(Script([f"cbn [at_each]; {values.text}"], values.seconds))
    density = subject.tree if subject.kind == "density" else t.call("exp", subject.tree)
    distance = t.Power(t.Sum((t.Y, t.number(-square.centre))), t.number(2))
    spread = t.Power(t.Product((t.number(2), _variance(subject))), t.MINUS_ONE)
    tilted = t.Product((t.call("exp", t.Product((distance, spread))), density))
    terms = (
        t.Product((t.Number(Fraction(w)), put(tilted, {t.Y: t.number(y)})))
        for w, y in zip(square.weights, square.points, strict=True)
    )
    unfold = f"cbn [total]; unfold tilting, noise_sd, {CLAIMS[subject.kind][0]}"
    script.goal(_evaluation(t.Comparison(t.Sum(tuple(terms)), "<", t.ZERO), unfold))
    return script


def _fall_proof(subject: Subject, a: Fraction, b: Fraction) -> Script:
    script = _applying(f"apply (no_decreasing_rule _ _ _ {argument(a)} {argument(b)})", subject)
    script.goal(Script(["lra."]))
    script.goal(values_at(subject.tree, a, b))
    at_a, at_b = (put(subject.tree, {t.Y: t.number(y)}) for y in (a, b))
    script.goal(_evaluation(t.Comparison(at_b, "<", at_a), "unfold the_rule"))
    return script


def _rule_proof(subject: Subject, square: Square, knots: list[Fraction]) -> Script:
    script, names = _applying_square("no_rule _ _ _", subject, square)
    points, start = square.points, square.points[0]
    tolerance = midpoint(square.margin * subject.noise.variance()) / (8 * len(points))
    script.add("intros G steps start.")
    box = [Side("G0", Fraction(0), Fraction(0))]
    for k, ends in enumerate(pairwise(points), 1):
        low, high = rise(subject.tree, knots, ends, tolerance, script)
        box.append(Side(f"G{k}", box[-1].ends[0] + low, box[-1].ends[1] + high))
    plain = [f"replace {n} with {argument(y)} by lra" for n, y in zip(names, points, strict=True)]
    script.add(f"cbn [total]; revert start; {'; '.join(plain)}; intros start.", 0.05 * len(points))
    terms = []
    for side, y, weight in zip(box, points, square.weights, strict=True):
        bounds = f" <= G {argument(y)} <= ".join(map(argument, side.ends))
        script.add(f"assert ({bounds}) by lra.", 0.1)
        shift = t.Product((t.number(-square.centre), t.Sum((t.number(y), t.number(-start)))))
        level = t.Sum((t.Variable(side.name), shift))
        exponent = t.Product((level, t.Power(_variance(subject), t.MINUS_ONE)))
        terms.append(t.Product((t.number(weight), t.call("exp", exponent))))
    for bits in PRECISIONS[1:]:
        cell, goal = Cell(tuple(box), (), bits), t.Comparison(t.Sum(tuple(terms)), "<", t.ZERO)
        if step := at_once(goal, cell):
            script.add(f"unfold noise_sd; {step.tactic}.", step.seconds)
            return script
    raise NotShown("its margin is lost in the integrals of the rule")

"""`verify probe`: the exact witnesses and the classical probes, on one polynomial."""

from __future__ import annotations

from math import ceil, log2
from typing import TYPE_CHECKING

import click

from verify.cli.output import json_option, print_json, print_paragraph, print_table
from verify.errors import BadInput

if TYPE_CHECKING:
    from verify.numeric import Finding, Polynomial

MIN_DIGITS, MAX_DIGITS = 5, 1000


@click.command()
@click.option("--log-density", metavar="POLYNOMIAL", help="log m, as a formula in y.")
@click.option("--coefficients", metavar="B0,B1,...", help="log m by its terms, the constant first.")
@click.option("--digits", default=50, show_default=True, help="Working precision. More sees more.")
@click.option("--time", default="1e-6", show_default=True, help="Backward time s to rule out.")
@click.option("--bound", default="1e100", show_default=True, help="Bound B to rule out.")
@json_option
def command(
    log_density: str | None,
    coefficients: str | None,
    digits: int,
    time: str,
    bound: str,
    as_json: bool,
) -> None:
    """Probe m = exp(POLYNOMIAL) as a marginal under unit noise.

    Each probe proves a failure, with a witness and an enclosure, or says "not shown".

    \b
    verify probe --log-density "-y^2/4 - 0.001*y^4"
    verify probe --coefficients 0,0,-1/4,0,-1e-3 --digits 100
    """
    from verify.numeric import survey
    from verify.numeric.reading import from_coefficients, from_formula, number
    from verify.priors.exact import written

    if (log_density is None) == (coefficients is None):
        raise BadInput("give the polynomial once, with either --log-density or --coefficients")
    if not MIN_DIGITS <= digits <= MAX_DIGITS:
        raise BadInput(f"--digits must be from {MIN_DIGITS} to {MAX_DIGITS}")
    if log_density is not None:
        polynomial = from_formula(log_density)
    else:
        polynomial = from_coefficients(coefficients or "")
    prec = ceil(digits * log2(10))
    probes = survey(polynomial, number(time, "--time"), number(bound, "--bound"), prec)
    findings = [_ridge(polynomial, prec), *probes]
    conclusion = _conclusion(polynomial, findings)
    if as_json:
        print_json(
            {
                "log_density": str(polynomial),
                "coefficients": [written(value) for value in polynomial.coefficients],
                "degree": polynomial.degree,
                "digits": digits,
                "failure_shown": any(finding.shown for finding in findings),
                "conclusion": conclusion,
                "probes": [finding.as_json(digits) for finding in findings],
            }
        )
    else:
        _print(polynomial, findings, digits, conclusion)


def _ridge(polynomial: Polynomial, prec: int) -> Finding:
    from fractions import Fraction

    from flint import ctx

    from verify.decide.polynomial_ridge import ridge_witness
    from verify.kernel.balls import ball, fraction
    from verify.numeric import Finding

    found = ridge_witness([fraction(b) for b in polynomial.increment(Fraction(0)).coeffs()])
    if found is None:
        return Finding("ridge", False, "No point was found with |M(x + it)| > M(x).")
    statement = "|M(x + it)| > M(x), in exact arithmetic. No prior allows that."
    with ctx.workprec(prec + 8):
        witness, excess = {"x": found.x, "t": found.t}, ball(found.excess)
    return Finding("ridge", True, statement, witness, "Re c(x + it) − c(x)", excess)


def _conclusion(polynomial: Polynomial, findings: list[Finding]) -> str:
    if any(finding.shown for finding in findings):
        return "No prior, proper or not, gives this marginal. One failure is a proof."
    return f'No failure was shown. For the prior, run: verify bayes --log-density "{polynomial}"'


def _print(polynomial: Polynomial, findings: list[Finding], digits: int, conclusion: str) -> None:
    from verify.formula.text import shorten
    from verify.priors.exact import written

    click.echo(f"log m = {shorten(str(polynomial), 90)}")
    click.echo(f"Degree {polynomial.degree}, at {digits} digits, with unit noise and m(0) = 1.")
    click.echo("c = y²/2 + log m, M = exp(c), ψ(t) = M(it).\n")
    rows = []
    for finding in findings:
        outcome = click.style(finding.outcome, fg="red" if finding.shown else "yellow")
        witness = (f"{name} = {shorten(written(v), 40)}" for name, v in finding.witness.items())
        rows.append([finding.probe, outcome, ", ".join(witness)])
    print_table(["probe", "outcome", "witness"], rows)
    click.echo()
    indent = 2 + max(len(finding.probe) for finding in findings)
    for finding in findings:
        print_paragraph(finding.statement, finding.probe.ljust(indent))
        if finding.enclosure is not None:
            click.echo(f"{' ' * indent}{finding.quantity} = {finding.enclosure.str(digits)}")
    click.echo()
    print_paragraph(conclusion)

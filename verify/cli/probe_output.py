"""What `verify probe` prints."""

from fractions import Fraction

import click

from verify.cli.output import print_paragraph, print_table
from verify.decide.polynomial_ridge import ridge_witness
from verify.formula.text import shorten
from verify.kernel.balls import ball, fraction, precision
from verify.numeric import Finding, Polynomial
from verify.priors.exact import written


def ridge(polynomial: Polynomial, prec: int) -> Finding:
    """The exact ridge witness, in the form of a probe's finding."""
    found = ridge_witness([fraction(b) for b in polynomial.increment(Fraction(0)).coeffs()])
    if found is None:
        return Finding("ridge", False, "No point was found with |M(x + it)| > M(x).")
    statement = "|M(x + it)| > M(x), in exact arithmetic. No prior allows that."
    with precision(prec + 8):
        witness, excess = {"x": found.x, "t": found.t}, ball(found.excess)
    return Finding("ridge", True, statement, witness, "Re c(x + it) − c(x)", excess)


def _conclusion(polynomial: Polynomial, findings: list[Finding]) -> str:
    if any(finding.shown for finding in findings):
        return "No prior, proper or not, gives this marginal. One failure is a proof."
    return f'No failure was shown. For the prior, run: verify bayes --log-density "{polynomial}"'


def document(polynomial: Polynomial, findings: list[Finding], digits: int) -> dict[str, object]:
    return {
        "log_density": str(polynomial),
        "coefficients": [written(value) for value in polynomial.coefficients],
        "degree": polynomial.degree,
        "digits": digits,
        "failure_shown": any(finding.shown for finding in findings),
        "conclusion": _conclusion(polynomial, findings),
        "probes": [finding.as_json(digits) for finding in findings],
    }


def show(polynomial: Polynomial, findings: list[Finding], digits: int) -> None:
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
    print_paragraph(_conclusion(polynomial, findings))

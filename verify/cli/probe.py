"""`verify probe`: the exact witnesses and the classical probes, on one polynomial."""

from math import ceil, log2

import click

from verify.cli.output import json_option, print_json
from verify.errors import BadInput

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
    from verify.cli import probe_output
    from verify.numeric import survey
    from verify.numeric.reading import from_coefficients, from_formula, read_rational

    if (log_density is None) == (coefficients is None):
        raise BadInput("give the polynomial once, with either --log-density or --coefficients")
    if not MIN_DIGITS <= digits <= MAX_DIGITS:
        raise BadInput(f"--digits must be from {MIN_DIGITS} to {MAX_DIGITS}")
    if log_density is not None:
        polynomial = from_formula(log_density)
    else:
        polynomial = from_coefficients(coefficients or "")
    prec = ceil(digits * log2(10))
    probes = survey(
        polynomial, read_rational(time, "--time"), read_rational(bound, "--bound"), prec
    )
    findings = [probe_output.ridge(polynomial, prec), *probes]
    if as_json:
        print_json(probe_output.document(polynomial, findings, digits))
    else:
        probe_output.show(polynomial, findings, digits)

"""`verify posterior`: the marginal, the rule and the posterior variance that a prior gives."""

import re
import sys

import click

from verify.cli.destinations import check_destinations
from verify.cli.output import json_option, print_paragraph, print_table
from verify.cli.subject import noise_options
from verify.errors import BadInput


@click.command("posterior")
@click.option("--prior", metavar="F", required=True, help="A density in mu, which may have atoms.")
@click.option("--at", metavar="Y,Y,...", required=True, help="The values of y.")
@noise_options
@click.option("--digits", metavar="N", default=15, help="Significant digits to certify [15].")
@click.option("--plot", metavar="FILE", help="Draw the prior, the marginal and the posterior.")
@click.option("--budget", metavar="SECONDS", default=60.0, help="Time for the figures [60].")
@json_option
def command(
    prior: str,
    at: str,
    sigma: str | None,
    noise: str,
    trials: int | None,
    digits: int,
    plot: str | None,
    budget: float,
    as_json: bool,
) -> None:
    """The marginal, the posterior mean and the posterior variance, to certified digits.

    The exit status is 1 if some figure could not be certified to that many.

    \b
    verify posterior --prior "horseshoe(mu)" --at=1,3,10
    """
    from verify.decide.posteriors.result import HEADER
    from verify.decide.posteriors.values import posterior

    check_destinations(None, plot=plot)
    if re.search(r",0\d\d\b", at):
        raise BadInput("--at: commas separate values, so write 10000 or 1e4, not 10,000")
    model = {"sigma": sigma, "noise": noise, "trials": trials}
    found = posterior(prior, at.split(","), digits=digits, budget=budget, **model)  # type: ignore[arg-type]
    if plot is not None:
        from verify.report.figures.posterior import posterior_figure
        from verify.report.figures.style import save

        save(posterior_figure(found, budget), plot)
    if as_json:
        click.echo(found.to_json())
    else:
        print_paragraph(found.setting())
        print_table(HEADER, found.rows(), right=len(HEADER))
        for note in found.notes:
            print_paragraph(note)
    if not found.complete:
        sys.exit(1)

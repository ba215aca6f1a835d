"""verify list: the claims as catalogued."""

import click

from verify.cli.output import json_option, print_json, print_paragraph
from verify.cli.suite import coloured, load


@click.command()
@click.argument("names", nargs=-1, metavar="[ID | TOPIC | FILE.py]...")
@json_option
def command(names: tuple[str, ...], as_json: bool) -> None:
    """List the claims with their catalogued status. Nothing is checked."""
    _, claims = load(names)

    from verify.report.prose import plain
    from verify.report.summary import describe

    if as_json:
        print_json({"claims": [describe(claim) for claim in claims]})
        return
    for claim in claims:
        click.echo(
            f"{click.style(claim.id, bold=True)}  {coloured(claim.status)}  {claim.source}".rstrip()
        )
        print_paragraph(plain(claim.statement), "    ")

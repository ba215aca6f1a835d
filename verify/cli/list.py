"""verify list: the claims as catalogued."""

import click

from verify.cli.output import json_option, print_json, print_paragraph
from verify.cli.suite import coloured, load
from verify.explain.prose import plain


@click.command()
@click.argument("names", nargs=-1, metavar="[ID | TOPIC | FILE.py]...")
@click.option("--errata", "as_errata", is_flag=True, help="Print the errata, as Markdown.")
@json_option
def command(names: tuple[str, ...], as_errata: bool, as_json: bool) -> None:
    """List the claims with their catalogued status. Nothing is checked."""
    catalogue, claims = load(names)

    from verify.report.errata import errata
    from verify.report.summary import describe

    if as_json:
        listed = [describe(c) for c in claims if not as_errata or c.needs or c.status == "refuted"]
        print_json({"claims": listed})
    elif as_errata:
        click.echo(errata(catalogue, claims), nl=False)
    else:
        for claim in claims:
            name = click.style(claim.id, bold=True)
            click.echo(f"{name}  {coloured(claim.status)}  {claim.source}".rstrip())
            print_paragraph(plain(claim.statement), "    ")

"""verify report: check claims, and write the illustrated report as a static site."""

import sys
from pathlib import Path
from typing import Any

import click

from verify.cli.output import json_option, print_json, print_paragraph
from verify.cli.suite import check, load, run_options
from verify.errors import BadInput


@click.command()
@click.argument("folder", metavar="DIR")
@click.argument("names", nargs=-1, metavar="[ID | TOPIC | FILE.py]...")
@run_options
@json_option
def command(folder: str, names: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Check claims and their mutants, and write DIR/index.html with the pages around it.

    The report is about all the claims, or about those named and all that they rest on. In DIR it
    replaces only the files that an earlier report wrote and that nobody has changed since.
    """
    if not folder or folder.lower().endswith(".py"):
        raise BadInput("name the report's folder first, as in: verify report site my_claims.py")
    catalogue, chosen = load(names)

    from verify.report import site, summary

    plan = site.plan(catalogue, chosen)
    site.check_folder(Path(folder), plan.names)
    run = check(catalogue, plan.claims, mutants=True, typeset=True, **options)
    built = site.build(plan, run, options["processes"])
    site.publish(Path(folder), built.files)

    index, size = Path(folder, "index.html"), sum(map(len, built.files.values()))
    found = summary.document(run)
    if as_json:
        written = {"index": str(index), "files": sorted(built.files), "bytes": size}
        results = {"summary": found["summary"], "problems": built.problems}
        print_json({"passed": not built.problems, **written, **results, "claims": found["claims"]})
    else:
        print_paragraph("\n".join([f"FAILED {each}" for each in built.problems] + found["summary"]))
        click.echo(f"Open {index} in a browser.")
    sys.exit(1 if built.problems else 0)

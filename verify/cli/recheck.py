"""`verify recheck`: check a saved certificate with the kernel alone."""

import gc
import sys

import click

from verify.cli.output import json_option, print_json, print_paragraph


@click.command("recheck")
@click.argument("path", metavar="CERTIFICATE.json")
@json_option
def command(path: str, as_json: bool) -> None:
    """Check a saved certificate, starting from its text. No search is run.

    Exit status: 0 valid, 1 invalid, 2 malformed.
    """
    from verify.kernel.certificate import Certificate
    from verify.kernel.recheck import recheck

    gc.disable()  # on a large file, looking for garbage would double the time
    result = recheck(Certificate.load(path))
    if as_json:
        print_json(
            {"valid": result.valid, "statement": result.statement, "verdict": result.verdict}
        )
    else:
        click.secho("valid" if result.valid else "invalid", bold=True)
        print_paragraph(result.statement)
    sys.exit(0 if result.valid else 1)

"""The `verify` command. Each subcommand is a module here, imported only when it is called."""

import gc
import sys
from importlib import import_module

import click

from verify.errors import BadInput
from verify.streams import watch_streams

COMMANDS = {
    "run": "Check the claims (the default command).",
    "list": "List the claims without checking them.",
    "explain": "Check one claim and show every step.",
    "report": "Write the illustrated report as a static site.",
    "probe": "Probe exp(polynomial) at high precision.",
    "bayes": "Is this density, rule or table Bayes?",
    "distance": "Bound the distance from a rule to the nearest Bayes rule.",
    "posterior": "Start from a prior: its marginal and rule, to certified digits.",
    "prove": "Prove or refute an inequality or an identity.",
    "recheck": "Check a saved certificate.",
    "fit": "Fit empirical Bayes estimators to data, and judge each.",
    "adapt": "Try empirical and hierarchical Bayes on your own truth.",
}


class Commands(click.Group):
    """A group that loads `verify.cli.NAME.command` on demand, and falls back on `run`."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"verify.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # click would exit 1, which means that a check failed
            sys.exit(130)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in ("-h", "--help", "--version")):
            args = ["run", *args]
        return super().parse_args(ctx, args)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tweedie-verify")
def verify() -> None:
    """Check claims about Tweedie's formula, and decide whether a shrinkage rule is Bayes.

    Exit status: 0 success, 1 a check failed, 2 bad input or output that cannot be written.
    """


def main() -> None:
    """Run the command line. Bad input and lost output are each one message and exit status 2."""
    gc.set_threshold(200_000)  # most runs are so short that looking for garbage would show
    out, err = watch_streams()
    try:
        verify(prog_name="verify")
    except BadInput as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(2)
    finally:
        if isinstance(out.error or err.error, BrokenPipeError):
            sys.exit(141)  # what a shell reports of a process that SIGPIPE ends
        if out.error:
            click.echo(f"Error: cannot write to stdout: {out.error.strerror}", err=True)
        if out.error or err.error:
            sys.exit(2)

"""`not-bayes` and `undecided` end with a command that runs."""

import json
import shlex

import pytest
from click.testing import CliRunner

from verify.cli import verify


def run(*words):
    return CliRunner().invoke(verify, words, catch_exceptions=False).stdout


@pytest.mark.parametrize(
    ("given", "ends"),
    [
        (["--rule", r"$y\,\mathbb{1}\{|y| > 2\}$"], (-4, 4)),
        (["--rule", "-y", "--sigma", "1/2"], (-2, 2)),
        (["--rule", "y - 1/y"], (0.5, 4)),
        (["--rule", "soft(y - 100, 1)"], (95, 103)),
        (["--density", "exp(-|y - 50|)"], (46, 54)),
        (["--density", "(1 - exp(-y^2))/y^2"], (-4, 4)),
        (["--density", "(|y| < 1)"], (-0.8, 0.8)),
        (["--log-density", "-sqrt(|y|)"], (0.5, 4)),
        (["--table", "examples/marginal.csv", "--sigma", "1.2", "--y", "y"], None),
    ],
)
def test_the_command_runs(given, ends):
    last = run("bayes", *given, "--budget", "100").splitlines()[-1]
    program, *words = shlex.split(last)
    assert (program, words[0]) == ("verify", "distance")
    found = json.loads(run(*words, "--json", "--budget", "100"))
    assert found["upper"] is not None
    assert ends in (None, (found["from"], found["to"]))


def test_only_a_verdict_without_a_prior_has_one():
    assert "distance_command" in json.loads(run("bayes", "--rule", "relu(y)", "--json"))
    assert "verify distance" not in run("bayes", "--rule", "y/2")

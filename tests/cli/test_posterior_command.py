import json
from decimal import Decimal

import pytest
from click.testing import CliRunner

from verify.cli import verify
from verify.errors import BadInput


def run(*words):
    return CliRunner().invoke(verify, words, catch_exceptions=False)


def test_json_keeps_every_digit():
    result = run("posterior", "--prior", "phi(mu)", "--at=-1/3,2", "--digits", "30", "--json")
    found = json.loads(result.stdout, parse_float=Decimal)
    assert found["posterior_mean"] == [Decimal("-0.1" + "6" * 28 + "7"), 1]
    assert (result.exit_code, found["posterior_variance"]) == (0, [0.5, 0.5])


def test_a_figure_that_is_not_certified_is_null():
    result = run("posterior", "--prior", "cauchy(mu)", "--at=1", "--budget", "1e-9", "--json")
    assert (result.exit_code, json.loads(result.stdout)["marginal"]) == (1, [None])


@pytest.mark.parametrize("noise", [(), ("--noise", "binomial", "--trials", "3")])
def test_the_plot(tmp_path, noise):
    path = tmp_path / "posterior.svg"
    run("posterior", "--prior", "atom(mu) + phi(mu)", "--at=1", "--plot", str(path), *noise)
    assert "mass of an atom" in path.read_text()


def test_a_distance_from_a_prior(tmp_path):
    words = "distance", "--rule", "0.6y", "--prior", "phi(mu)", "--from", "0", "--to", "1"
    found = json.loads(run(*words, "--json", "--latex", "--plot", str(tmp_path / "a.svg")).stdout)
    assert found["lower"] <= 0.1 <= found["upper"] and r"\delta_F" in found["latex"]
    with pytest.raises(BadInput, match="nearest prior"):
        run(*words, "--certificate", str(tmp_path / "a.json"))

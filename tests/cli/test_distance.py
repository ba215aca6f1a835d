import json

import numpy as np
import pytest

CUBIC = ("--rule", "y/2 - 0.04y^3", "--from", "-3", "--to", "3", "--budget", "300")
TABLE = "y,rule\n-1,0.51\n0,0.01\n1,-0.49\n"


def test_bounds_certificate_prior_and_figure(cli, tmp_path):
    files = "--certificate", "c.json", "--output", "prior.csv", "--plot", "d.svg"
    result = json.loads(cli("distance", *CUBIC, *files, "--json").stdout)
    assert result["lower"] <= 0.1694 <= result["upper"] <= 1.05 * result["lower"]
    checked = json.loads(cli("recheck", "c.json", "--json").stdout)
    assert checked["valid"] and checked["verdict"] is None
    assert all(f"within {result[bound]} " in checked["statement"] for bound in ("lower", "upper"))
    prior = np.genfromtxt(tmp_path / "prior.csv", delimiter=",", names=True)
    assert prior["atom"].tolist() == result["prior"]["atoms"]
    assert "<svg" in (tmp_path / "d.svg").read_text(encoding="utf-8")


def test_a_table_on_standard_input_needs_no_interval(cli):
    result = cli("distance", "--table", "-", stdin=TABLE)
    assert result.stdout.startswith("Distance from Bayes on [-1, 1]: at least 0.499")


def test_an_upper_bound_alone_has_a_certificate(cli):
    result = cli("distance", "--rule", "3", "--from", 0, "--to", 1, "--certificate", "c", "--latex")
    assert r"0 \le \inf_F" in result.stdout and cli("recheck", "c").returncode == 0


def test_with_neither_bound_no_certificate_is_written(cli, tmp_path):
    jump = "--log-density", "-y^2/4 + 1e-200 sign(y)", "--from", -1, "--to", 1
    result = cli("distance", *jump, "--certificate", "c")
    assert "no upper bound shown" in result.stdout and "not written" in result.stderr
    assert not (tmp_path / "c").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--rule", "-1/y", "--from", "-1", "--to", "1"), "pole at y = 0"),
        (("--rule", "y"), "--from and --to"),
        (("--rule", "y", "--table", "t.csv"), "exactly one"),
        (("--rule", "y", "--y", "x"), "--table"),
        (("--table", "t.csv", "--output", "t.csv"), "input file"),
    ],
)
def test_bad_input_exits_2(cli, tmp_path, arguments, message):
    (tmp_path / "t.csv").write_text(TABLE)
    result = cli("distance", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr and (tmp_path / "t.csv").read_text() == TABLE

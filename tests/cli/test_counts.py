import json

import pytest

POISSON, BINOMIAL = ("--noise", "poisson"), ("--noise", "binomial", "--trials", "10")


def test_a_verdict_with_its_certificate_and_figure(cli, tmp_path):
    files = "--certificate", "c.json", "--plot", "p.png"
    done = cli("bayes", *BINOMIAL, "--rule", "(y + 1)/12", "--json", "--latex", *files)
    document = json.loads(done.stdout)
    assert (document["verdict"], document["unique"], document["trials"]) == ("bayes", False, 10)
    assert "Binomial" in document["latex"]
    assert (tmp_path / "p.png").stat().st_size > 10_000
    assert json.loads(cli("recheck", "c.json", "--json").stdout)["verdict"] == "bayes"


def test_a_conviction_offers_no_distance(cli):
    table = "y,density\n0,0.101\n1,0.302\n2,0.403\n3,0.151\n"
    done = cli("bayes", *POISSON, "--table", "-", "--expect", "consistent", stdin=table)
    assert (done.returncode, done.stdout.split()[0]) == (1, "not-bayes")
    assert "verify distance" not in done.stdout


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (("bayes", *POISSON, "--sigma", "1"), "sigma is only for normal noise"),
        (("distance", *POISSON, "--from", "0", "--to", "5"), "normal noise only"),
    ],
)
def test_options_that_do_not_apply(cli, args, cause):
    done = cli(*args, "--rule", "y + 1")
    assert done.returncode == 2
    assert cause in done.stderr

import json
from fractions import Fraction

import pytest
from flint import arb

from verify.numeric import Polynomial, bochner_form

QUARTIC = "-y^2/4 - 0.001*y^4"


@pytest.fixture
def probe(cli):
    def run(*args):
        result = cli("probe", *args, "--json")
        assert (result.returncode, result.stderr) == (0, "")
        document = json.loads(result.stdout)
        document["shown"] = {
            p["probe"]: p for p in document["probes"] if p["outcome"] == "failure shown"
        }
        return document

    return run


def test_the_table_names_every_probe_and_its_outcome(cli):
    lines = [
        " ".join(row.split()) for row in cli("probe", "--log-density", QUARTIC).stdout.split("\n")
    ]
    assert "modulus not shown" in lines
    for name in "ridge", "heat extension", "bochner", "inverse transform", "backward flow":
        assert any(line.startswith(f"{name} failure shown") for line in lines)


def test_the_witnesses_in_json_can_be_checked_from_it_alone(probe):
    document = probe("--log-density", QUARTIC)
    assert document == probe("--coefficients", "0,0,-1/4,0,-1e-3")
    x, t = (Fraction(document["shown"]["ridge"]["witness"][name]) for name in "xt")
    rise = -t * t / 4 - (t**4 - 6 * x * x * t * t) / 1000
    assert rise > 0 and arb(document["shown"]["ridge"]["enclosure"]).overlaps(arb(str(rise)))
    witness = document["shown"]["bochner"]["witness"]
    vector = tuple((Fraction(a), Fraction(b)) for a, b in witness["vector"])
    assert bochner_form(Polynomial(document["coefficients"]), witness["h"], vector) < 0


def test_digits_set_the_width_of_the_enclosure(probe):
    found = probe("--log-density", QUARTIC, "--digits", 120)["shown"]["inverse transform"]
    assert float(found["enclosure"].split("+/-")[1].strip(" ]")) < 1e-118


@pytest.mark.parametrize("text", ["-y^2/4 - 1e-30*y^4", "-y^2/4 - 1e-300*y^200", "1e-900*y^3"])
def test_the_exact_witnesses_see_what_the_probes_cannot(probe, text):
    document = probe("--log-density", text, "--time", "1e-50", "--bound", "10^500")
    assert {"ridge", "heat extension"} <= set(document["shown"])
    assert "modulus" not in document["shown"]


@pytest.mark.parametrize("text", ["0", "3y", "y^2", "-y^2/2", "-(y - 60)^2/4", "y^3 - y^3 - y^2/4"])
def test_what_is_bayes_shows_no_failure(probe, text):
    document = probe("--log-density", text)
    assert not document["shown"] and not document["failure_shown"]


def test_a_normal_narrower_than_the_noise_fails(probe):
    assert {"ridge", "modulus", "bochner"} <= set(probe("--log-density", "-y^2")["shown"])


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ([], "either --log-density or --coefficients"),
        (["--log-density", "y", "--coefficients", "1"], "once"),
        (["--log-density", "log(cosh(y))"], "verify bayes"),
        (["--log-density", "y^201"], "up to 200"),
        (["--log-density", "y^3", "--digits", "1000000000"], "from 5 to 1000"),
        (["--log-density", "y^3", "--digits", "-3"], "from 5 to 1000"),
        (["--log-density", "y^3", "--time", "0"], "must be positive"),
        (["--log-density", "y^3", "--bound", "1e3000"], "1e1000"),
    ],
)
def test_bad_input_names_its_cause(cli, args, cause):
    result = cli("probe", *args)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr and "Traceback" not in result.stderr


def test_the_text_is_not_run(cli, tmp_path):
    for option in "--log-density", "--coefficients":
        assert cli("probe", option, "open('made','w')").returncode == 2
    assert not list(tmp_path.iterdir())

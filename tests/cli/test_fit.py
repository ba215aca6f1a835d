import csv
import json

import numpy as np
import pytest

from verify.estimators import fit, simulate
from verify.kernel.certificate import Certificate
from verify.kernel.recheck import recheck

Y = simulate(300).y.round(4)


def strict(result):
    assert result.returncode == 0, result.stderr
    assert not result.stderr
    return json.loads(result.stdout, parse_constant=pytest.fail)


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def lines(values):
    return "".join(f"{value}\n" for value in values)


def test_the_simulation_compares_every_method_with_the_oracle(cli, tmp_path):
    args = "--output", "out.csv", "--plot", "fits.svg", "--certificates", "proofs"
    document = strict(cli("fit", "--json", "--size", 500, "--at=-1,2", *args))
    assert document["n"] == len(rows(tmp_path / "out.csv")) == 500
    assert len(document["fits"]) == 9
    for entry in document["fits"]:
        method = entry["method"]
        bayes = method in ("npmle", "james-stein", "hierarchical")
        assert entry["verdict"] == ("bayes" if bayes else "not-bayes")
        assert entry["risk"] > document["oracle"]["risk"]
        assert len(entry["posterior_mean"]) == 2
        assert entry["distance"]["lower"] <= entry["distance"]["upper"]
        assert (tmp_path / "proofs" / f"{method}.json").exists()
        assert f"{method} ({entry['verdict']})" in (tmp_path / "fits.svg").read_text()
    assert len(list((tmp_path / "proofs").iterdir())) == 15
    assert all(recheck(Certificate.load(path)).valid for path in (tmp_path / "proofs").iterdir())


def test_output_keeps_every_row_in_place(cli, tmp_path):
    body = lines(f"gene{i},{y},{1 + i % 2}" for i, y in enumerate(Y))
    awkward = "=1+1,NA,1\nb,NaN,1\nc,,1\nd,9,Inf\n"
    (tmp_path / "in.csv").write_text("name, Estimate ,SE\n" + awkward + body)
    result = cli("fit", "in.csv", "--se", "se", "--output", "out.csv")
    text = " ".join(result.stdout.split())
    assert "missing value: 3" in text
    assert "infinite standard error: 1" in text
    written = rows(tmp_path / "out.csv")
    assert written[0]["name"] == "'=1+1"
    assert [(row["posterior_mean"], row["posterior_sd"]) for row in written[:3]] == [("", "")] * 3
    se = 1 + np.arange(len(Y)) % 2
    fitted = fit(Y, se=se)
    assert float(written[3]["posterior_mean"]) == pytest.approx(
        fitted.prior.weights @ fitted.prior.atoms
    )
    assert [float(row["posterior_sd"]) for row in written[4:]] == pytest.approx(
        fitted.posterior_sd(Y, se)
    )


def test_a_failed_method_is_shown_beside_the_others(cli):
    args = "fit", "-", "--method", "lindsey", "--method", "NPMLE", "--sigma", "1/2", "--at", "-1.5"
    failed, npmle = strict(cli(*args, "--json", stdin="1.5\n2.25\n"))["fits"]
    assert "too few occupied bins" in failed["error"]
    assert npmle["posterior_mean"] == pytest.approx([1.875])


def test_a_solver_stopped_early_is_not_called_optimal(cli):
    result = cli("fit", "-", "--method", "npmle", "--max-steps", 1, stdin=lines(Y))
    assert "stopped short" in result.stdout
    assert "optimal" not in result.stdout


@pytest.mark.parametrize(
    ("table", "args"),
    [
        (lines([0] * 10 + [1] * 4 + [3]), ()),
        ("claims,Count\n0,10\n1,4\n2,0\n3,1\n", ()),
        ("z,count\n0,10\n1,4\n3,1\n", ("--column", "z")),
        ("policies,z\n10,0\n4,1\n1,3\n", ("--frequency", "policies")),
        (
            "id,count\n" + lines(f"{i},{y}" for i, y in enumerate([0] * 10 + [1] * 4 + [3])),
            ("--column", "count"),
        ),
    ],
)
def test_counts_as_values_or_as_a_frequency_table(cli, table, args):
    document = strict(
        cli("fit", "-", "--method", "robbins", "--at=0,1,2,3", "--json", *args, stdin=table)
    )
    robbins, npmle = document["fits"]
    assert document["n"] == 15
    assert robbins["posterior_mean"] == [pytest.approx(0.4), 0, None, 0]
    assert np.diff(npmle["posterior_mean"]).min() > 0
    assert (robbins["verdict"], npmle["verdict"]) == ("not-bayes", "bayes")


@pytest.mark.parametrize(
    ("table", "args", "message"),
    [
        ("y,se\n5,0\n-2,1\n1,1\n", ["--se", "se"], "row 1 (line 2)"),
        ("y,se\n5,1\n-2,-1\n", ["--se", "se"], "row 2 (line 3)"),
        ("y\n1\nabout 2\n3\n", [], "'about 2'"),
        ("1,5\n2,25\n", [], "ambiguous"),
        ("a,b\n1,2\n3,4\n", [], "'a', 'b'"),
        ("y\n1\n0.5\n", ["--method", "robbins"], "row 2 (line 3)"),
        ("id,count\n0,3\n1,0\n2,5\n", ["--method", "robbins"], "--frequency count"),
        ("y\n1\n2\n3\n5\n8\n", ["--method", "lindsey", "--degree", "7"], "too few occupied bins"),
        ("y\n1\n2\n", ["--output", "./in.csv"], "input file"),
        ("y\n1\n2\n", ["--at", "1,nan"], "--at"),
        ("y\n1\n2\n", ["--counts", "--at", "0.5"], "--at: 0.5 is not a count"),
        ("y\n1\n2\n", ["--sigma", "0"], "positive"),
        ("y\n1\n2\n", ["--seed", "1"], "--seed needs a simulation"),
    ],
)
def test_bad_input_is_one_message_and_nothing_is_lost(cli, tmp_path, table, args, message):
    (tmp_path / "in.csv").write_text(table)
    result = cli("fit", "in.csv", *args)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert (tmp_path / "in.csv").read_text() == table


def test_hiv_is_narrower_than_its_noise(cli, shared):
    result = cli("fit", shared / "data/hiv.csv", "--method", "lindsey", "--degree", 2)
    assert "not-bayes" in result.stdout
    assert "σ may be too large" in " ".join(result.stdout.split())


def test_thyrions_claims(cli, shared):
    document = strict(
        cli("fit", shared / "data/thyrion.csv", "--method", "robbins", "--at=0,1,7", "--json")
    )
    assert document["fits"][0]["posterior_mean"] == pytest.approx([0.168, 0.363, 0], abs=5e-4)
    assert document["fits"][1]["optimal"]


def test_a_method_that_fails_leaves_no_certificate_of_an_earlier_fit(cli, tmp_path):
    args = "fit", "y.csv", "--method", "lindsey,npmle", "--degree", 4, "--certificates", "proofs"
    for values, saved in (Y, True), ([2.5] * 100, False):
        (tmp_path / "y.csv").write_text(lines(values))
        assert cli(*args).returncode == 0
        assert bool(list((tmp_path / "proofs").glob("lindsey*.json"))) == saved


def test_intervals_follow_the_level_and_the_prior_follows_the_standard_errors(cli, tmp_path):
    se = np.where(np.arange(100) % 10, 0.1, 1)
    y = np.random.default_rng(0).normal(3 * (se == 1), se)
    table = "y,se\n" + lines(f"{a},{b}" for a, b in zip(y, se, strict=True))
    args = "fit", "-", "--se", "se", "--json", "--at", 0
    document = strict(cli(*args, "--level", 0.8, "--output", "out.csv", stdin=table))
    assert document["dependence"]["shift"] == pytest.approx([0, 3], abs=0.7)
    expected = fit(y, se=se).estimate(y, se, level=0.8)
    for name in ("lower", "upper"):
        written = [float(row[name]) for row in rows(tmp_path / "out.csv")]
        assert written == pytest.approx(getattr(expected, name))
    assert strict(cli(*args, "--independent", stdin=table))["dependence"] is None

import json

import pytest


def test_the_table_shows_both_methods_and_the_tail(cli):
    lines = cli("adapt", "--truth", "j^(-1.5)", "--n", "1e4, 10^6").stdout.splitlines()
    rows = [line.split() for line in lines if line.startswith("1e")]
    assert [row[:2] for row in rows] == [
        [n, method] for n in ("1e4", "1e6") for method in ("empirical", "hierarchical")
    ]
    assert [float(row[2]) for row in rows] == pytest.approx([1] * 4, abs=0.03)
    assert "Polished tail for N up to 1e12: yes, with L = 1.33." in lines


def test_the_deceptive_example_is_missed_and_drawn(cli, tmp_path):
    options = "--n", "5e6", "--inflation", 3, "--json", "--plot", "a.svg"
    answer = json.loads(cli("adapt", "--truth", "Deceptive", *options).stdout)
    assert [result["coverage"] for result in answer["results"]] == [0, 0]
    assert answer["polished_tail"]["holds"] is False
    assert answer["polished_tail"]["constant"] is None
    assert "hyperposterior" in (tmp_path / "a.svg").read_text()


def test_what_limits_the_figures_is_said(cli):
    words = " ".join(cli("adapt", "--truth", "-sin(j)*j^(-0.51)", "--n", "1e4").stdout.split())
    assert "lower end, 0.25, of --alpha-range" in words
    assert "bounded, not summed" in words


def test_coefficients_can_be_piped_in(cli):
    done = cli("adapt", "--truth", "-", "--n", "100", "--json", stdin="3\n4\n")
    assert json.loads(done.stdout)["energy"] == 25


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--truth", "j^(-0.5)"], "not square-summable"),
        (["--truth", "1/j", "--n", "-5"], "n must be positive"),
        (["--truth", "1/j", "--n", "many"], "'many' is not one"),
        (["--truth", "1/j", "--n", "10,000"], "commas separate values"),
        (["--truth", "1/j", "--plot", "a.gif"], ".png, .svg or .pdf"),
    ],
)
def test_bad_input_is_one_message(cli, options, message):
    done = cli("adapt", *options)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_a_small_self_similar_truth_is_missed_and_the_output_says_why(cli):
    options = "adapt", "--truth", "0.001*j^(-1.5)", "--n", "1e10", "--json"
    answer = json.loads(cli(*options).stdout)
    assert "amplitude is 0.001 times" in " ".join(answer["notes"])
    needed = answer["results"][0]["inflation_needed"]
    inflated = json.loads(cli(*options, "--inflation", needed * 1.000001).stdout)
    assert inflated["results"][0]["coverage"] == 0.95

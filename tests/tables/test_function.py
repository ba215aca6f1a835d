from fractions import Fraction

import numpy as np
import pytest
from scipy.special import ndtr

from verify.errors import BadInput
from verify.tables import read_tabulated, tabulate


@pytest.fixture
def table(tmp_path):
    def load(content, **names):
        (tmp_path / "t.csv").write_text(content, encoding="utf-8")
        return read_tabulated(tmp_path / "t.csv", **names)

    return load


@pytest.mark.parametrize(
    ("cells", "tolerances"),
    [
        (["0.398942", "0.002000"], ["5.6e-7", "5.6e-4"]),  # zeros may be padding
        (["0.0000", "0.0001", "0.0001", "0.2431"], ["5.6e-5"] * 4),
        (["12300", "4.56e-7"], ["56", "5.6e-10"]),
        (["0.12300000339746475", "0.2"], ["5.61e-4", "0.056"]),  # rounded, then a float32
        (["3.989400000000000168e-01", "0.398939996958"], ["5.6e-6", "5.61e-6"]),
        (
            ["0.3989423", ".0000123", ".0000123", "1.49e-06"],
            ["3.99e-7", "5.6e-8", "5.6e-8", "5.6e-9"],
        ),
        (["0.123456789012", "1.0", "0.987654321098"], ["1.24e-7", "1e-6", "9.88e-7"]),
        (["0.51", "1.234e-60"], ["0.0056", "1.2e-38"]),
    ],
)
def test_printed_digits_set_the_tolerance(cells, tolerances):
    rows = tabulate(range(len(cells)), density=cells).rows
    assert [row.tolerance for row in rows] == list(map(Fraction, tolerances))


def test_y_is_exact_only_on_an_even_grid():
    def of(y):
        return [float(row.y_tolerance) for row in tabulate(y, rule=np.ones(len(y))).rows]

    assert of(np.linspace(-1, 1, 21)) == [0] * 21
    assert of(["1.37", "2", "2.61"]) == [0.0056, 0.056, 0.0056]
    assert 0 < max(of(np.float32(np.linspace(0.1, 0.9, 9)))) < 1e-6


def test_a_printed_even_grid_may_be_stretched_about_the_peak():
    def of(y, **noise):
        table = tabulate(y, density=1 / (1 + abs(np.arange(len(y)) - 1)), **noise)
        return [float(row.y_tolerance) for row in table.rows]

    assert of(["0", "0.25", "0.5", "0.75", "1"]) == [0.0028, 0, 0.0028, 0.0056, 0.0084]
    assert of(["0", "0.5", "1", "1.5"]) == of(range(4)) == [0] * 4
    assert of(["0", "0.01", "0.02"], sigma=0.01) == [0] * 3
    assert max(of(np.linspace(-3, 3, 601))) == 0  # its last bits show that it was not rounded
    assert max(of(["-1e40", "1", "1e40"]) + of([f"1.{k:020}" for k in range(3)])) == 0


def test_a_log_density_that_is_all_error_is_left_out_and_a_clean_one_is_kept():
    y = np.linspace(-8, 8, 161)
    assert tabulate(y, log_density=np.log(ndtr(1 - abs(y)) - ndtr(-1 - abs(y)))).left_out == 0
    y = np.linspace(0, 9.2, 93)
    table = tabulate(y, log_density=np.log(ndtr(y + 1) - ndtr(y - 1)))
    assert 8 < table.rows[-1].y < 9.2 and table.left_out == len(y) - len(table.rows)


def test_rows_are_sorted_and_missing_ones_counted(table):
    loaded = table("Y;Log Density\n2;-1,5\n0;NA\n1;-0,5\n2;-1,50\n3;-Inf\n")
    assert [row[:2] for row in loaded.rows] == [(1, -0.5), (2, -1.5)]
    assert (loaded.kind, loaded.left_out) == ("log-density", 2)


def test_columns_by_name_and_as_locfdr_has_them(table):
    content = '"","x","counts","f"\n"1",0.5,3,2.5\n"2",1.5,1,1.25\n'
    assert table(content) == table(content, y="x", density="f")
    assert table("x,y\n1,0.5\n", density="y").rows[0][:2] == (1, 0.5)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("y,density\n1,0.5\n1.0,0.6\n", r"row 2 .* y = 1.0 again"),
        ("y,density\n", "no rows"),
        ("y,density\n1,NA\n", "no rows"),
        ("y,density\n1,0\n2,0\n", "nowhere positive"),
        ("y,density\n1,Inf\n2,1\n", r"row 1 .* infinite"),
        ("y,density\n1,1e999999999\n2,1\n", r"row 1 .* 1e300"),
        ("y,rule\n1,0.5\n2,high\n", r"row 2 .*'high'"),
        ("y,density,rule\n1,2,3\n", "'density', 'rule'. Choose one"),
        ("x,f\n1,2.5\n", "no column 'density'"),
        ("t,rule\n1,2.5\n", "--y"),
    ],
)
def test_a_refusal_names_the_cause(table, content, message):
    with pytest.raises(BadInput, match=message):
        table(content)


def test_arrays_must_match():
    with pytest.raises(BadInput, match="3 y values and 2"):
        tabulate([1, 2, 3], rule=[1, 2])

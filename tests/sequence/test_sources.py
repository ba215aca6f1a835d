import numpy as np
import pytest

from verify.errors import BadInput
from verify.sequence import adapt, read_truth


@pytest.fixture
def read(tmp_path):
    def read(content, column=None):
        (tmp_path / "truth.csv").write_text(content)
        return read_truth(str(tmp_path / "truth.csv"), column)

    return read


@pytest.mark.parametrize(
    "content",
    [
        "1.5\n0\n-0.25\n",
        "theta\n1.5\n0\n-0.25\n\n",
        "1.5, 0, -0.25\n",
        "j,theta\n3,-0.25\n1,1.5\n",
        "My truth\n\nJ;Theta\n1;1,5\n2;0\n3;-0,25\n",
        '"","x"\n"1",1.5\n"2",0\n"3",-0.25\n',
    ],
)
def test_files_as_people_save_them(read, content):
    truth = read(content)
    assert list(truth.head[:4]) == [1.5, 0, -0.25, 0]
    assert truth.energy == 2.3125


def test_a_column_can_be_chosen(read):
    assert read("a,b\n1,2\n3,4\n", "b").energy == 20
    with pytest.raises(BadInput, match="--column"):
        read("a,b\n1,2\n3,4\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("theta\n1\nNA\n2\n", "row 2 .* missing"),
        ("theta\n1\nabc\n2\n", "row 2 .* not a number"),
        ("theta\n1\n1e200\n", "at j = 2"),
        ("j,theta\n0,1\n1,1\n", "row 1 .* whole number"),
        ("j,theta\n1,1\n2,1\n1,2\n", "row 3 .* repeated"),
        ("j\n1\n2\n", "no column of coefficients"),
        ("", "empty"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(read, content, message):
    with pytest.raises(BadInput, match=message):
        read(content)


def test_a_missing_file_is_not_taken_for_a_formula():
    with pytest.raises(BadInput, match="cannot read"):
        read_truth("no-such-truth.csv")


def test_a_long_file_is_the_same_truth_as_its_formula(read):
    listed = read("\n".join(map(repr, (1 / np.arange(1, 100_001)).tolist())))
    written = read_truth("piecewise(j <= 100000, 1/j, 0)")
    assert listed.cells == pytest.approx(written.cells, rel=1e-4, abs=0)
    first, second = (adapt(t, [1e10], repetitions=5).results[0] for t in (listed, written))
    assert first.error == pytest.approx(second.error, rel=1e-5)

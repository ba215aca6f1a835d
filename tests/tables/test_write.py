import numpy as np
import pytest

from verify.errors import BadInput
from verify.tables import read_table, write_results


def written(tmp_path, content, **results):
    (tmp_path / "in.csv").write_text(content, encoding="utf-8")
    write_results(tmp_path / "out.csv", read_table(tmp_path / "in.csv"), results)
    return (tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()


def test_formulas_stay_text_and_negative_numbers_stay_numbers(tmp_path):
    lines = written(tmp_path, "@id,z\n=1+1,-1.50\n-2+3,NA\n007,-3e-2\n", mean=[-0.5, np.nan, 2])
    assert lines == ["'@id,z,mean", "'=1+1,-1.50,-0.5", "'-2+3,NA,", "007,-3e-2,2.0"]


def test_decimal_commas_become_points_and_text_is_quoted(tmp_path):
    lines = written(tmp_path, "name;z\na, b;-1,50\nc;2\n", z=[1, 2])
    assert lines == ["name,z,z_2", '"a, b",-1.50,1.0', "c,2,2.0"]


@pytest.mark.parametrize(
    ("cells", "plain"),
    [
        (["1.234,5", "2.250", "NA"], ["1234.5", "2250", "NA"]),
        (["–1.5", "1'250.5", "n/a"], ["-1.5", "1250.5", "n/a"]),
    ],
)
def test_values_are_written_in_one_notation(tmp_path, cells, plain):
    lines = written(tmp_path, "id;z\n" + "".join(f"a;{cell}\n" for cell in cells), m=[1, 1, 1])
    assert [line.split(",")[1] for line in lines[1:]] == plain


def test_the_input_is_never_overwritten(tmp_path):
    path = tmp_path / "in.csv"
    path.write_text("z\n1\n")
    with pytest.raises(BadInput, match="input file"):
        write_results(path, read_table(path), {"mean": [0.5]})
    assert path.read_text() == "z\n1\n"


def test_labels_are_copied_as_they_are(tmp_path):
    rows = ['"10,11",-1.5', '"1,5",2', '" a ""b"" ",NA', '"−3",4']
    (tmp_path / "in.csv").write_text("\n".join(["id,z", *rows]), encoding="utf-8")
    table = read_table(tmp_path / "in.csv")
    write_results(tmp_path / "out.csv", table, {"m": [0.1 + 0.2] * 4}, [table.column("z")])
    rows[-1] = "−3,4"
    expected = ["id,z,m", *(f"{row},0.30000000000000004" for row in rows)]
    assert (tmp_path / "out.csv").read_text(encoding="utf-8").splitlines() == expected


def test_a_formula_behind_spaces_stays_text(tmp_path):
    assert written(tmp_path, 'id,z\n" =A1",1\n', m=[1])[1] == "' =A1,1,1.0"

import pytest

from verify.errors import BadInput
from verify.estimators.columns import observations
from verify.tables import read_table


def frequencies(tmp_path, content, column=None, frequency=None):
    (path := tmp_path / "counts.csv").write_text(content)
    return observations(read_table(path), column, None, frequency, counts=True).frequency_name


def test_a_plain_tally_needs_no_option(tmp_path):
    assert frequencies(tmp_path, "claims,count\n0,80\n1,15\n2,5\n") == "count"


def test_the_sample_sizes_of_labelled_units_are_not_frequencies(tmp_path):
    assert frequencies(tmp_path, "hospital,deaths,n\na,0,900\nb,1,700\nc,5,80\n", "deaths") is None


@pytest.mark.parametrize(
    "content",
    [
        "x,n\n0,900\n1,700\n5,80\n",
        "x,count\n0,12\n1,9\n2,14\n",
        "x,count\n3,80\n0,15\n1,5\n",
        "hospital,x,count\na,0,80\nb,1,15\nc,2,5\n",
    ],
)
def test_what_may_be_a_tally_is_refused_with_both_readings(tmp_path, content):
    name = content.split("\n")[0].split(",")[-1]
    with pytest.raises(BadInput, match=f"--frequency {name} .* --frequency none"):
        frequencies(tmp_path, content, "x")
    assert frequencies(tmp_path, content, "x", name) == name
    assert frequencies(tmp_path, content, "x", "none") is None

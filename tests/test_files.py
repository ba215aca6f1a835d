import pytest

from verify import BadInput
from verify.files import check_destination, write_whole


def test_an_input_is_refused_under_any_of_its_names(tmp_path):
    source = tmp_path / "data.csv"
    source.write_text("1")
    (tmp_path / "link.csv").symlink_to(source)
    for name in ("data.csv", "link.csv"):
        with pytest.raises(BadInput, match="input file"):
            check_destination(tmp_path / name, inputs=[None, "-", source])


def test_a_failed_write_leaves_the_old_file(tmp_path):
    target = tmp_path / "out.csv"
    write_whole(target, "old")

    def full():
        yield b"ne"
        raise OSError(28, "No space left on device")

    with pytest.raises(BadInput, match="No space left"):
        write_whole(target, full())
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.csv", "old")]

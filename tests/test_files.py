import subprocess
import sys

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


def test_a_workbook_is_an_input_under_the_name_of_its_sheet(tmp_path):
    (book := tmp_path / "book.xlsx").write_text("1")
    with pytest.raises(BadInput, match="input file"):
        check_destination(book, [f"{book}:Sheet1"])


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_mode_and_its_link(tmp_path, mode):
    target, link = tmp_path / "private.csv", tmp_path / "link.csv"
    target.touch()
    target.chmod(mode)
    link.symlink_to(target)

    def content():
        assert {file.stat().st_mode & 0o777 for file in tmp_path.iterdir()} == {mode}
        yield b"new"

    write_whole(link, content())
    assert (link.is_symlink(), target.read_text()) == (True, "new")
    assert target.stat().st_mode & 0o777 == mode


def test_an_open_stream_is_added_to(tmp_path):
    (log := tmp_path / "log").write_text("earlier\n")
    code = "from verify.files import write_whole; write_whole('/dev/stdout', 'out\\n')"
    with log.open("a") as stream:
        subprocess.run([sys.executable, "-c", code], stdout=stream, check=True)
        write_whole(f"/dev/fd/{stream.fileno()}", "more\n")
    assert log.read_text() == "earlier\nout\nmore\n"


def test_the_file_on_standard_input_is_an_input(tmp_path):
    (data := tmp_path / "data.csv").write_text("1")
    code = f"from verify.files import check_destination; check_destination({str(data)!r}, ['-'])"
    with data.open() as stream:
        result = subprocess.run([sys.executable, "-c", code], stdin=stream, capture_output=True)
    assert b"input file" in result.stderr

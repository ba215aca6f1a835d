import json

import pytest

from verify.errors import BadInput
from verify.report.site import folder, publish

FIRST = {"index.html": b"first", "claims/a.html": b"a", "claims/b.html": b"b"}
SECOND = {"index.html": b"second", "claims/a.html": b"a"}
CLAIMS = '''
from pathlib import Path
from verify import claim, less

@claim("mine.small")
def small():
    """$1 < 2$."""
    Path("ran").touch()
    return less(1, 2)
'''


def contents(root):
    files = (file for file in root.rglob("*") if file.is_file() and file.name != folder.MANIFEST)
    return {file.relative_to(root).as_posix(): file.read_bytes() for file in files}


def test_a_second_report_removes_only_its_own_stale_files(tmp_path):
    site = tmp_path / "new" / "site"
    publish(site, FIRST)
    (site / "claims/mine.html").write_bytes(b"mine")
    publish(site, SECOND)
    assert contents(site) == SECOND | {"claims/mine.html": b"mine"}


def test_an_edited_page_is_neither_replaced_nor_removed(tmp_path):
    publish(tmp_path, FIRST)
    (tmp_path / "claims/b.html").write_bytes(b"edited")
    with pytest.raises(BadInput, match=r"b\.html has been changed"):
        publish(tmp_path, FIRST | SECOND)
    assert contents(tmp_path) == FIRST | {"claims/b.html": b"edited"}
    publish(tmp_path, SECOND)
    assert contents(tmp_path) == SECOND | {"claims/b.html": b"edited"}


@pytest.mark.parametrize("name", ["index.html", "claims", folder.MANIFEST])
def test_a_users_file_in_the_way_is_refused(tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(BadInput, match=name):
        publish(tmp_path, FIRST)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["{}"]


@pytest.mark.parametrize("name", ["index.html", "claims", folder.MANIFEST])
def test_nothing_is_written_or_removed_through_a_link(tmp_path, name):
    site, kept = tmp_path / "site", tmp_path / "kept"
    publish(site, FIRST)
    kept.mkdir()
    (site / name).rename(kept / name)
    (site / name).symlink_to(kept / name)
    before = contents(kept)
    with pytest.raises(BadInput, match=name):
        publish(site, SECOND)
    if name != folder.MANIFEST:
        publish(site, {"other.html": b""})
    assert contents(kept) == before
    assert (site / name).is_symlink()


def test_a_dangling_link_is_in_the_way_but_the_folder_itself_may_be_a_link(tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "site").symlink_to(tmp_path / "real")
    publish(tmp_path / "site", SECOND)
    (tmp_path / "real/claims/b.html").symlink_to(tmp_path / "nowhere")
    with pytest.raises(BadInput, match=r"b\.html"):
        publish(tmp_path / "site", FIRST)
    assert contents(tmp_path / "real") == SECOND


def test_a_manifest_cannot_name_a_file_outside_the_folder(tmp_path):
    publish(tmp_path / "site", FIRST)
    (tmp_path / "index.html").write_bytes(b"first")
    manifest = tmp_path / "site" / folder.MANIFEST
    manifest.write_text(manifest.read_text().replace("index.html", "../index.html"))
    with pytest.raises(BadInput, match="list of its files"):
        publish(tmp_path / "site", {"other.html": b""})
    assert (tmp_path / "index.html").exists()


def test_an_interrupted_report_can_be_written_again(tmp_path, monkeypatch):
    publish(tmp_path, FIRST)
    write = folder.write_whole

    def interrupted(path, content):
        if path.name == "a.html":
            raise KeyboardInterrupt
        write(path, content)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(folder, "write_whole", interrupted)
        publish(tmp_path, SECOND)
    publish(tmp_path, {"index.html": b"third"})
    assert contents(tmp_path) == {"index.html": b"third"}


def test_the_command_refuses_before_it_runs_a_claim_and_can_run_twice(cli, tmp_path):
    (tmp_path / "mine.py").write_text(CLAIMS)
    (tmp_path / "index.html").write_text("my own")
    refused = cli("report", ".", "mine.py")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "index.html" in refused.stderr
    assert sorted(file.name for file in tmp_path.iterdir()) == ["index.html", "mine.py"]

    (tmp_path / "index.html").unlink()
    assert "Open index.html" in cli("report", ".", "mine.py").stdout
    again = cli("report", ".", "mine.py", "--json")
    assert (again.returncode, json.loads(again.stdout)["passed"]) == (0, True)


def test_a_claims_file_is_not_taken_for_the_folder(cli):
    refused = cli("report", "mine.py")
    assert refused.returncode == 2
    assert "folder first" in refused.stderr


def test_the_whole_report_can_be_written_again(full):
    folder.check_folder(full.folder, full.files)

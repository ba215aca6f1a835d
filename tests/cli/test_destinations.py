import shutil
from pathlib import Path

import pytest

from verify.cli.destinations import save_certificate, save_certificates
from verify.errors import BadInput
from verify.estimators import compare
from verify.kernel.certificate import Certificate

EARLIER = Path(__file__).parents[1] / "fixtures/certificates/branch-student.json"


def test_no_proof_removes_an_earlier_certificate_and_nothing_else(tmp_path):
    shutil.copy(EARLIER, tmp_path / "proof.json")
    (tmp_path / "mine.json").write_text("{}")
    for name in ("proof.json", "mine.json"):
        save_certificate(None, str(tmp_path / name), "undecided")
    assert [file.name for file in tmp_path.iterdir()] == ["mine.json"]


def test_a_folder_holds_the_certificates_of_one_run_and_the_users_own_files(tmp_path):
    for name in ("james-stein.json", "james-stein-distance.json", "kde.json", "kept.json"):
        shutil.copy(EARLIER, tmp_path / name)
    (tmp_path / "npmle.json").write_text("{}")
    y = [-4, -1, 0, 2, 5]
    save_certificates(tmp_path, compare(y, "james-stein"), [])
    assert {file.stem for file in tmp_path.iterdir()} == {"james-stein", "kept", "npmle"}
    assert Certificate.load(tmp_path / "james-stein.json").test == "prior"
    with pytest.raises(BadInput, match="not a certificate"):
        save_certificates(tmp_path, compare(y, "npmle"), [])
    assert (tmp_path / "npmle.json").read_text() == "{}"

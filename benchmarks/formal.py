"""Every Coq file of the formal proofs, compiled afresh on two cores."""

import tempfile
from pathlib import Path

from measure import at_most, finish, seconds

import proofs_checks
from verify.claims.formal.project import Project, require_coq

LIMIT = 120


def build() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(Path(proofs_checks.__file__).with_name("formal"), Path(scratch), LIMIT)
        project.build(set(project.modules.values()), processes=2)
    for rejection in project.rejections.values():
        raise rejection


if __name__ == "__main__":
    require_coq()
    at_most("compiling the formal proofs", seconds(build, 1), LIMIT, "s")
    finish()

import textwrap

import pytest


@pytest.fixture
def claims_file(tmp_path):
    """Write a user's file of claims."""

    def write(body, name="my_claims.py"):
        header = "from sympy import Symbol\nfrom verify import *\nx = Symbol('x', real=True)\n"
        path = tmp_path / name
        path.write_text(header + textwrap.dedent(body), encoding="utf-8")
        return str(path)

    return write

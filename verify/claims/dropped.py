"""A step that is computed and never yielded would let a false claim pass. Its source shows it."""

import ast
import inspect
import textwrap

from verify.claims.model import Claim


def dropped_step(claim: Claim) -> int | None:
    """The first line of a check that is only a call of something that gives evidence."""
    assert claim.check is not None
    names = inspect.unwrap(claim.check).__globals__
    try:
        source = ast.parse(textwrap.dedent(claim.code))
    except (OSError, SyntaxError):  # a check typed at a prompt has no source
        return None
    for node in ast.walk(source):
        if isinstance(node, ast.Expr) and any(
            _gives_evidence(names.get(name)) for name in _called(node.value)
        ):
            return claim.line + node.lineno - 1
    return None


def _called(node: ast.expr) -> list[str]:
    """`identity` in identity(a, b), and in identity(a, b).aside()."""
    if not isinstance(node, ast.Call):
        return []
    if isinstance(node.func, ast.Attribute):
        return _called(node.func.value)
    return [node.func.id] if isinstance(node.func, ast.Name) else []


def _gives_evidence(function: object) -> bool:
    if not inspect.isfunction(function):
        return False
    returned = function.__annotations__.get("return")
    return inspect.isgeneratorfunction(function) or getattr(returned, "__name__", "") == "Evidence"

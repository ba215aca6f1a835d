"""Steps that a check's source shows to be dropped.

A step that is computed is counted as the check runs. But a generator of steps that is called and
never iterated computes nothing, and nor does a branch that is not taken.
"""

import ast
import inspect
import textwrap
from typing import TypeGuard

from verify.claims.model import Claim


def dropped_step(claim: Claim) -> int | None:
    """The first line of a check that ignores the result of something that gives evidence."""
    assert claim.check is not None
    names = inspect.unwrap(claim.check).__globals__
    try:
        source = ast.parse(textwrap.dedent(claim.code))
    except (OSError, SyntaxError):  # a check typed at a prompt has no source
        return None
    read = {n.id for n in ast.walk(source) if isinstance(n, ast.Name) and type(n.ctx) is ast.Load}
    local = {node.name for node in ast.walk(source) if _is_generator(node)}
    for node in ast.walk(source):
        match node:
            case ast.Expr(ast.Compare()):
                return claim.line + node.lineno - 1
            case ast.Expr(call):
                pass
            case ast.Assign([ast.Name(name)], call) if name not in read:
                pass
            case _:
                continue
        if any(name in local or _gives_evidence(names.get(name)) for name in _called(call)):
            return claim.line + node.lineno - 1
    return None


def _called(node: ast.expr) -> list[str]:
    """`identity` in identity(a, b), in identity(a, b).aside(), and in a lazy run of them."""
    match node:
        case ast.GeneratorExp(element):
            return _called(element)
        case ast.Call(ast.Name("map"), [ast.Name(name), *_]):
            return [name]
    if not isinstance(node, ast.Call):
        return []
    if isinstance(node.func, ast.Attribute):
        return _called(node.func.value)
    return [node.func.id] if isinstance(node.func, ast.Name) else []


def _is_generator(node: ast.AST) -> TypeGuard[ast.FunctionDef]:
    yields = (isinstance(part, ast.Yield | ast.YieldFrom) for part in ast.walk(node))
    return isinstance(node, ast.FunctionDef) and any(yields)


def _gives_evidence(function: object) -> bool:
    if not inspect.isfunction(function):
        return False
    returned = function.__annotations__.get("return")
    return inspect.isgeneratorfunction(function) or getattr(returned, "__name__", "") == "Evidence"

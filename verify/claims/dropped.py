"""Steps that a check's source shows to be dropped, or never to be reached.

A step that is computed is counted as the check runs. But a generator of steps that is called and
never iterated computes nothing, and nor does a loop that ends early or has nothing to run over.
"""

import ast
import inspect
import textwrap
from collections.abc import Collection, Iterator
from typing import TypeGuard

from verify.claims.model import Claim

_JUMPS = ast.Return, ast.Break, ast.Continue


def _source(claim: Claim) -> ast.Module:
    try:
        return ast.parse(textwrap.dedent(claim.code))
    except (OSError, SyntaxError):  # a check typed at a prompt has no source
        return ast.Module([], [])


def loop_cut_short(claim: Claim) -> int | None:
    """The line of a `return` or `break` that ends a loop in its first round."""
    loops = (node for node in ast.walk(_source(claim)) if isinstance(node, ast.For | ast.While))
    for loop in loops:
        searches = any(isinstance(node, ast.Continue) for node in ast.walk(loop))
        if isinstance(last := loop.body[-1], ast.Return | ast.Break) and not searches:
            return claim.line + last.lineno - 1
    return None


def unreached_step(claim: Claim, reached: Collection[int]) -> int | None:
    """The first line of a `yield` that is under no condition, and yet gave no step."""
    for check in _source(claim).body:
        for node in _unconditional(getattr(check, "body", [])):
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Yield | ast.YieldFrom):
                first, last = (claim.line + k - 1 for k in (node.lineno, node.end_lineno or 0))
                if not any(first <= line <= last for line in reached):
                    return first
    return None


def _unconditional(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements of a block and of its loops, as far as a branch that may skip the rest."""
    for node in body:
        yield node
        if isinstance(node, ast.For | ast.While | ast.With | ast.Try):
            yield from _unconditional(node.body)
        jumps = ast.Return if isinstance(node, ast.For | ast.While) else _JUMPS
        if not isinstance(node, (*_JUMPS, ast.FunctionDef)) and any(
            isinstance(part, jumps) for part in ast.walk(node)
        ):
            return


def dropped_step(claim: Claim) -> int | None:
    """The first line of a check that ignores the result of something that gives evidence."""
    assert claim.check is not None
    names = inspect.unwrap(claim.check).__globals__
    source = _source(claim)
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

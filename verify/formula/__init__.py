"""Untrusted views of the kernel's tree. Each loads when asked for, as sympy is slow to import."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from verify.formula.arrays import to_numpy
    from verify.formula.latex import to_latex
    from verify.formula.symbolic import from_sympy, to_sympy
    from verify.formula.text import as_text

__all__ = ["as_text", "from_sympy", "to_latex", "to_numpy", "to_sympy"]

_HOMES = {
    "as_text": "text",
    "from_sympy": "symbolic",
    "to_latex": "latex",
    "to_numpy": "arrays",
    "to_sympy": "symbolic",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

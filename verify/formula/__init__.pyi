from .arrays import to_numpy
from .latex import to_latex
from .symbolic import from_sympy, to_sympy
from .text import as_text

__all__ = ["as_text", "from_sympy", "to_latex", "to_numpy", "to_sympy"]

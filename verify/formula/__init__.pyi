from .arrays import to_numpy
from .latex import to_latex
from .symbolic import from_sympy, to_sympy

__all__ = ["from_sympy", "to_latex", "to_numpy", "to_sympy"]

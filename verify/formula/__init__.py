"""Untrusted views of the kernel's tree. Each loads when asked for, as sympy is slow to import."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

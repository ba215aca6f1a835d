"""Is this shrinkage rule Bayes? A prior, or a certificate that none exists.

The public names are listed in `__init__.pyi`. Each loads on first use, so that rechecking a
certificate imports the kernel and nothing else.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

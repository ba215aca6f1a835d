"""Is this inequality true throughout this region?"""

from verify.decide.prove.result import Proved
from verify.decide.prove.verdict import prove_statement

__all__ = ["Proved", "prove_statement"]

"""The search for a proof that f ≥ 0 on an interval, or for a point where f < 0."""

from verify.decide.sign.factors import zeros
from verify.decide.sign.search import Negative, prove_nonnegative

__all__ = ["Negative", "prove_nonnegative", "zeros"]

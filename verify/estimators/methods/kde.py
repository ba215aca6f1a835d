"""Tweedie's formula y + σ²m′/m, with a Gaussian kernel estimate of m.

The idea is Brown and Greenshtein's (2009), but this is not their estimator. A public implementation
of theirs has σ² + h² in place of σ², and clips m′/m.
"""

import math

from verify.estimators.condense import condense
from verify.estimators.rules.mixture import KernelRule, NormalMixture
from verify.estimators.sample import Sample


def kde(sample: Sample, bandwidth: float | None = None) -> KernelRule:
    """The default bandwidth h is σ/√log n.

    The kernels sit on the condensed sample, four to a bandwidth, so that a formula can hold them.
    """
    h = bandwidth or sample.sigma / math.sqrt(max(math.log(sample.n), 1))
    centres, _, mass = condense(sample, h / sample.sigma / 2)
    return KernelRule(NormalMixture(centres, mass / sample.n, h), sample.sigma)

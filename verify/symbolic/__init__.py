"""Algebra under a general prior, and exact tests of identities and signs."""

from verify.symbolic.measure import AnyMeasure, AnyPrior, Measure, PointMasses
from verify.symbolic.models import NormalMeans, Posterior, normal_density
from verify.symbolic.names import named
from verify.symbolic.quadrature import normal_expectation

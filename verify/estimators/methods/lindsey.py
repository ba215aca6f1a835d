"""Lindsey's method, as in Efron (2011): log m is a polynomial fitted to the histogram."""

from numpy.polynomial import Polynomial
from numpy.polynomial.legendre import leg2poly, legvander

from verify.estimators.histogram import histogram, poisson_regression
from verify.estimators.rules.polynomial import PolynomialRule
from verify.estimators.rules.rule import log_normaliser
from verify.estimators.sample import Sample


def lindsey(sample: Sample, degree: int = 7, bins: int = 120) -> PolynomialRule:
    x, counts = histogram(sample, bins)
    p = Polynomial(leg2poly(poisson_regression(legvander(x, degree), counts, f"degree {degree}")))
    centre, scale = (sample.low + sample.high) / 2, (sample.high - sample.low) / 2
    level = log_normaliser(lambda y: p((y - centre) / scale), sample)
    return PolynomialRule(p - level, centre, scale, sample.sigma)

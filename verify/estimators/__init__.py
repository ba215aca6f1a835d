"""Empirical Bayes estimators behind one `fit`, each judged: is it Bayes, and how far off is it?"""

from verify.estimators.catalogue import METHODS
from verify.estimators.comparison import Comparison, Failure
from verify.estimators.fitting import compare, fit
from verify.estimators.result import Fit
from verify.estimators.simulation import Simulation, simulate

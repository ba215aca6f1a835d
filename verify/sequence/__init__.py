"""The Gaussian sequence model with an unknown smoothness: empirical against hierarchical Bayes."""

from verify.sequence.formula import from_formula
from verify.sequence.likelihood import Hyperposterior, hyperposterior, log_likelihood
from verify.sequence.model import Data, Model
from verify.sequence.oracle import concentration_rate
from verify.sequence.posterior import Balls, empirical, hierarchical, plug_in
from verify.sequence.sources import EXAMPLES, from_file, read_truth
from verify.sequence.study import Result, Study, adapt
from verify.sequence.tails import polished_tail, self_similarity
from verify.sequence.truncation import chosen_size, truncation_log_likelihood
from verify.sequence.truth import Truth, from_coefficients

__all__ = [
    "EXAMPLES",
    "Balls",
    "Data",
    "Hyperposterior",
    "Model",
    "Result",
    "Study",
    "Truth",
    "adapt",
    "chosen_size",
    "concentration_rate",
    "empirical",
    "from_coefficients",
    "from_file",
    "from_formula",
    "hierarchical",
    "hyperposterior",
    "log_likelihood",
    "plug_in",
    "polished_tail",
    "read_truth",
    "self_similarity",
    "truncation_log_likelihood",
]

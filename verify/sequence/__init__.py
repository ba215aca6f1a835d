"""The Gaussian sequence model with an unknown smoothness: empirical against hierarchical Bayes."""

from verify.sequence.formula import from_formula
from verify.sequence.likelihood import (
    Hyperposterior,
    chosen_size,
    hyperposterior,
    log_likelihood,
    truncation_log_likelihood,
)
from verify.sequence.model import Data, Model
from verify.sequence.oracle import concentration_rate
from verify.sequence.posterior import Balls, empirical, hierarchical, plug_in
from verify.sequence.sources import EXAMPLES, from_file, read_truth
from verify.sequence.study import Result, Study, adapt
from verify.sequence.tails import polished_tail, self_similarity
from verify.sequence.truth import Truth, from_coefficients

"""The Gaussian sequence model with an unknown smoothness: empirical against hierarchical Bayes."""

from verify.sequence.formula import from_formula as from_formula
from verify.sequence.likelihood import Hyperposterior as Hyperposterior
from verify.sequence.likelihood import chosen_size as chosen_size
from verify.sequence.likelihood import hyperposterior as hyperposterior
from verify.sequence.likelihood import log_likelihood as log_likelihood
from verify.sequence.likelihood import truncation_log_likelihood as truncation_log_likelihood
from verify.sequence.model import Data as Data
from verify.sequence.model import Model as Model
from verify.sequence.oracle import concentration_rate as concentration_rate
from verify.sequence.posterior import Balls as Balls
from verify.sequence.posterior import empirical as empirical
from verify.sequence.posterior import hierarchical as hierarchical
from verify.sequence.posterior import plug_in as plug_in
from verify.sequence.sources import EXAMPLES as EXAMPLES
from verify.sequence.sources import from_file as from_file
from verify.sequence.sources import read_truth as read_truth
from verify.sequence.study import Result as Result
from verify.sequence.study import Study as Study
from verify.sequence.study import adapt as adapt
from verify.sequence.tails import polished_tail as polished_tail
from verify.sequence.tails import self_similarity as self_similarity
from verify.sequence.truth import Truth as Truth
from verify.sequence.truth import from_coefficients as from_coefficients

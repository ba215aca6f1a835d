"""The theorems that the notes' outlines rest on. They are other people's, and are not checked."""

from verify.claims import cited

contraction = cited(
    "cited.contraction",
    r"""A posterior contracts at a rate $\varepsilon_n$ if the prior gives mass
    $e^{-Cn\varepsilon_n^2}$ to a Kullback–Leibler ball of that size, and all but exponentially
    little to a set of entropy at most $n\varepsilon_n^2$.""",
    source="Ghosal, Ghosh & van der Vaart (2000), Convergence rates of posterior distributions",
)
minimax_rate = cited(
    "cited.minimax-rate",
    r"""Over a Sobolev ball of smoothness $\beta$ the minimax error is of order
    $n^{-\beta/(1+2\beta)}$.""",
    source="Pinsker (1980), Optimal filtering of square-integrable signals in Gaussian noise",
)
adaptive_rates = cited(
    "cited.adaptive-rates",
    r"""In the Gaussian sequence model, the empirical and the hierarchical posterior for $\alpha$
    both contract at the minimax rate, up to a logarithmic factor.""",
    source="Knapik, Szabó, van der Vaart & van Zanten (2016), Bayes procedures for adaptive "
    "inference in inverse problems for the white noise model",
)
adaptive_coverage = cited(
    "cited.adaptive-coverage",
    """Empirical Bayes credible balls, inflated by a large enough constant, have asymptotic coverage
    uniformly over truths with a polished tail.""",
    source="Szabó, van der Vaart & van Zanten (2015), Frequentist coverage of adaptive "
    "nonparametric Bayesian credible sets",
)

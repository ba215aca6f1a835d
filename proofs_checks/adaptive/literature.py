"""The theorems that the notes' outlines rest on. They are other people's, and are not checked.

The notes name no sources. These are the standard ones, and each statement is a summary that was not
compared with the original, whose conditions govern.
"""

from verify.claims import cited

contraction = cited(
    "cited.contraction",
    r"""In summary: for i.i.d. data, let $\varepsilon_n \to 0$ and $n\varepsilon_n^2 \to \infty$.
    Suppose that the prior gives mass at least $e^{-Cn\varepsilon_n^2}$ to the densities whose log
    likelihood ratio to the truth has first and second moments at most $\varepsilon_n^2$, and mass
    at most $e^{-(C+4)n\varepsilon_n^2}$ outside a set whose Hellinger $\varepsilon_n$-entropy is at
    most $n\varepsilon_n^2$. Then the posterior contracts at the rate $\varepsilon_n$ in Hellinger
    distance.""",
    source="Ghosal, Ghosh & van der Vaart (2000), Convergence rates of posterior distributions",
)
minimax_rate = cited(
    "cited.minimax-rate",
    r"""In summary: in the Gaussian sequence model with noise of variance $1/n$, the minimax root
    mean squared error in $\ell_2$ over a Sobolev ball $\sum j^{2\beta}\theta_j^2 \le R$ is of order
    $n^{-\beta/(1+2\beta)}$. The truth $j^{-1/2-\beta}$ lies just outside these balls, and inside
    those of every smaller $\beta$.""",
    source="Pinsker (1980), Optimal filtering of square-integrable signals in Gaussian noise",
)
adaptive_rates = cited(
    "cited.adaptive-rates",
    r"""In summary: in the Gaussian sequence model, with $\alpha$ estimated by marginal likelihood
    or given a suitable hyperprior, the posterior contracts at the minimax rate over Sobolev balls,
    up to a logarithmic factor.""",
    source="Knapik, Szabó, van der Vaart & van Zanten (2016), Bayes procedures for adaptive "
    "inference in inverse problems for the white noise model",
)
adaptive_coverage = cited(
    "cited.adaptive-coverage",
    r"""In summary: in the Gaussian sequence model, let $\alpha$ be estimated by marginal likelihood
    on a bounded range. Fix the constants of the polished-tail condition, and the index from which
    it holds. Then credible balls, inflated by a large enough factor that depends on these, have
    coverage that tends to 1 uniformly over that class. This is about empirical Bayes only.""",
    source="Szabó, van der Vaart & van Zanten (2015), Frequentist coverage of adaptive "
    "nonparametric Bayesian credible sets",
)

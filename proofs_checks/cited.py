"""Other people's theorems. They make the proof graph whole, and are never counted as checked.

Where a source is "as reported", the statement follows the report and not the original.
"""

from verify.claims import cited

cited(
    "cited.identity-theorem",
    "Two analytic functions on a region that agree on an interval agree throughout.",
    source="Ahlfors (1979), Complex Analysis",
)
cited(
    "cited.analytic-characteristic-function",
    r"""A characteristic function that extends to an entire function is
    $\int e^{iz\mu}\,dH$ at every complex $z$.""",
    source="Lukacs (1970), Characteristic Functions",
)
cited(
    "cited.cramer",
    "If a sum of two independent variables is normal, each is normal or constant.",
    source="Cramér (1936)",
)
cited(
    "cited.laplace-uniqueness",
    "A moment generating function that is finite near 0 determines its distribution.",
    source="Billingsley (1995), Probability and Measure, Section 30",
)
cited(
    "cited.lindsay",
    """The likelihood of $n$ observations from a normal location mixture is greatest at a prior
    with at most $n$ atoms.""",
    source="Lindsay (1983), The geometry of mixture likelihoods, as reported by Polyanskiy & Wu "
    "(2020)",
)
cited(
    "cited.de-finetti",
    "An infinite exchangeable sequence of real variables is a mixture of i.i.d. sequences.",
    source="de Finetti (1937)",
)
cited(
    "cited.widder",
    r"""A non-negative solution of the heat equation on a strip $0 < t < T$ is $G_t \ast F$
    for exactly one positive measure $F$.""",
    source="Widder (1944), Positive temperatures on an infinite rod",
)
cited(
    "cited.hirschman-widder",
    r"""A solution of the heat equation whose $L^1$ norms are bounded for $t > 0$ is
    $G_t \ast \nu$ for a finite signed measure $\nu$. A bounded solution is determined by its
    values at an earlier time.""",
    source="Hirschman & Widder (1955), The Convolution Transform, Chapter VIII",
)
cited(
    "cited.ritov",
    "Tweedie's rule with the NPMLE plugged in is minimax, with no appeal to an oracle.",
    source="Ritov (2024), as reported by Datta & Polson, Section 2.1",
)
cited(
    "cited.ghosh",
    "A prior learned by minimising SURE has regret that falls at a nearly parametric rate.",
    source="Ghosh et al. (2025), as reported by Datta & Polson, Section 1.1",
)
cited(
    "cited.bhadra",
    "By SURE, horseshoe regression can predict better than ridge regression in finite samples.",
    source="Bhadra et al. (2019), as reported by Datta & Polson, Section 1.1",
)
cited(
    "cited.brown",
    "Robbins's rule for counts does well once it is smoothed and made monotone.",
    source="Brown et al. (2013), as reported by Datta & Polson, Section 1.1",
)
cited(
    "cited.datta-dunson",
    "A global-local prior for Poisson means adapts to an excess of small counts.",
    source="Datta & Dunson (2016), as reported by Datta & Polson, Section 1.1",
)
cited(
    "cited.grundy",
    "In a class of one-parameter models, the fiducial distribution is no prior's posterior.",
    source="Grundy (1956), as reported by Datta & Polson, Section 3",
)
cited(
    "cited.sampson",
    """As the paper reports it: within one-parameter natural exponential families, the moment
    generating function, taken as a function of the natural parameter, singles out the family, and
    there are conditions that tell exactly which functions arise.""",
    source="Sampson (1975), as reported by Datta & Polson, Section 3",
)
cited(
    "cited.goldstein-uniqueness",
    r"""As the paper reports it: in one-parameter settings, a posterior mean that is linear in the
    observation fixes the prior's moments. Some condition on the model must be understood, since one
    Bernoulli trial makes every rule linear and fixes only two moments.""",
    source="Goldstein (1975), as reported by Datta & Polson, Section 3",
)
cited(
    "cited.goldstein-contractions",
    r"""As the paper reports it: in a one-parameter exponential family under squared error, only
    affine Bayes rules have contractions that are Bayes too. This cannot mean a single contraction,
    since with normal noise $2 \tanh y$ and $\tanh y$ both have priors.""",
    source="Goldstein (1977), as reported by Datta & Polson, Section 3",
)

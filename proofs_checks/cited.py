"""Other people's theorems. They make the proof graph whole, and are never counted as checked."""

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
    "cited.de-finetti",
    "An infinite exchangeable sequence is a mixture of i.i.d. sequences.",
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
    "A natural exponential family is determined by its moment generating function.",
    source="Sampson (1975), as reported by Datta & Polson, Section 3",
)
cited(
    "cited.goldstein-uniqueness",
    "A posterior mean that is linear in the observation determines the prior's moments.",
    source="Goldstein (1975), as reported by Datta & Polson, Section 3",
)
cited(
    "cited.goldstein-contractions",
    "In an exponential family, only linear Bayes rules have contractions that are Bayes too.",
    source="Goldstein (1977), as reported by Datta & Polson, Section 3",
)

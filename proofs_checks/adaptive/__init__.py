r"""Adaptive Bayes: an unknown smoothness, estimated or integrated out.

The model is $Y_j = \theta_j + \varepsilon_j/\sqrt n$ with the prior
$\theta_j \sim N(0, j^{-1-2\alpha})$. Unless a claim says otherwise, $\alpha$ ranges over
$[1/4, 5]$, the hyperprior is $e^{-\alpha}$, and the truth of smoothness $\beta$ is
$j^{-1/2-\beta}$.

A simulated claim is evidence on this model, and no proof of an asymptotic theorem.
"""

__all__ = ["model", "rates", "selection", "tails", "coverage", "literature"]  # noqa: RUF022

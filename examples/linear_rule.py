from sympy import Symbol, log

from verify import claim, identity, mutant, normal_density


@claim("mine.linear", uses=["tweedie.mean"])
@mutant("the prior in place of the marginal", noise=0)
def linear(noise=1):
    """The prior $N(0, v)$ has the rule $vy/(1 + v)$."""
    y, v = Symbol("y", real=True), Symbol("v", positive=True)
    m = normal_density(y, 0, v + noise)
    return identity(y + log(m).diff(y), v * y / (1 + v))

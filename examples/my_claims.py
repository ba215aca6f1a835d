from sympy import Rational, symbols, tanh

from verify import NormalMeans, PointMasses, claim, identity


@claim("mine.two-atoms", uses=["tweedie.mean"])
def two_atoms():
    r"""Equal atoms at $\pm a$ give the rule $a \tanh(a y)$."""
    y, a = symbols("y a", positive=True)
    model = NormalMeans(PointMasses({-a: Rational(1, 2), a: Rational(1, 2)}))
    return identity(model.posterior_mean(y), a * tanh(a * y))

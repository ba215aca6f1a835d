"""Self-similar sequences and polished tails."""

from sympy import Expr, exp, limit, log, oo, summation, symbols

from verify.claims import Steps, claim, identity, mutant, negative, notes, positive

beta, c, C, N, x = symbols("beta c C N x", positive=True)
k = symbols("k", integer=True, nonnegative=True)
SECTION = notes("Self-similarity and polished tails")


@claim("adaptive.self-similar", source=SECTION)
@mutant("the truth is j^(−β)", coefficient=x**-beta)
def self_similar(coefficient: Expr = x ** (-(1 + 2 * beta) / 2)) -> Steps:
    r"""The sequence $j^{-1/2-\beta}$ is self-similar with smoothness $\beta$.

    Its squares decrease. So their sum from $N$ to $2N$ is at least their integral over that range,
    and at most that integral plus the first term.
    """
    yield positive(-(coefficient**2).diff(x), "The squares decrease")
    lower = (1 - 4**-beta) / (2 * beta)
    antiderivative = -(x ** (-2 * beta)) / (2 * beta)
    yield identity(coefficient**2, antiderivative.diff(x), "Their antiderivative")
    yield identity(
        antiderivative.subs(x, 2 * N) - antiderivative.subs(x, N),
        lower * N ** (-2 * beta),
        r"The integral is a positive constant $c$ times $N^{-2\beta}$",
    )
    yield identity(
        coefficient.subs(x, N) ** 2,
        N ** (-2 * beta) / N,
        r"The first term is at most $N^{-2\beta}$, so $C = c + 1$ serves",
    )


@claim("adaptive.polished-tail", source=SECTION)
@mutant("L = C/c", constant=C / c)
@mutant("the ratio of the series is 16^(−β)", constant=C / (c * (1 - 16**-beta)))
def polished_tail(constant: Expr = C / (c * (1 - 4**-beta))) -> Steps:
    r"""A self-similar sequence has a polished tail, with $\rho = 2$ and
    $L = C/(c(1 - 4^{-\beta}))$. The converse fails for $e^{-j}$.

    The blocks from $2^k N$ to $2^{k+1} N$ cover the tail. Let $T_k$ be the geometric series of
    their upper bounds from block $k$ on.
    """
    onward = constant * c * (2**k * N) ** (-2 * beta)
    yield identity(
        onward - onward.subs(k, k + 1),
        C * (2**k * N) ** (-2 * beta),
        r"$T_k = Lc\,(2^k N)^{-2\beta}$, since its steps are the blocks' bounds",
    )
    yield negative(log(4**-beta).expand(), "Its ratio is below 1, so it tends to 0")
    yield identity(
        onward.subs(k, 0) / (c * N ** (-2 * beta)),
        constant,
        "$T_0$ is $L$ times the lower bound on the first block",
    )
    tail = exp(-2 * N) * summation(exp(-2) ** k, (k, 1, oo))
    yield identity(
        tail / exp(-2 * N),
        1 / (exp(2) - 1),
        "For $e^{-j}$ the tail is a constant multiple of the one term before it",
    )
    yield identity(
        limit(N ** (2 * beta) * (exp(-2 * N) + tail), N, oo),
        0,
        r"But no $cN^{-2\beta}$ stays below its blocks",
    )

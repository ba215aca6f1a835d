"""Self-similar sequences and polished tails."""

from sympy import Expr, Limit, exp, oo, symbols

from verify.claims import Steps, at_most, claim, identity, less, mutant, negative, notes, positive
from verify.symbolic import named

beta, c, C, N, x = symbols("beta c C N x", positive=True)
k = symbols("k", integer=True, nonnegative=True)
SECTION = notes("Self-similarity and polished tails")


@claim("adaptive.self-similar", source=SECTION, outline=True)
@mutant(r"the truth is $j^{-\beta}$", coefficient=x**-beta)
def self_similar(coefficient: Expr = x ** (-(1 + 2 * beta) / 2)) -> Steps:
    r"""The sequence $j^{-1/2-\beta}$ is self-similar with smoothness $\beta$.

    Its squares decrease. So their sum from $N$ to $2N$ is at least their integral over that range,
    and at most that integral plus the first term.
    """
    square = named("θ_{#1}", coefficient, x) ** 2
    yield negative(
        named("f", square, x, means="").diff(x), r"The squares $f(x) = \theta_x^2$ decrease"
    )
    antiderivative = named("A", -(x ** (-2 * beta)) / (2 * beta), x, means="")
    yield identity(
        square, antiderivative.diff(x), r"Their antiderivative is $A = -x^{-2\beta}/2\beta$"
    )
    lower = (1 - 4**-beta) / (2 * beta)
    yield identity(
        antiderivative.subs(x, 2 * N) - antiderivative.subs(x, N),
        lower * N ** (-2 * beta),
        r"The integral is a constant $c$ times $N^{-2\beta}$",
    )
    yield positive(lower, "That constant is positive")
    says = r"The first term is at most $N^{-2\beta}$, so $C = c + 1$ serves"
    yield at_most(square.subs(x, N), N ** (-2 * beta), says, where=N >= 1)


@claim("adaptive.polished-tail", source=SECTION, outline=True)
@mutant("L = C/c", constant=C / c)
@mutant(r"the ratio of the series is $16^{-\beta}$", constant=C / (c * (1 - 16**-beta)))
def polished_tail(constant: Expr = C / (c * (1 - 4**-beta))) -> Steps:
    r"""A self-similar sequence has a polished tail, with $\rho = 2$ and
    $L = C/(c(1 - 4^{-\beta}))$. The converse fails for $e^{-j}$.

    The blocks from $2^k N$ to $2^{k+1} N$ cover the tail. Let $T_k$ be the geometric series of
    their upper bounds from block $k$ on.
    """
    onward = named(
        "T_{#1}",
        constant * c * (2**k * N) ** (-2 * beta),
        k,
        means=r"$c$ and $C$ bound the sum of squares from $N$ to $2N$, in units of $N^{-2\beta}$.",
    )
    yield identity(
        onward - onward.subs(k, k + 1),
        C * (2**k * N) ** (-2 * beta),
        r"$T_k = Lc\,(2^k N)^{-2\beta}$, since its steps are the blocks' bounds",
    )
    yield less(4**-beta, 1, "Its ratio is below 1, so it tends to 0")
    yield identity(
        onward.subs(k, 0),
        named("L", constant) * c * N ** (-2 * beta),
        "So the tail is at most $L$ times the lower bound on the first block",
    )
    tail = named("R_{#1}", exp(-2 * N) / (exp(2) - 1), N, means="")
    yield identity(
        tail - tail.subs(N, N + 1),
        exp(-2 * (N + 1)),
        "For $e^{-j}$ the tail is $R_N = e^{-2N}/(e^2 - 1)$, since its steps are the squares",
    )
    yield less(tail, exp(-2 * N), "It is less than the one term before it, so it is polished")
    yield identity(
        Limit(N ** (2 * beta) * exp(-2 * N), N, oo),
        0,
        r"But no $cN^{-2\beta}$ stays below its blocks",
    )

import pytest

from verify import claim, select
from verify.explain.prose import plain


@pytest.mark.parametrize(
    ("prose", "text"),
    [
        (r"$\operatorname{Var}(\mu \mid y) = c''(y)$", "Var(μ | y) = c″(y)"),
        (r"$|\cos\theta|^K \le \frac{a + 1}{2}$", "|cos θ|ᴷ ≤ (a + 1)/2"),
        (r"$e^{-y^2/2} (\log m)'$", "e^(−y²/2) (log m)′"),
        ("It costs $5 or $6.", "It costs $5 or $6."),
    ],
)
def test_mathematics_reads_in_a_terminal(prose, text):
    assert plain(prose) == text


def test_no_built_in_statement_leaves_latex_behind():
    for each in select()[1]:
        for prose in (each.statement, each.commentary, each.needs, *each.hypotheses):
            assert not set(plain(prose)) & set("$\\"), each.id


@pytest.mark.parametrize(
    ("prose", "text"),
    [
        ("so $$x^2 \\le y$$ holds", "so x² ≤ y holds"),
        ("for $ \\mu $ and $ y $", "for μ and y"),
        ("from 5$ to 6 $ each", "from 5$ to 6 $ each"),
        ("$\theta \ne \frac{\alpha}{\beta} \nu \rho \varphi$", "θ ≠ α/β ν ρ φ"),
    ],
)
def test_other_ways_to_write_a_formula(prose, text):
    assert plain(prose) == text


def test_a_docstring_needs_no_r():
    @claim("mine.bare")
    def bare():
        """If $\nu \to \theta$ and $\\mu = \frac{1}{\beta}$, then $a +
        u$ is \"small\"."""

    assert (
        bare.statement
        == r'If $\nu \to \theta$ and $\mu = \frac{1}{\beta}$, then $a + u$ is "small".'
    )

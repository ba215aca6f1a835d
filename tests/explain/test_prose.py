import pytest

from verify import select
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
    for claim in select()[1]:
        for prose in (claim.statement, claim.commentary, claim.needs, *claim.hypotheses):
            assert not set(plain(prose)) & set("$\\"), claim.id

import json
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.report.site.browser import PROGRAMS, Tab, launch

# Markup, broken LaTeX and awkward ids in every place where a user can write, and every outcome.
AWKWARD = r'''
from pathlib import Path

from sympy import Symbol

from verify import cited, claim, identity, is_bayes, less, mutant, refuted, verdict

x = Symbol("<b>x</b>")
other = cited("mine.other", "<b>Cited</b> & quoted.", source="<b>Someone</b>")


@claim(
    "mine.markup",
    uses=["tweedie.mean", "mine.other"],
    source="<b>Notes</b>, §2, 50% of #3",
    hypotheses=[r"<b>Assume</b> $\text{<b>h</b>} > 0$"],
    needs="<b>More</b>",
    headline="<b>Headline</b>",
)
@mutant("<b>mutant</b>", one=2)
def markup(one=1):
    r"""<b>Bold</b> <script>document.title = 1</script> $\text{</math><b>in</b>}$ $<b>x</b>$
    $\href{page.html}{x}$ $\frac{1$ $x^2^3$ $\nosuch$ costs $5 or $6 {{ 7 * 7 }} μ ≤ 中 a_b

    <b>Commentary</b>
    """
    return identity(x * one, x, "<b>step</b></pre>")  # </pre><b>code</b>


@claim("mine.wrong")
def wrong():
    """$2 < 1$."""
    return less(2, 1)


@claim("mine.above", uses=["mine.wrong"])
def above():
    """$1 < 2$."""
    return less(1, 2)


@claim("mine.top", uses=["mine.above"], headline="My theorem")
def top():
    """$1 < 3$."""
    return less(1, 3)


@claim("mine.Top")
@mutant("a change that changes nothing", unused=1)
def weak(unused=0):
    """$1 < 4$."""
    return less(1, 4)


@claim("con")
def crash():
    """A file is missing."""
    return Path(__file__).with_name("missing.txt").read_text()


@refuted("mine.größe")
def false():
    """Every density is Bayes.

    Not one that is narrower than the noise.
    """
    return verdict(is_bayes(log_density="-y^2"), "not-bayes")
'''


def report(folder, *names):
    command = [sys.executable, "-m", "verify", "report", "site", *names, "--json"]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=1800)
    assert done.stdout, done.stderr
    return SimpleNamespace(
        folder=folder / "site", status=done.returncode, **json.loads(done.stdout)
    )


@pytest.fixture(scope="session")
def full(tmp_path_factory):
    """The report on all the claims."""
    return report(tmp_path_factory.mktemp("full"))


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    """The report on a user's file."""
    folder = tmp_path_factory.mktemp("awkward")
    (folder / "mine.py").write_text(AWKWARD, encoding="utf-8")
    return report(folder, "mine.py")


@pytest.fixture(params=["full", "awkward"])
def site(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session", params=PROGRAMS)
def browser(request, tmp_path_factory):
    client = pytest.importorskip("websockets.sync.client", reason="websockets is not installed")
    if not shutil.which(PROGRAMS[request.param]):
        pytest.skip(f"there is no {PROGRAMS[request.param]} on the PATH")
    with launch(request.param, tmp_path_factory.mktemp(request.param), client.connect) as browser:
        yield browser


@pytest.fixture
def tab(browser):
    """Opens a tab. The test fails if one logs an error, or asks for anything but a file."""
    tabs = []
    browser.faults.clear()

    def open_tab(width=1280, height=800):
        tabs.append(Tab(browser, width, height))
        return tabs[-1]

    yield open_tab
    for each in tabs:
        each.send("browsingContext.close")
    assert not browser.faults


@pytest.fixture
def pdflatex(tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("there is no pdflatex on the PATH")

    def compiled(source):
        (tmp_path / "test.tex").write_text(source, encoding="utf-8")
        command = ["pdflatex", "-draftmode", "-halt-on-error", "-interaction=nonstopmode", "test"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=300)
        assert done.returncode == 0, done.stdout[-1000:].decode(errors="replace")

    return compiled

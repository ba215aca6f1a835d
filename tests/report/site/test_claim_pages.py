"""Every step reads as mathematics, on a desk and on a phone."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

LISTS = ("index.html", "claims.html", "errata.html")
AUDIT = r"""() => {
  const faults = [], told = (kind, e) => faults.push(`${kind}: ${e.textContent.slice(0, 80)}`);
  for (const folded of document.querySelectorAll("details")) folded.open = true;
  const page = document.documentElement;
  if (page.scrollWidth > page.clientWidth) faults.push("the page scrolls sideways");
  for (const e of document.querySelectorAll("main *:not(pre *)")) {
    const style = getComputedStyle(e);
    const words = [...e.childNodes].filter(n => n.nodeType === 3).map(n => n.data).join("").trim();
    if (words && parseFloat(style.fontSize) < 12) told("too small", e.parentElement);
    if (style.overflowX !== "visible" && e.scrollWidth > e.clientWidth + 1) told("cut off", e);
    if (!e.closest(".steps, .checked, .mutants, .facts")) continue;
    if (e.matches(".display code, .remark code, .region code, .checked code, dd > code, samp"))
      told("not typeset", e);
    if (/\$|\*\*|\^|\\[a-z]|\+\/-|\de[-+]?\d|[A-Z]\w+\(\w+=|sqrt|Abs\(/.test(words))
      told("as code", e);
  }
  return faults;
}"""

HOMEWORK = r'''
from sympy import Function, Integral, Limit, Piecewise, Sum, exp, oo, sin, sqrt, symbols

from verify import *
from verify.priors.strategies import observations, priors

x, y = symbols("x y", real=True)
k, n = symbols("k n", integer=True, positive=True)


@claim("hw.square")
def square():
    """With $ x $ and $\beta = \frac{\theta}{\nu}$ real, $$(x + y)^2 = x^2 + y^2.$$"""
    return identity((x + y) ** 2, x**2 + y**2, "Expand, as for $\alpha \ne \theta$")


@claim("hw.above", uses=["hw.square"])
def above():
    r"""Mills: $1 - \Phi(x) < \varphi(x)/x$."""
    return prove("1 - Phi(x) < phi(x)/x", where="x > 0")


@claim("hw.kinds")
def kinds():
    """Steps of many kinds."""
    f = Function("f", real=True)
    yield identity(Sum(k, (k, 1, n)), n * (n + 1) / 2)
    yield identity(Integral(exp(-abs(x)), (x, -oo, oo)), 2 * Limit(sin(x) / x, x, 0))
    yield at_most(Piecewise((x, x > 0), (0, True)), sqrt(x**2 + 1))
    yield identity((f(x) ** 2).diff(x) / (1 + x**2), (1 + x**2) ** -1 * 2 * f(x) * f(x).diff(x))
    yield identity((x + y + 1) ** 5 / (x**2 + 1), ((x + y + 1) ** 5).expand() / (x**2 + 1))
    yield less(0.95, quantity("coverage", Estimate(1, 0.007)))
    yield verdict(is_bayes(rule="y Phi(y)"), "not-bayes")


@claim("hw.drawn")
def drawn():
    """A posterior variance is at most 1."""
    return for_all(priors(), observations(), check=lambda p, y: at_most(p.posterior(y)[1], 1))


@claim("hw.open")
def undecided():
    """An estimate that is too noisy."""
    return less(0.95, Estimate(1, 0.5))


@claim("hw.crash")
def crash():
    """A slip of the keyboard."""
    return 1 / 0
'''


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    folder = tmp_path_factory.mktemp("homework")
    (folder / "hw.py").write_text(HOMEWORK, encoding="utf-8")
    command = [sys.executable, "-m", "verify", "report", "site", "hw.py"]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=900)
    assert done.returncode == 1, done.stderr
    return SimpleNamespace(folder=folder / "site", printed=" ".join(done.stdout.split()))


def audit(page, folder):
    faults = {}
    for file in [*sorted(folder.glob("claims/*.html")), *(folder / name for name in LISTS)]:
        page.goto(file)
        for width in (390, 1280):
            page.send("browsingContext.setViewport", viewport={"width": width, "height": 800})
            if found := page.evaluate(f"({AUDIT})()"):
                faults[file.name, width] = found
    return faults


def test_every_page_of_the_catalogue_reads(tab, full):
    assert audit(tab(), full.folder) == {}


def test_every_page_of_a_homework_reads(tab, homework):
    assert audit(tab(), homework.folder) == {}


def test_the_site_brings_its_font(tab, homework):
    page = tab()
    page.goto(homework.folder / "claims/hw.kinds.html")
    fonts = page.evaluate("document.fonts.ready.then(all => [...all].map(f => f.status))")
    assert fonts == ["loaded"]


def test_the_three_failures_differ_and_a_disproof_has_both_sides(tab, homework):
    page, looks = tab(), set()
    for id, label in ("crash", "crashed"), ("open", "not shown"), ("square", "disproved"):
        page.goto(homework.folder / f"claims/hw.{id}.html")
        assert label in page.each(".badge")[0]
        looks.add(*page.each(".badge", "getComputedStyle(e).backgroundColor"))
    assert len(looks) == 3
    alert = "".join(page.each(".alert")[0].split())
    assert "(x+y)2=x2+y2" in alert
    assert "counterexample:atx=2,y=2,theleftsideis16andtherightsideis8" in alert
    statement = page.each(".statement")[0]
    assert "β=θν" in statement and "$" not in statement


def test_the_counts_agree(tab, homework):
    counts = "6 checked: 2 hold, 0 refuted, 4 failed (2 disproved, 1 not shown, 1 crashed)."
    assert f"{counts} In doubt, for resting on a failure: 1." in homework.printed
    page = tab()
    page.goto(homework.folder / "index.html")
    assert counts in page.each("footer")[0]
    holding, false, _ = page.each(".tally")
    assert holding == "2 hold, of the 6 checked; 1 in doubt"
    assert false.startswith("2 shown false: 2 disproved")


def test_the_front_page_is_in_words(tab, full):
    page = tab()
    page.goto(full.folder / "index.html")
    assert "Penalised score matching has a minimum." in page.each(".brief")[0]
    assert not any(c["id"] in page.each(".brief")[0] for c in full.claims)
    for label in ("holds", "false as written", "cited, not checked"):
        assert label in page.each(".columns .key")[0]

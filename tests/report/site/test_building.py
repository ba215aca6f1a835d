import re
import sys
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

import verify
from verify.claims import Result, Run, less, select
from verify.claims.results import Attempt
from verify.claims.sampling import Draws
from verify.report.site import build, plan, walk
from verify.report.site.building import FONT
from verify.report.site.entries import page, slug


class Links(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.targets, self.anchors = [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.targets += [value for name, value in attributes if name in ("href", "src", "srcset")]
        self.anchors += [value for name, value in attributes if name == "id"]


def read(site, name):
    return (site.folder / name).read_text(encoding="utf-8", errors="replace")


def states(graph):
    found = re.findall(r'class="node (\w+)[^>]* data-claim="([^"]+)"', graph)
    return {id: state for state, id in found}


def pretend(*failing, names=(), steps=()):
    """A site in which these claims failed and the others passed. No claim is run."""
    catalogue, chosen = select(names)
    planned = replace(plan(catalogue, chosen), steps=steps)
    results = {
        claim.id: Result(claim, Attempt((less(2, 1) if claim.id in failing else less(1, 2),)))
        for claim in planned.claims
    }
    return build(planned, Run(catalogue, results, Draws(), 0))


def test_the_full_report_passes_and_has_every_claim_in_the_state_that_the_run_found(full):
    assert (full.status, full.problems) == (0, [])
    assert states(read(full, "graph.html")) == {c["id"]: c["status"] for c in full.claims}
    assert set(full.files) == set(plan(*select()).names)
    assert full.bytes < 15e6


def test_no_link_is_dead_and_no_file_is_an_orphan(site):
    pages = {
        file: Links(file.read_text(encoding="utf-8"))
        for file in [*site.folder.rglob("*.html"), site.folder / "figures/graph.svg"]
    }
    reached = set()
    for file, links in pages.items():
        assert len(set(links.anchors)) == len(links.anchors), file
        for target in set(links.targets) - {"data:,"}:
            name, _, anchor = target.partition("#")
            found = (file.parent / name).resolve() if name else file
            assert not anchor or anchor in pages[found].anchors, (file, target)
            reached.add(found)
    assert f"../{FONT}" in read(site, "static/site.css")
    assert reached == {site.folder / name for name in site.files if name != FONT}


def test_figures_are_svg_and_nothing_names_a_folder_of_this_machine(site):
    for name in site.files:
        text = read(site, name)
        for folder in (site.folder.parent, Path(verify.__file__).parent, Path(sys.prefix, "lib")):
            assert str(folder) not in text, name
        if name.startswith("figures/"):
            assert ElementTree.fromstring(text).tag.endswith("svg")


def test_every_formula_of_the_catalogue_is_typeset(full):
    for file in full.folder.rglob("*.html"):
        assert "<code>$" not in file.read_text(encoding="utf-8"), file.name


def test_the_statements_compile(pdflatex, site):
    source = read(site, "statements.tex")
    assert source.count(r"\paragraph{") == len(site.claims)
    pdflatex(source)


def test_a_claim_has_its_parts(full):
    text = read(full, "claims/polynomial.theorem.html")
    for part in ("Assumes", "Datta &amp; Polson", "shown true", "degree 2 as well", "Jensen"):
        assert part in text
    errata = read(full, "errata.html")
    for claim in full.claims:
        listed = claim["status"] == "refuted" or bool(claim["needs"])
        assert (f'id="on-{claim["id"]}"' in errata) == listed


def test_a_users_report_is_about_their_claims_and_those_they_rest_on(awkward):
    assert awkward.status == 1
    assert states(read(awkward, "graph.html")) == {
        "mine.markup": "holds",
        "mine.other": "cited",
        "tweedie.mean": "holds",
        "mine.wrong": "disproved",
        "mine.above": "doubt",
        "mine.top": "doubt",
        "mine.Top": "holds",
        "con": "crashed",
        "mine.größe": "refuted",
    }
    assert [problem.split(":")[0] for problem in awkward.problems] == [
        "mine.wrong",
        "mine.Top",
        "con",
    ]
    front = read(awkward, "index.html")
    assert "My theorem (mine.top) was not confirmed" in front
    assert "Polson" not in front
    assert "walk.html" not in awkward.files
    assert "too weak" in read(awkward, page("mine.Top"))
    assert "missing.txt" in read(awkward, page("con"))


@pytest.mark.parametrize("failing", ["polynomial.theorem", "polynomial.factorisation"])
def test_the_theorem_does_not_stand_on_a_failure(failing):
    files = {
        name: content.decode(errors="replace") for name, content in pretend(failing).files.items()
    }
    assert "was not confirmed" in files["index.html"]
    assert not re.search("stands:|card holds.>\n *<h2>The main", files["index.html"])
    assert states(files["graph.html"])["estimators.lindsey"] == "doubt"
    assert states(files["graph.html"])["tweedie.mean"] == "holds"
    assert "is in doubt" in files["claims/estimators.lindsey.html"]
    assert "estimators.lindsey (in doubt)" in files["statements.tex"]


def test_an_erratum_whose_check_failed_is_not_called_false():
    files = pretend("risk.admissible", names=["risk.admissible"]).files
    errata, front = files["errata.html"].decode(), files["index.html"].decode()
    assert "<b>0</b> shown false" in front
    assert "errata.html#on-risk.admissible" not in front
    assert "This step is shown false:" in errata
    assert "does not confirm" in errata
    assert "This run shows" not in errata
    assert "risk.admissible.repair" in errata


def test_a_step_of_the_walk_warns_of_its_failed_claim():
    site = pretend("tweedie.mean", names=["tweedie.mean"], steps=walk.STEPS[:1])
    assert b"tweedie.mean is disproved" in site.files["walk.html"]


@pytest.mark.skipif(sys.platform != "linux", reason="only a forked worker sees the patch")
def test_a_figure_that_crashes_is_a_problem_and_the_rest_is_written(monkeypatch):
    monkeypatch.setattr(walk.shrinkage, "shrinkage", lambda: 1 / 0)
    site = pretend(names=["tweedie.mean"], steps=walk.STEPS[:1])
    assert site.problems[0].startswith("figure shrinkage")
    assert b"could not be computed" in site.files["walk.html"]


def test_the_walk_names_only_claims_that_exist():
    catalogue, _ = select()
    assert {id for step in walk.STEPS for id in step.claims} <= set(catalogue.claims)


def test_file_names_are_safe_and_distinct():
    ids = ["a.b", "A.b", "a.B", "a-b", "a_b", "é", "è", "con", "nul.x", "x" * 300, "x" * 301]
    names = [slug(id) for id in [*ids, slug("A.b")]]
    assert len({name.lower() for name in names}) == len(names)
    assert all(re.fullmatch(r"[a-z0-9_.-]{1,80}", name) for name in names)
    assert not {name.partition(".")[0] for name in names} & {"con", "nul"}


def test_no_step_compares_a_computed_number_that_has_no_name(full):
    bare = re.compile(
        r"[-\d.e ]*\d{5}[-\d.e ]*[<≤≈][-\d.e ]+|[-\d.e ]+[<≤≈][-\d.e ]*\d{5}[-\d.e ]*"
    )
    steps = [(claim["id"], step["checked"]) for claim in full.claims for step in claim["steps"]]
    assert [(id, checked) for id, checked in steps if bare.fullmatch(checked)] == []

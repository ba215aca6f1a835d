"""From a run to the files of a site."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from importlib.resources import files

import jinja2
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from verify.claims import Catalogue, Claim, Run
from verify.claims.workers import Lost
from verify.report import summary
from verify.report.prose import plain
from verify.report.site import graph, latex, mathml, walk
from verify.report.site.entries import STATES, Entry, page, slug, with_foundations
from verify.report.site.overview import LEVELS, SCOPES, Overview

PAGES = ("index.html", "graph.html", "claims.html", "errata.html", "figures/graph.svg")
STATIC = ("site.css", "site.js", "walk.css", "plot.js", "walk.js")
STATEMENTS = "statements.tex"
FORMULA, THEOREM = "tweedie.mean", "polynomial.theorem"

# Neither HTML nor XML has a way to write these characters.
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Plan:
    """What a site will be about, known before anything is run."""

    chosen: tuple[str, ...]
    claims: tuple[Claim, ...]
    """Those to run: the chosen, and all that they rest on."""
    steps: tuple[walk.Step, ...]

    @property
    def names(self) -> list[str]:
        """Every file that the site may have."""
        names = [*PAGES, STATEMENTS, *(f"static/{name}" for name in STATIC)]
        names += [page(claim.id) for claim in self.claims]
        names += [name for step in self.steps for name in step.files]
        return names + ["walk.html"] * bool(self.steps)


@dataclass(frozen=True)
class Site:
    files: dict[str, bytes]
    problems: list[str]
    """Failed claims, surviving mutants and figures that could not be drawn."""


def plan(catalogue: Catalogue, chosen: Sequence[Claim]) -> Plan:
    """The walk has the steps that are about a chosen claim."""
    ids = tuple(claim.id for claim in chosen)
    steps = tuple(step for step in walk.STEPS if step.claims[0] in ids)
    return Plan(ids, tuple(with_foundations(catalogue, chosen)), steps)


def build(plan: Plan, run: Run, processes: int | None = None) -> Site:
    """The site for a run of the plan's claims."""
    entries = {id: Entry(run, result) for id, result in run.results.items()}
    drawn = walk.draw(plan.steps, run.draws.seed, processes)
    drawings = {name: d for name, d in drawn.items() if isinstance(d, walk.Drawing)}
    environment = _environment()
    environment.globals |= {
        "plan": plan,
        "run": run,
        "entries": entries,
        "overview": Overview(run, entries),
        "graph": graph.proof_graph(entries),
        "drawings": drawings,
        "story": {FORMULA, THEOREM} <= set(plan.chosen),
    }

    def render(template: str, name: str, **context: object) -> str:
        return environment.get_template(template).render(context, here=name, root=_root(name))

    pages = [*PAGES, *["walk.html"] * bool(plan.steps)]
    texts = {name: render(name.removeprefix("figures/"), name) for name in pages}
    texts |= {e.page: render("claim.html", e.page, entry=e) for e in entries.values()}
    texts[STATEMENTS] = latex.document(entries.values())
    content = {name: _ILLEGAL.sub("\ufffd", text).encode() for name, text in texts.items()}
    content |= {f"static/{n}": (files(__package__) / "static" / n).read_bytes() for n in STATIC}
    for step in plan.steps:
        if drawing := drawings.get(step.name):
            content |= zip(step.files, (drawing.wide, drawing.narrow), strict=True)
    problems = [
        f"{id}: {entry.result.problem}"
        for id, entry in entries.items()
        if entry.state == "failed" or entry.survivors
    ]
    problems += [f"figure {name}: {d.reason}" for name, d in drawn.items() if isinstance(d, Lost)]
    return Site(content, problems)


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "prose": mathml.prose,
        "paragraphs": mathml.paragraphs,
        "typeset": mathml.typeset,
        "plain": plain,
        "latex": latex.statement,
        "python": _python,
        "slug": slug,
    }
    environment.globals |= {
        "STATES": STATES,
        "LEVELS": LEVELS,
        "SCOPES": SCOPES,
        "FORMULA": FORMULA,
        "THEOREM": THEOREM,
        "BOX": (graph.WIDTH, graph.HEIGHT),
        "summary": summary,
        "version": version("tweedie-verify"),
    }
    return environment


def _python(source: str) -> Markup:
    return Markup(highlight(source, PythonLexer(), HtmlFormatter(nowrap=True)))


def _root(name: str) -> str:
    return "../" * name.count("/")

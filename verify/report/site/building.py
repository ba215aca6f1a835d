"""From a run to the files of a site."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import distribution, version
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import jinja2
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from verify.claims import Catalogue, Claim, Run
from verify.claims.workers import Lost
from verify.explain.prose import plain, writable
from verify.report import summary
from verify.report.site import graph, latex, mathml, walk
from verify.report.site.entries import STATES, Entry, page, slug, with_foundations
from verify.report.site.overview import LEVELS, SCOPES, Overview

PAGES = ("index.html", "graph.html", "claims.html", "errata.html")
FONT = "fonts/STIXTwoMath-Regular.ttf"  # as ziamath ships it, under the SIL Open Font License
COMMON = (*PAGES, FONT, "figures/graph.svg", "statements.tex", "static/site.css", "static/site.js")
WALK = ("walk.html", "static/walk.css", "static/plot.js", "static/walk.js")
FORMULA, THEOREM = "tweedie.mean", "polynomial.theorem"


@dataclass(frozen=True)
class Plan:
    """What a site will be about, known before anything is run."""

    chosen: tuple[str, ...]
    claims: tuple[Claim, ...]
    """Those to run: the chosen, and all that they rest on."""
    steps: tuple[walk.Step, ...]

    @property
    def frame(self) -> tuple[str, ...]:
        """The files that belong to no one claim or step."""
        return COMMON + WALK if self.steps else COMMON

    @property
    def names(self) -> list[str]:
        """Every file that the site may have."""
        figures = (name for step in self.steps for name in step.files)
        return [*self.frame, *(page(claim.id) for claim in self.claims), *figures]


class Site(NamedTuple):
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
        "overview": Overview(run, entries.values()),
        "graph": graph.Graph(entries),
        "drawings": drawings,
        "story": {FORMULA, THEOREM} <= set(plan.chosen),
    }

    def render(template: str, name: str, **context: object) -> bytes:
        root = "../" * name.count("/")
        text = environment.get_template(template).render(context, here=name, root=root)
        return writable(text).encode()

    content = {e.page: render("claim.html", e.page, entry=e) for e in entries.values()}
    for name in plan.frame:
        if name == FONT:
            content[name] = Path(
                str(distribution("ziamath").locate_file("ziamath")), FONT
            ).read_bytes()
        elif name.startswith("static/"):
            content[name] = (files(__package__) / name).read_bytes()
        else:
            content[name] = render(name.removeprefix("figures/"), name)
    for step in plan.steps:
        if drawing := drawings.get(step.name):
            content |= zip(step.files, (drawing.wide, drawing.narrow), strict=True)
    faulty = [entry for entry in entries.values() if entry.failed or entry.survivors]
    problems = [f"{entry.id}: {entry.result.problem}" for entry in faulty]
    problems += [f"figure {name}: {d.reason}" for name, d in drawn.items() if isinstance(d, Lost)]
    return Site(content, problems)


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "prose": mathml.prose,
        "paragraphs": mathml.paragraphs,
        "typeset": mathml.typeset,
        "worded": mathml.worded,
        "plain": plain,
        "latex": latex.statement,
        "python": lambda code: Markup(highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))),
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

"""A scratch copy of a project's Coq files, compiled afresh."""

import re
import shutil
import subprocess
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import partial
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from verify.errors import BadInput

INSTALL = "apt-get install coq libcoq-coquelicot libcoq-interval libcoq-mathcomp-analysis"
NO_PREFIX = "Claims"
_BINDING = re.compile(r"(?<!\S)-[QR]\s+(\S+)\s+(\w+(?:\.\w+)*)")
_MISSING = re.compile(r"(?s)Cannot find a physical path.*\b(Coquelicot|Interval|mathcomp|HB)\b")
_capture = partial(subprocess.run, capture_output=True, encoding="utf-8", errors="replace")


class Rejected(Exception):
    """Coq did not accept a file. This says which, and why."""


def require_coq() -> None:
    if not (shutil.which("coqc") and shutil.which("coqdep")):
        raise BadInput(f"--formal needs Coq, which is not installed. On Debian: {INSTALL}")


def libraries(folder: Path) -> dict[Path, str]:
    """The folders that the nearest `_CoqProject` binds, with their prefixes, if this is in one."""
    for root in folder, *folder.parents:
        if (settings := root / "_CoqProject").is_file():
            text = settings.read_text(encoding="utf-8", errors="replace")
            pairs = _BINDING.findall(re.sub(r'#.*|"', "", text.replace('""', NO_PREFIX)))
            bound = {(root / path).resolve(): prefix for path, prefix in pairs}
            if any(map(folder.is_relative_to, bound)):
                return bound
    return {}


def sources(folder: Path) -> dict[Path, str]:
    """Each file that one in this folder may import, with its module's full name."""
    bound, modules = libraries(folder), {}
    for library, prefix in sorted((bound or {folder: NO_PREFIX}).items()):
        for file in filter(Path.is_file, library.glob("**/*.v" if bound else "*.v")):
            parts = file.relative_to(library).with_suffix("").parts
            if not any(part.startswith((".", "_build", "_opam")) for part in parts):
                modules[file.resolve()] = ".".join([prefix, *parts])
    return modules


class Project:
    """A module goes by its full name, which is also its path in the scratch folder."""

    def __init__(self, folder: Path, scratch: Path, seconds: float) -> None:
        self.folder, self.seconds = scratch, seconds
        self.modules = sources(folder)
        self.rejections: dict[str, Rejected] = {}
        for file, module in self.modules.items():
            (copy := scratch / _path(module)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)

    def append(self, module: str, sentences: str) -> None:
        with (self.folder / _path(module)).open("a", encoding="utf-8") as file:
            file.write(f"\n{sentences}\n")

    def output(self, name: str) -> str:
        """What a sentence printed under `Redirect "name"`."""
        return (self.folder / f"{name}.out").read_text(encoding="utf-8")

    def compile(self, module: str) -> None:
        self._run("coqc", module)

    def build(self, targets: set[str], processes: int) -> None:
        """Compile these and all that they import. A rejection passes to the files that need it."""
        imports = self._imports(targets)
        order, running = TopologicalSorter(imports), dict[Future[None], str]()
        try:
            order.prepare()
        except CycleError as cycle:
            raise Rejected(f"{' and '.join(cycle.args[1][1:])} import each other") from None

        def step(module: str) -> None:
            try:
                for needed in imports[module] & self.rejections.keys():
                    raise self.rejections[needed]
                self.compile(module)
            except Rejected as rejection:
                self.rejections[module] = rejection

        with ThreadPoolExecutor(processes) as pool:
            while order.is_active():
                running |= {pool.submit(step, module): module for module in order.get_ready()}
                for finished in wait(running, return_when=FIRST_COMPLETED).done:
                    finished.result()
                    order.done(running.pop(finished))

    def _imports(self, targets: set[str]) -> dict[str, set[str]]:
        imports, waiting = dict[str, set[str]](), list(targets)
        for module in waiting:
            if module not in imports:
                rule = self._run("coqdep", module).partition("\n")[0].partition(":")[2]
                needs = {".".join(Path(word).with_suffix("").parts) for word in rule.split()}
                imports[module] = needs.intersection(self.modules.values()) - {module}
                waiting += imports[module]
        return imports

    def _run(self, program: str, module: str) -> str:
        tops = sorted({name.partition(".")[0] for name in self.modules.values()})
        command = [program, *(word for top in tops for word in ("-R", top, top)), _path(module)]
        file = _path(module).name
        try:
            done = _capture(command, cwd=self.folder, timeout=self.seconds)
        except subprocess.TimeoutExpired:
            raise Rejected(f"{file} was stopped at the time limit of {self.seconds:g} s") from None
        if done.returncode == 0:
            return done.stdout
        error = " ".join(done.stderr[max(0, done.stderr.rfind('File "')) :].split())
        if missing := _MISSING.search(error):
            raise BadInput(f"{file} needs {missing[1]}, which Coq lacks. On Debian: {INSTALL}")
        raise Rejected(f"Coq rejects {file}: {error[:600]}")


def _path(module: str) -> Path:
    return Path(module.replace(".", "/") + ".v")

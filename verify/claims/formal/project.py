"""A scratch copy of a folder of Coq files, compiled afresh."""

import re
import shutil
import subprocess
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import partial
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from verify.errors import BadInput

INSTALL = "apt-get install coq libcoq-coquelicot libcoq-interval libcoq-mathcomp-analysis"
_MISSING = re.compile(r"(?s)Cannot find a physical path.*\b(Coquelicot|Interval|mathcomp|HB)\b")
_capture = partial(subprocess.run, capture_output=True, encoding="utf-8", errors="replace")


class Rejected(Exception):
    """Coq did not accept a file. This says which, and why."""


def require_coq() -> None:
    if not (shutil.which("coqc") and shutil.which("coqdep")):
        raise BadInput(f"--formal needs Coq, which is not installed. On Debian: {INSTALL}")


class Project:
    """The files import each other by their names, under the prefix that `_CoqProject` gives."""

    def __init__(self, folder: Path, scratch: Path, seconds: float) -> None:
        self.folder, self.seconds = scratch, seconds
        self.modules = [file.stem for file in folder.glob("*.v") if file.is_file()]
        for module in self.modules:
            shutil.copyfile(folder / f"{module}.v", scratch / f"{module}.v")
        settings = folder / "_CoqProject"
        text = settings.read_text(encoding="utf-8", errors="replace") if settings.is_file() else ""
        stated = re.search(r"^\s*-[QR]\s+\.\s+(\w[\w.]*)", text, re.MULTILINE)
        self.prefix = stated[1] if stated else "Claims"
        self.rejections: dict[str, Rejected] = {}

    def append(self, module: str, sentences: str) -> None:
        with (self.folder / f"{module}.v").open("a", encoding="utf-8") as file:
            file.write(f"\n{sentences}\n")

    def output(self, name: str) -> str:
        """What a sentence printed under `Redirect "name"`."""
        return (self.folder / f"{name}.out").read_text(encoding="utf-8")

    def compile(self, module: str) -> None:
        self._run("coqc", f"{module}.v")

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
                rule = self._run("coqdep", f"{module}.v").splitlines()[0].partition(":")[2]
                needs = [Path(word) for word in rule.split() if word.endswith(".vo")]
                imports[module] = {file.stem for file in needs if file.parent == Path()}
                waiting += imports[module]
        return imports

    def _run(self, program: str, file: str) -> str:
        command = [program, "-R", ".", self.prefix, f"./{file}"]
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

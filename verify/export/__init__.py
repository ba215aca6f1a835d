"""Verdicts as Coq files that stand alone. Nothing here is trusted, and nothing here runs Coq.

Each tactic is forecast in our own arithmetic, and no file is written where Coq might fail.
"""

from verify.decide.answer import Answer
from verify.decide.deadline import Deadline, OutOfTime, seconds
from verify.decide.prove.result import Proved
from verify.errors import BadInput, NotShown
from verify.export.conviction import conviction_file
from verify.export.inequality import inequality_file
from verify.kernel.balls import precision
from verify.kernel.work import metered


@precision(64, 10)
def to_coq(result: Answer | Proved, budget: float = 20.0) -> str:
    """The text of a file that proves the verdict; or NotShown, with the reason for none."""
    deadline = Deadline.after(seconds(budget))
    try:
        with metered(deadline):
            if isinstance(result, Proved):
                return inequality_file(result)
            return conviction_file(result, deadline)
    except OutOfTime:
        raise NotShown(f"the export spent the budget of {budget:g} s") from None
    except (BadInput, RecursionError):
        raise NotShown("a number or a formula in the proof would be too long") from None

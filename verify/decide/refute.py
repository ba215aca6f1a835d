"""The searches for a proof that no prior gives a formula, in the order in which to try them."""

from collections.abc import Callable, Iterator

from verify.decide import grid, moments, pieces, poles, polynomial_ridge, ridge, zero
from verify.decide.accept import Witness
from verify.decide.deadline import Deadline, OutOfTime
from verify.kernel.expr.functions import has_bound, has_special
from verify.kernel.subject import Subject
from verify.kernel.work import metered

Search = Callable[[Subject, Deadline], Iterator[Witness]]

# Those whose findings are the easiest to follow come first.
CHEAP: list[Search] = [
    polynomial_ridge.search,
    pieces.search,
    zero.search,
    poles.quick,
    moments.convexity,
]
DEEP: list[Search] = [poles.search, moments.search, ridge.search, moments.high_orders]

# A scan of a large formula, such as a kernel estimate, costs more than to look for its prior.
CHEAP_IF_LARGE: list[Search] = [polynomial_ridge.search, pieces.search]
DEEP_IF_LARGE: list[Search] = [
    ridge.search,
    moments.convexity,
    poles.search,
    zero.search,
    moments.search,
]

# Each value of an integral or an infinite sum costs as much as a whole scan of a plain formula.
CHEAP_IF_DEAR: list[Search] = [pieces.search, zero.at_plain_points, moments.sparing, grid.search]
DEEP_IF_DEAR: list[Search] = [ridge.sparing, poles.sparing, grid.longer, moments.sparing_deeper]

# The cheap round is paid for by every formula that is Bayes. The deep round starts by repeating it.
CHEAP_SECONDS = 4.0

TRIED = (
    "kinks and jumps, zeros, poles and branch points, the ridge inequality, "
    "and the posterior's moments"
)


def refutations(subject: Subject, deadline: Deadline, deep: bool = False) -> Iterator[Witness]:
    """Proposals from the cheap round, or from the deep one."""
    cheap, rest = (
        (CHEAP_IF_LARGE, DEEP_IF_LARGE) if subject.tree.size > ridge.LARGE else (CHEAP, DEEP)
    )
    if has_bound(subject.tree):
        cheap, rest = CHEAP_IF_DEAR, DEEP_IF_DEAR
    elif has_special(subject.tree):  # it is dear at the high precisions of the deep searches
        rest = [ridge.sparing, moments.sparing_deeper, *rest]
    searches = cheap + rest if deep else cheap
    if not deep:
        deadline = Deadline.after(min(deadline.remaining, CHEAP_SECONDS))
    for index, search in enumerate(deadline.during(searches)):
        # No search may starve the rest, and what one leaves goes to them.
        share = deadline.share(1.0 if index == len(searches) - 1 else 0.5)
        yield from _until(share, search(subject, share))


def _until(deadline: Deadline, proposals: Iterator[Witness]) -> Iterator[Witness]:
    """The deadline interrupts the search's arithmetic, but not the kernel's between proposals."""
    while not deadline.expired:
        try:
            with metered(deadline):
                witness = next(proposals)
        except (StopIteration, OutOfTime):
            return
        yield witness

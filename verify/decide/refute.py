"""The searches for a proof that no prior gives a formula, in the order in which to try them."""

from collections.abc import Callable

from verify.decide import moments, pieces, poles, polynomial_ridge, ridge, zero
from verify.decide.deadline import Deadline
from verify.kernel.certificate import Certificate
from verify.kernel.subject import Subject

Search = Callable[[Subject, Deadline], Certificate | None]

# Those whose findings are the easiest to follow come first.
CHEAP: list[Search] = [
    polynomial_ridge.search,
    pieces.search,
    zero.search,
    poles.quick,
    moments.convexity,
]
DEEP: list[Search] = [poles.search, moments.search, ridge.search, moments.high_orders]

# In a formula with more parts, a scan costs more than to look for the prior first.
LARGE = 400

TRIED = (
    "kinks and jumps, zeros, poles and branch points, the ridge inequality, "
    "and the posterior's moments"
)


def refute(subject: Subject, deadline: Deadline, deep: bool = False) -> Certificate | None:
    """A certificate that the kernel has accepted, from the cheap round or from the deep one."""
    early = CHEAP if subject.tree.size <= LARGE else CHEAP[:2]
    searches = CHEAP[len(early) :] + DEEP if deep else early
    for index, search in enumerate(deadline.during(searches)):
        # No search may starve the rest, and what one leaves goes to them.
        share = 1.0 if index == len(searches) - 1 else 0.5
        if certificate := search(subject, deadline.share(share)):
            return certificate
    return None

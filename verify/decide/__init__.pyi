from .answer import Answer, Prior  # type: ignore[attr-defined]
from .bayes import is_bayes
from .nearest import Distance, Gap, distance, table_distance, table_verdict
from .posteriors.result import Posterior
from .posteriors.values import posterior
from .prove import Proved, prove_statement

__all__ = [
    "Answer",
    "Distance",
    "Gap",
    "Posterior",
    "Prior",
    "Proved",
    "distance",
    "is_bayes",
    "posterior",
    "prove_statement",
    "table_distance",
    "table_verdict",
]

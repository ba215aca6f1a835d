from .answer import Answer, Prior  # type: ignore[attr-defined]
from .bayes import is_bayes
from .nearest import Distance, distance, table_distance, table_verdict
from .prove import Proved, prove_statement

__all__ = [
    "Answer",
    "Distance",
    "Prior",
    "Proved",
    "distance",
    "is_bayes",
    "prove_statement",
    "table_distance",
    "table_verdict",
]

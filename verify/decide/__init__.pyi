from .answer import Answer, Prior  # type: ignore[attr-defined]
from .bayes import is_bayes
from .nearest import Distance, distance, table_distance, table_verdict

__all__ = ["Answer", "Distance", "Prior", "distance", "is_bayes", "table_distance", "table_verdict"]

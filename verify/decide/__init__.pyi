from .answer import Answer
from .bayes import is_bayes
from .nearest import Distance, distance, table_distance, table_verdict

__all__ = ["Answer", "Distance", "distance", "is_bayes", "table_distance", "table_verdict"]

"""The searches. A search proposes, and the kernel accepts. Each name loads when it is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from verify.decide.answer import Answer, Prior
    from verify.decide.bayes import is_bayes
    from verify.decide.nearest import Distance, distance, table_distance, table_verdict

__all__ = ["Answer", "Distance", "Prior", "distance", "is_bayes", "table_distance", "table_verdict"]

_HOMES = {
    "Answer": "answer",
    "Prior": "answer",
    "is_bayes": "bayes",
    "Distance": "nearest",
    "distance": "nearest",
    "table_distance": "nearest",
    "table_verdict": "nearest",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

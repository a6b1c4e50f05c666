"""Logistic regression from scratch, with the tools to use it on real tables."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from logreg.data.reading import read_table
    from logreg.estimator import LogisticRegression
    from logreg.inference import analyze
    from logreg.model.file import load_model

__all__ = ["LogisticRegression", "analyze", "load_model", "read_table"]

# Loaded on first use, so that the app's first page does not wait for all four.
_HOMES = {
    "LogisticRegression": "logreg.estimator",
    "analyze": "logreg.inference",
    "load_model": "logreg.model.file",
    "read_table": "logreg.data.reading",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'logreg' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__

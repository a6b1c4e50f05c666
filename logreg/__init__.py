"""Logistic regression from scratch, with the tools to use it on real tables."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from logreg.data.reading import read_table
    from logreg.estimator import LogisticRegression
    from logreg.inference import analyze
    from logreg.model.file import load_model
    from logreg.pipeline import fit_model

__all__ = ["LogisticRegression", "analyze", "fit_model", "load_model", "read_table"]

# Loaded on first use, so that the app's first page does not wait for all of them.
_HOMES = {
    "LogisticRegression": "logreg.estimator",
    "analyze": "logreg.inference",
    "fit_model": "logreg.pipeline",
    "load_model": "logreg.model.file",
    "read_table": "logreg.data.reading",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'logreg' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__

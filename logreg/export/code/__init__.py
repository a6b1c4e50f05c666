"""The experiment as code that runs without the app.

Users' text enters the code only through `literal`, and never a comment or a notebook's notes.
"""

import json
from textwrap import fill

from logreg.experiment import Run
from logreg.export.code.loading import SourceFile, loading
from logreg.export.code.preparing import encoding, splitting
from logreg.export.code.step import WIDTH, Step, lines
from logreg.export.code.training import numpy_steps, sklearn_steps

__all__ = ["SourceFile", "notebook", "numpy_script", "sklearn_script"]

NUMPY = "Logistic regression in plain numpy: the run that logreg showed."
SKLEARN = "Logistic regression in scikit-learn 1.9 or later: the optimum of logreg's run."


def numpy_script(run: Run, source: SourceFile | None) -> str:
    return _script(NUMPY, [*_data_steps(run, source), *numpy_steps(run)])


def sklearn_script(run: Run, source: SourceFile | None) -> str:
    return _script(SKLEARN, [*_data_steps(run, source), *sklearn_steps(run)])


def notebook(run: Run, source: SourceFile | None) -> str:
    steps = [*_data_steps(run, source), *numpy_steps(run), *sklearn_steps(run)]
    cells = [("markdown", f"# Logistic regression\n\n{NUMPY} Then scikit-learn's optimum.")]
    cells.append(("code", _imports(steps)))
    for step in steps:
        cells += [("markdown", f"## {step.title}\n\n{step.about}"), ("code", step.code)]
    unrun: dict[str, dict] = {"code": {"execution_count": None, "outputs": []}, "markdown": {}}
    document = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}
        },
        "cells": [
            {"id": f"cell-{place}", "cell_type": kind, "metadata": {}, "source": text} | unrun[kind]
            for place, (kind, text) in enumerate(cells)
        ],
    }
    return json.dumps(document, indent=1)


def _data_steps(run: Run, source: SourceFile | None) -> list[Step]:
    return [loading(run, source), splitting(run), encoding(run)]


def _imports(steps: list[Step]) -> str:
    others = sorted({line for step in steps for line in step.imports})
    return lines("import numpy as np", "import pandas as pd", *others)


def _script(about: str, steps: list[Step]) -> str:
    parts = [lines(_comment(f"{step.title}. {step.about}"), step.code) for step in steps]
    return "\n\n".join([f'"""{about}"""', _imports(steps), *parts]) + "\n"


def _comment(words: str) -> str:
    return fill(words, WIDTH, initial_indent="# ", subsequent_indent="# ")

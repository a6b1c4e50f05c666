"""The experiment as code that runs without the app.

Users' text enters the code only through `literal`, and never a comment or a notebook's notes.
"""

import json
from textwrap import fill

from logreg.experiment import Run
from logreg.export.code.loading import SourceFile, loading
from logreg.export.code.preparing import encoding, splitting
from logreg.export.code.section import WIDTH, Section, lines
from logreg.export.code.training import numpy_sections, sklearn_sections

__all__ = ["SourceFile", "notebook", "numpy_script", "sklearn_script"]

NUMPY = "Logistic regression in plain numpy: the run that logreg showed."
SKLEARN = "Logistic regression in scikit-learn 1.9 or later: the optimum of logreg's run."


def numpy_script(run: Run, source: SourceFile | None) -> str:
    return _script(NUMPY, [*_data_sections(run, source), *numpy_sections(run)])


def sklearn_script(run: Run, source: SourceFile | None) -> str:
    return _script(SKLEARN, [*_data_sections(run, source), *sklearn_sections(run)])


def notebook(run: Run, source: SourceFile | None) -> str:
    sections = [*_data_sections(run, source), *numpy_sections(run), *sklearn_sections(run)]
    cells = [("markdown", f"# Logistic regression\n\n{NUMPY} Then scikit-learn's optimum.")]
    cells.append(("code", _imports(sections)))
    for section in sections:
        cells += [("markdown", f"## {section.title}\n\n{section.about}"), ("code", section.code)]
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


def _data_sections(run: Run, source: SourceFile | None) -> list[Section]:
    return [loading(run, source), splitting(run), encoding(run)]


def _imports(sections: list[Section]) -> str:
    others = sorted({line for section in sections for line in section.imports})
    return lines("import numpy as np", "import pandas as pd", *others)


def _script(about: str, sections: list[Section]) -> str:
    parts = [
        lines(_comment(f"{section.title}. {section.about}"), section.code) for section in sections
    ]
    return "\n\n".join([f'"""{about}"""', _imports(sections), *parts]) + "\n"


def _comment(words: str) -> str:
    return fill(words, WIDTH, initial_indent="# ", subsequent_indent="# ")

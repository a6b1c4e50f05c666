"""The report's summary of the outcome and of each column."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from logreg.data.dataset import Dataset
from logreg.data.design import target_of, values_for
from logreg.data.target import Target
from logreg.export.report.markup import table, tag
from logreg.model.defaults import resolve
from logreg.model.specification import Specification
from logreg.words import counted, listed, percent


def data_parts(dataset: Dataset, specification: Specification) -> Iterator[str]:
    target, noun = target_of(dataset, specification.positive), dataset.cases.noun
    unknown, sizes = target.unlabelled, target.sizes.tolist()
    classes = (
        f"“{name}” in {counted(size, noun)} ({percent(size / sum(sizes))})"
        for name, size in zip(target.classes, sizes, strict=True)
    )
    yield tag("h2", "Data")
    if not dataset.private:
        yield tag("p", dataset.about)
    aside = f" Set aside for having no target: {counted(unknown, noun)}." if unknown else ""
    yield tag("p", f"In the whole table, the outcome is {listed(classes, len(sizes))}.{aside}")
    counts = np.ones(len(target.codes)) if target.counts is None else target.counts
    rows = []
    for name, values in values_for(dataset, specification).items():
        known = ~pd.isna(values)
        kind: Any = specification.kinds[name]
        rows.append((name, f"{counts @ ~known:,.0f}", kind.summary(values[known], counts[known])))
    yield table(["Column", "Missing", "Values"], rows, "words")
    unused = dataset.frame.columns.drop([dataset.target, *specification.features])
    if dataset.private and len(unused):
        yield table(["Left out", "Why"], _reasons(dataset, target, unused), "words")


def _reasons(dataset: Dataset, target: Target, unused: pd.Index) -> list[tuple[str, str]]:
    own = dataset.specification
    parts: dict[str, Any] = {
        role: getattr(own, role) or False for role in ("count", "trials", "group", "time")
    }
    roles = resolve(dataset.frame, dataset.target, positive=target.positive, **parts).roles
    return [(name, "by choice" if roles[name].used else roles[name].reason) for name in unused]

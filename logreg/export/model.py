"""A run's model, cut loose from its data."""

from typing import Any

import numpy as np

from logreg.analysis.diagnosis import converged
from logreg.data.dataset import Dataset, remembered
from logreg.data.design import target_of
from logreg.data.values import as_levels, learn_style
from logreg.data.weighted import tally
from logreg.experiment import run_experiment
from logreg.model.fitted import ClassValue, Model
from logreg.settings import Settings


@remembered(16, if_large=2)
def model_of(dataset: Dataset, settings: Settings) -> Model:
    run = run_experiment(dataset, settings)
    design = run.design
    values, levels = zip(*_classes(dataset, settings.positive), strict=True)
    cases = tally(design.train.y, design.train.weights, len(values))
    return Model(
        design.specification,
        classes=values,
        class_names=design.classes,
        threshold=settings.threshold if design.binary else None,
        converged=converged(run),
        encoder=design.encoder,
        theta=run.trace.theta,
        styles={name: learn_style(dataset.frame[name]) for name in design.specification.features},
        class_levels=levels,
        class_shares=tuple((cases / cases.sum()).tolist()),
    )


@remembered(8, if_large=1)
def _classes(
    dataset: Dataset, positive: tuple[str, ...]
) -> list[tuple[ClassValue, tuple[str, ...]]]:
    """Each class's commonest value, or its name if it pools several, and the levels in it."""
    target, column = target_of(dataset, positive), dataset.cases.frame[dataset.target]
    levels, classes = as_levels(column), []
    for code, name in enumerate(target.classes):
        members = target.codes == code
        own = tuple(levels.categories[np.flatnonzero(np.bincount(levels.codes[members]))])
        commonest = column[members].value_counts().index[:1].tolist()[0]
        pooled = name.removeprefix(f"{dataset.target} = ")
        classes.append((_value(commonest) if len(own) == 1 else pooled, own))
    return classes


def _value(value: Any) -> ClassValue:
    if isinstance(value, float) and value.is_integer():  # One blank makes floats of 0 and 1.
        return int(value)
    return value if isinstance(value, ClassValue) else str(value)

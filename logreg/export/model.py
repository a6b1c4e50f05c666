"""A run's model, cut loose from its data."""

from dataclasses import replace
from typing import Any

import numpy as np

from logreg.analysis.diagnosis import converged
from logreg.analysis.evaluation import Evaluation, validate
from logreg.data.dataset import Dataset, dataset_cache
from logreg.data.design import target_of
from logreg.data.values import as_levels, learn_style
from logreg.data.weighted import tally
from logreg.errors import InputError
from logreg.experiment import run_experiment
from logreg.model.fitted import ClassValue, Model
from logreg.settings import Settings


@dataset_cache(16, if_large=2)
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


@dataset_cache(8, if_large=2)
def scored_model(dataset: Dataset, settings: Settings, *, refit: bool = False) -> Model:
    """The model with its scores on unseen cases, if there are enough rows to have any.

    To `refit` is to learn from the test rows too. The scores stay those of the fits without them.
    """
    model = model_of(dataset, on_all_rows(settings) if refit else settings)
    try:
        scores, intervals = quoted_scores(validate(dataset, settings), model.threshold)
    except InputError:
        return model
    return replace(model, scores=scores, intervals=intervals, split=dataset.cases.split)


def on_all_rows(settings: Settings) -> Settings:
    return replace(settings, test_share=0.0)


def quoted_scores(
    evaluation: Evaluation, threshold: float | None
) -> tuple[dict[str, float], dict[str, tuple[float, float]]]:
    """The scores that a model keeps, and the 95% interval of each that has one."""
    threshold = Settings.threshold if threshold is None else threshold
    every = evaluation.scores(threshold)
    names = {"auc": "ROC AUC"} if evaluation.binary else {}  # Of several, it is a mean of AUCs.
    names |= {"log_loss": "log loss", "accuracy": "accuracy"}
    intervals = {key: (float(every[n].low), float(every[n].high)) for key, n in names.items()}
    return evaluation.summary(threshold), intervals


@dataset_cache(8, if_large=1)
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

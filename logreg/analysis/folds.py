"""Cross-validation on the training rows. The test rows never enter it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from logreg.data.dataset import Dataset, dataset_cache
from logreg.data.design import (
    Design,
    Recipe,
    design_of,
    encode_split,
    rough_width,
    split_of,
    target_of,
)
from logreg.data.splitting import FOLDS, Selection, fold_splits, split_at_random
from logreg.data.weighted import tally
from logreg.errors import InputError
from logreg.words import counted, quoted

MOST_CELLS = 1_000_000
FEWEST_SAMPLED = 5000


@dataset_cache(8, if_large=2)
def _sample(dataset: Dataset, recipe: Recipe, most: int | None) -> tuple[Selection, float]:
    """The training cases or, where many refits would be slow, a stratified share of them.

    `most` limits the cases. Without it only the rows are limited, as counts cost nothing to fit.
    """
    train = split_of(dataset, recipe)[0]
    if most:
        share = most / train.size
    else:
        share = max(MOST_CELLS // rough_width(dataset, recipe), FEWEST_SAMPLED) / len(train.rows)
    if share >= 1:
        return train, 1.0
    classes = target_of(dataset, recipe.positive).codes
    if most or train.weights is None:
        sample = split_at_random(train, classes, 1 - share, recipe.seed)[0]
    else:
        rows = split_at_random(Selection(train.rows), classes, 1 - share, recipe.seed)[0].rows
        sample = train.divided(np.isin(train.rows, rows))[1]
    return sample, sample.size / train.size


@dataset_cache(8, if_large=1)
def sampled_design(dataset: Dataset, recipe: Recipe, most: int | None) -> Design:
    sample, share = _sample(dataset, recipe, most)
    if share == 1:
        return replace(design_of(dataset, recipe), test=None)
    return encode_split(dataset, recipe, sample, None, share)


def sample_remark(dataset: Dataset, recipe: Recipe, most: int | None = None) -> str:
    sample, share = _sample(dataset, recipe, most)
    size = counted(sample.size, f"training {dataset.cases.noun}")
    return "" if share == 1 else f" Fitted on a sample of {size}."


def folds(dataset: Dataset, recipe: Recipe, most: int | None = None) -> Iterator[Design]:
    """A design for each fold, with its own encoding. Its `test` is the part left out.

    Folds have the same shares of the classes, keep each group whole, or run forwards in time.
    """
    sample, share = _sample(dataset, recipe, most)
    target = target_of(dataset, recipe.positive)
    sizes = tally(target.codes[sample.rows], sample.weights, len(target.classes))
    if sample.size < 2 * FOLDS:
        raise InputError(f"Cross-validation needs at least {2 * FOLDS} training rows.")
    if sizes.min() < 2:
        rarest = target.classes[sizes.argmin()]
        raise InputError(f"Cross-validation needs two training rows of {quoted(rarest)}.")
    splits = [
        (train, test)
        for train, test in fold_splits(dataset.cases, sample, target.codes, recipe.seed)
        if len(test.rows) and np.ptp(target.codes[train.rows])
    ]
    if len(splits) < 2:
        units = "groups" if dataset.cases.split == "group" else "periods"
        raise InputError(f"Cross-validation needs each class to occur in more {units}.")
    for train, test in splits:
        yield encode_split(dataset, recipe, train, test, share)

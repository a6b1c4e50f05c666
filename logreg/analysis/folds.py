"""Cross-validation on the training rows. The test rows never enter it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from logreg.data.dataset import Dataset, remembered
from logreg.data.design import Design, Recipe, design_of, encode_split, held_out
from logreg.errors import InputError
from logreg.model.columns import Rows
from logreg.words import quoted

FOLDS = 5
MOST_CELLS = 1_000_000
FEWEST_SAMPLED = 5000


def _sampled_rows(design: Design, seed: int, most: int | None) -> Rows:
    """The training rows or, where refitting on them many times would be slow, a stratified few."""
    train = design.train
    most = most or max(MOST_CELLS // train.X.shape[1], FEWEST_SAMPLED)
    if len(train.y) <= most:
        return train.rows
    return train.rows[~held_out(train.y, 1 - most / len(train.y), seed, stratified=True)]


@remembered(8, if_large=1)
def sampled_design(dataset: Dataset, recipe: Recipe, most: int | None) -> Design:
    design = design_of(dataset, recipe)
    rows = _sampled_rows(design, recipe.seed, most)
    if len(rows) == len(design.train.rows):
        return replace(design, test=None)
    return encode_split(dataset, recipe, rows, rows[:0], len(rows) / len(design.train.rows))


def sample_remark(dataset: Dataset, recipe: Recipe, most: int | None = None) -> str:
    sample = sampled_design(dataset, recipe, most)
    rows, whole = len(sample.train.y), sample.share == dataset.share
    return "" if whole else f" Fitted on a sample of {rows:,} training rows."


def folds(dataset: Dataset, recipe: Recipe, most: int | None = None) -> Iterator[Design]:
    """Stratified folds. Each learns its own encoding, and its `test` is the part left out."""
    design = sampled_design(dataset, recipe, most)
    train, sizes = design.train, np.bincount(design.train.y)
    if len(train.y) < 2 * FOLDS:
        raise InputError(f"Cross-validation needs at least {2 * FOLDS} training rows.")
    if sizes.min() < 2:
        rarest = design.classes[sizes.argmin()]
        raise InputError(f"Cross-validation needs two training rows of {quoted(rarest)}.")
    shuffled = np.random.default_rng(recipe.seed).permutation(len(train.y))
    dealt = train.rows[shuffled[np.argsort(train.y[shuffled], kind="stable")]]
    for fold in range(FOLDS):
        left_out = np.arange(len(dealt)) % FOLDS == fold
        fold_design = encode_split(
            dataset, recipe, np.sort(dealt[~left_out]), np.sort(dealt[left_out])
        )
        yield replace(fold_design, share=design.share)

"""Is logistic regression enough? Its cross-validated scores beside two flexible models'."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from logreg.analysis.folds import folds, sample_remark
from logreg.analysis.ranking import mean_auc
from logreg.analysis.shapes import solved
from logreg.core import Array, probabilities, scores
from logreg.data.dataset import Dataset, dataset_cache
from logreg.data.design import Design, Recipe
from logreg.data.splitting import FOLDS
from logreg.errors import InputError
from logreg.experiment import fit
from logreg.progress import report_progress
from logreg.settings import Settings

MODELS = ("logistic regression", "SVM", "gradient-boosted trees")
MOST_ROWS = 5000  # An SVM's time grows with the square of the rows.
WORTHWHILE_AUC = 0.01


@dataclass(frozen=True, eq=False)
class Contest:
    """Three models' scores, indexed [model, fold]. An AUC is NaN in a fold of one class."""

    accuracy: Array
    auc: Array
    remark: str
    models: tuple[str, ...] = MODELS

    @property
    def better(self) -> str | None:
        """The rival whose AUC is higher by a margin that matters and exceeds the folds' noise."""
        gains = (self.auc[1:] - self.auc[0])[:, ~np.isnan(self.auc[0])]
        best = int(gains.mean(axis=1).argmax())
        noise = 2 * gains[best].std(ddof=1) / np.sqrt(gains.shape[1])
        return MODELS[best + 1] if gains[best].mean() > max(noise, WORTHWHILE_AUC) else None


def _scored(fold: Design, predicted: np.ndarray, score: Array) -> tuple[float, float]:
    y, weights = fold.scored.y, fold.scored.weights
    return float(np.average(predicted == y, weights=weights)), mean_auc(score, y, weights)


def _usable_folds(dataset: Dataset, recipe: Recipe, label: str) -> Iterator[Design]:
    for done, fold in enumerate(folds(dataset, recipe, MOST_ROWS)):
        report_progress(label, done / FOLDS)
        # A rival cannot answer for a class that it has not seen.
        if len(np.unique(fold.train.y)) == len(fold.classes):
            yield fold


@dataset_cache(8, if_large=2)
def _own_scores(dataset: Dataset, settings: Settings) -> Array:
    """Logistic regression's accuracy and AUC, a row for each fold."""
    results = []
    for fold in _usable_folds(dataset, settings.recipe, "Cross-validating logistic regression"):
        p = probabilities(scores(fold.scored.X, fit(fold, settings).theta))
        results.append(_scored(fold, p > 0.5 if fold.binary else p.argmax(axis=1), p))
    return np.array(results).reshape(-1, 2)


@dataset_cache(8, if_large=2)
def _rival_scores(dataset: Dataset, recipe: Recipe) -> Array:
    """Accuracy and AUC, indexed [fold, rival, score]."""
    with threadpool_limits(1, user_api="openmp"):
        each_fold = _usable_folds(dataset, recipe, "Cross-validating an SVM and trees")
        return np.array([_fit_rivals(fold) for fold in each_fold])


def _fit_rivals(fold: Design) -> list[tuple[float, float]]:
    train, X = fold.train, fold.scored.X
    # Both rivals count rows, in their leaves and their margins, so each case gets its own.
    cases = train.each_case
    known, y = train.X[cases], train.y[cases]
    svm = SVC().fit(known, y)
    leaf = int(np.clip(len(y) // 20, 2, 20))  # The default, 20, cannot split a small table.
    trees = HistGradientBoostingClassifier(min_samples_leaf=leaf, random_state=0)
    trees_p = trees.fit(known, y).predict_proba(X)
    return [
        _scored(fold, svm.predict(X), svm.decision_function(X)),
        _scored(fold, trees_p.argmax(axis=1), trees_p[:, 1] if fold.binary else trees_p),
    ]


def contest(dataset: Dataset, settings: Settings, unexpanded: Dataset | None = None) -> Contest:
    """The three models' scores on the same standardized folds, with ours solved exactly."""
    settings = solved(settings)
    recipe, own = settings.recipe, _own_scores(dataset, settings)
    if np.count_nonzero(~np.isnan(own[:, 1])) < 2:
        raise InputError("Too few folds hold every class for the models to be compared.")
    rivals = _rival_scores(unexpanded or dataset, recipe)
    accuracy, auc = np.concatenate([own[:, None], rivals], axis=1).T
    return Contest(accuracy, auc, sample_remark(dataset, recipe, MOST_ROWS))
